//! What an XBoard program says of itself, and how its options are set.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::host::Fault;
use crate::host::options::Options;
use crate::host::process::Process;

/// A program that has said nothing by then speaks the protocol's first version.
const PATIENCE: Duration = Duration::from_secs(5);
/// Those that the referee abides by. It rejects the others.
const KNOWN: [&str; 16] = [
    "ping", "setboard", "san", "usermove", "time", "reuse", "myname", "variants", "memory", "smp",
    "egt", "option", "done", "sigint", "sigterm", "colors",
];

#[derive(Default)]
pub(super) struct Features {
    values: HashMap<String, String>,
    pub options: Options,
}

impl Features {
    pub(super) fn negotiate(process: &Process) -> Result<Self, Fault> {
        process.send("xboard\nprotover 2");
        let mut features = Self::default();
        process.read_until(Instant::now() + PATIENCE, |line| features.absorb(line, process))?;
        // With `done=0` it asks for more time.
        if features.get("done") == Some("0") {
            process.await_line(|line| features.absorb(line, process) && features.has("done"))?;
        }
        Ok(features)
    }

    /// Answers a line of features, and says whether `done` has come.
    fn absorb(&mut self, line: &str, process: &Process) -> bool {
        let mut rest = line.strip_prefix("feature ").unwrap_or_default();
        while let Some((name, after)) = rest.trim_start().split_once('=') {
            let (text, end) = after.strip_prefix('"').map_or((after, ' '), |quoted| (quoted, '"'));
            let value;
            (value, rest) = text.split_once(end).unwrap_or((text, ""));
            let verdict = if KNOWN.contains(&name) { "accepted" } else { "rejected" };
            process.send(format!("{verdict} {name}"));
            self.options.declare_xboard(name, value);
            self.values.insert(name.to_owned(), value.to_owned());
        }
        self.get("done").is_some()
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.get(name).map_or(matches!(name, "time" | "reuse"), |value| value == "1")
    }

    pub(super) fn offers(&self, variant: &str) -> bool {
        self.get("variants").is_some_and(|list| list.split(',').any(|it| it.trim() == variant))
    }
}
