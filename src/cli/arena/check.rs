//! `tabiya check-engine`.

use std::io::{self, Write};
use std::time::Duration;

use clap::Args;
use tabiya_engine::Limits;
use tabiya_files::LoadedRules;
use tabiya_files::Policy;
use tabiya_referee::inspection::{Finding, Inspection};

use super::entrant::{check_limits, limits, program};
use super::run::{claim_logs, spare_files, stop_on_signals};
use super::words::Words;
use crate::Fallible;
use crate::args::variant;

const SEARCH_TIME: Duration = Duration::from_millis(20);

/// Test whether an engine can play these games, and say what to mend
#[derive(Args, Debug)]
#[command(after_help = "\
It tries the handshake, the variants, whole setups, `go perft`, a clock and `stop`.

Example:
  tabiya check-engine cmd=self --variant equinox")]
pub(crate) struct CheckArgs {
    /// The engine, in the keys of `match --engine`
    #[arg(value_name = "KEY=VALUE", required = true)]
    keys: Vec<String>,
    /// The one variant or rule file that it must play [default: each with drops that it offers]
    #[arg(long, value_name = "NAME", value_parser = variant)]
    variant: Option<LoadedRules>,
}

impl CheckArgs {
    pub(crate) fn run(&self, policy: &mut Policy) -> Fallible {
        let mut words = Words::new("check-engine", &self.keys);
        let limits = Some(limits(&mut words, &Limits::default())?).filter(Limits::is_bounded);
        let limits = limits.unwrap_or(Limits::movetime(SEARCH_TIME));
        let command = words.text("cmd").ok_or_else(|| words.missing("cmd"))?;
        let mut program = program(command, &mut words)?;
        program.rule_file.clone_from(&self.variant);
        words.text("name");
        words.finish()?;
        check_limits(&program, &limits, &words)?;
        policy.reads_rules(&self.variant);
        spare_files(&self.keys, policy);
        claim_logs(&self.keys, policy)?;

        let stop = stop_on_signals();
        let variant = self.variant.as_ref().map(|game| game.rules);
        let inspection = Inspection { program: &program, limits, variant, stop: &stop };
        let (mut failures, mut printed) = (0, Ok(()));
        inspection.run(|subject, finding| {
            let (verdict, text) = match finding {
                Finding::Passed(text) => ("ok", text),
                Finding::Skipped(text) => ("skipped", text),
                Finding::Failed(text) => ("FAILED", text),
            };
            failures += u32::from(matches!(finding, Finding::Failed(_)));
            let text = text.replace('\n', "\n         ");
            printed = writeln!(io::stdout(), "{verdict:<8} {subject}: {text}");
        })?;
        if failures > 0 {
            return Err(format!("{failures} of the checks failed").into());
        }
        Ok(printed?)
    }
}
