//! `tabiya learn`: trains a setup network for a rule file.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use tabiya_files::Fallible;
use tabiya_training::{Learning, with_threads};

const MINUTES_IN_A_YEAR: f64 = 365.0 * 24.0 * 60.0;

/// Teach Tabiya the game of a rule file, by self-play. Run it again to learn more
#[derive(Args)]
#[command(after_help = "Example: tabiya learn my-game.toml --minutes 20")]
pub(super) struct LearnArgs {
    /// The rule file. Its network is kept beside it, and used wherever the file is
    file: PathBuf,
    /// How long to learn
    #[arg(long = "minutes", value_name = "N", default_value = "20", value_parser = minutes)]
    time: Duration,
    /// Stop sooner, after this generation of games
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    generations: Option<u16>,
    /// Cores to use [default: all]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl LearnArgs {
    pub(super) fn run(self) -> Fallible {
        let generations = self.generations.unwrap_or(u16::MAX).into();
        let learning = Learning { rule_file: self.file, time: self.time, generations };
        let progress = with_threads(self.threads, || learning.run())??;
        Ok(writeln!(io::stdout(), "{progress}")?)
    }
}

fn minutes(text: &str) -> Result<Duration, &'static str> {
    let minutes = text.parse().ok().filter(|&it: &f64| it > 0.0 && it <= MINUTES_IN_A_YEAR);
    Ok(Duration::from_secs_f64(60.0 * minutes.ok_or("give a number above 0, up to a year's")?))
}
