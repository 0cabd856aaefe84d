//! What `match`, `setups`, `fairness` and `theory` share: a seed, shards, resuming and Ctrl-C.

use std::path::Path;
use std::sync::LazyLock;
use std::thread;

use anyhow::{Result, anyhow};
use clap::{Args, value_parser};
use tabiya_engine::{Control, Limits};
use tabiya_files::{Content, Policy, Shard};
use tabiya_referee::{Error, Run};
use tabiya_rules::RuleSet;

use crate::args::usage;

/// The most games or setups in one run.
pub const LARGEST_RUN: u64 = 100_000_000;

#[derive(Args, Debug)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// Decides every random choice; 0 takes a fresh seed
    #[arg(long, alias = "srand", value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Games or setups in progress at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub concurrency: u16,
    /// Do only the Kth of N equal parts, for `tabiya merge` to join; needs --seed
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Go on from what the output file already holds
    #[arg(long)]
    pub resume: bool,
}

impl RunArgs {
    /// `settings` are the arguments that a resumed run or another shard must repeat. `flag` names
    /// the file to which the run adds.
    ///
    /// From here on Ctrl-C winds the run down.
    pub fn start(
        &self,
        total: u64,
        settings: &[Vec<String>],
        flag: &str,
        is_given: bool,
    ) -> Result<Run> {
        if self.shard.is_some() && self.seed == 0 {
            return Err(usage("--shard needs a --seed, the same for every shard"));
        }
        if self.resume && !is_given {
            return Err(usage(format!(
                "--resume needs the file that the run was writing: give {flag}"
            )));
        }
        let groups: Vec<String> = settings.iter().map(|words| canonical(words)).collect();
        Ok(Run {
            settings: crc32fast::hash(groups.join("\n").as_bytes()),
            seed: Some(self.seed).filter(|&seed| seed != 0),
            total,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            concurrency: self.concurrency.into(),
            resumes: self.resume,
            stop: stop_on_signals(),
        })
    }
}

/// As a default for `--concurrency`.
pub fn cores() -> &'static str {
    static CORES: LazyLock<String> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).to_string());
    &CORES
}

#[cfg(unix)]
pub fn stop_on_signals() -> Control {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let stop = Control::default();
    // A second Ctrl-C ends the process at once. A second SIGTERM does not: `timeout` sends two.
    let _ = signal_hook::flag::register_conditional_default(SIGINT, stop.stop_flag());
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal ends the process at once, which loses nothing either.
        let _ = signal_hook::flag::register(signal, stop.stop_flag());
    }
    stop
}

/// The console tells of Ctrl-C and Ctrl-Break. A second one ends the process at once.
#[cfg(windows)]
pub fn stop_on_signals() -> Control {
    static LATEST: std::sync::Mutex<Option<Control>> = std::sync::Mutex::new(None);
    let latest = || LATEST.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    // Only the first call sets it.
    let _ = ctrlc::set_handler(move || match latest().take() {
        Some(stop) => stop.stop(),
        None => std::process::exit(1),
    });
    latest().insert(Control::default()).clone()
}

/// For `map_err`. `is_kept` says whether what the run has done is in a file.
pub fn advised(is_kept: bool) -> impl Fn(Error) -> anyhow::Error {
    move |error| match error {
        Error::Interrupted if is_kept => {
            anyhow!("interrupted: the same command with --resume does the rest")
        }
        // It stays an I/O error, since a closed pipe is no failure.
        Error::Output(cause) => cause.into(),
        other => other.into(),
    }
}

/// Tells the policy of the files that `KEY=VALUE` words name: books, armies, programs and theirs,
/// and last their logs.
pub fn declare_files(words: &[String], policy: &mut Policy) -> Result<()> {
    let mut logs = Vec::new();
    for (key, value) in words.iter().filter_map(|word| word.split_once('=')) {
        match (key.trim_start_matches("placer."), value.strip_prefix("fixed:")) {
            ("file", _) => policy.reads("the book", [value]),
            ("stderr", _) => logs.push(value),
            ("placer", Some(army)) => policy.reads("the army", [army]),
            (key, _) if ["cmd", "placer", "arg"].contains(&key) || key.starts_with("option.") => {
                policy.reads("an engine's file", [value]);
            }
            _ => {}
        }
    }
    for log in logs {
        policy.claim("stderr=", Path::new(log), Content::Log)?;
    }
    Ok(())
}

/// For the checksum, in which a rule file counts by what it says and not by where it is.
pub fn rules_setting(rules: &RuleSet) -> String {
    if rules.is_built_in() {
        rules.to_string()
    } else {
        format!("{rules} {:x}", rules.fingerprint())
    }
}

/// For the checksum, in which a limit flag counts as the key that says the same.
pub fn limit_settings(limits: &Limits) -> Vec<String> {
    let time = limits.movetime.map(|time| format!("st={}", time.as_millis() as f64 / 1000.0));
    let nodes = limits.nodes.map(|nodes| format!("nodes={nodes}"));
    let depth = limits.depth.map(|depth| format!("depth={depth}"));
    [time, nodes, depth].into_iter().flatten().collect()
}

/// The words in an order of their own, less those that have no bearing on a game's moves.
fn canonical(words: &[String]) -> String {
    fn key(word: &str) -> String {
        let key = word.split('=').next().unwrap_or_default();
        // Either of these overrides the other, so their order counts.
        match key.trim_start_matches("drop.") {
            "st" => key.replace("st", "tc"),
            _ => key.to_owned(),
        }
    }
    let bears =
        |word: &&str| !matches!(key(word).trim_start_matches("placer."), "timeout" | "stderr");
    let mut words: Vec<&str> = words.iter().map(String::as_str).filter(bears).collect();
    words.sort_by_cached_key(|word| key(word));
    words.join("\0")
}
