//! `tabiya rules` and `tabiya learn`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum, value_parser};
use tabiya_files::LoadedRules;
use tabiya_files::rule_file::name_or_file;
use tabiya_rules::notation::rule_file;
use tabiya_training::{Learning, with_threads};

const LINE_WIDTH: usize = 79;

/// Print a game's rules, as a whole rule file to change or as sentences
#[derive(Args)]
#[command(after_help = "Examples:
  tabiya rules equinox > mine.toml    # then change its name
  tabiya rules mine.toml --format text")]
pub struct RulesArgs {
    /// randomopening, equinox, equinox-g1, placement or a rule file
    #[arg(value_parser = name_or_file)]
    variant: LoadedRules,
    #[arg(long, default_value = "toml", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Toml,
    Text,
}

impl RulesArgs {
    pub fn run(&self) -> Result<()> {
        let rules = &self.variant.rules;
        let text = match self.format {
            Format::Toml if !rules.has_drops() => {
                bail!("{rules} has no drops, and so no rule file");
            }
            Format::Toml => rule_file::text(rules),
            Format::Text => {
                let layout =
                    textwrap::Options::new(LINE_WIDTH).initial_indent("- ").subsequent_indent("  ");
                let sentences = rule_file::sentences(rules).into_iter();
                let items: Vec<_> = sentences.map(|it| textwrap::fill(&it, &layout)).collect();
                format!("{rules}\n\n{}\n", items.join("\n"))
            }
        };
        Ok(io::stdout().write_all(text.as_bytes())?)
    }
}

const MINUTES_IN_A_YEAR: f64 = 365.0 * 24.0 * 60.0;

/// Teach Tabiya the game of a rule file, by self-play. Run it again to learn more
#[derive(Args)]
#[command(after_help = "Example: tabiya learn my-game.toml --minutes 20")]
pub struct LearnArgs {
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
    pub fn run(self) -> Result<()> {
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
