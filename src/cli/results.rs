//! `tabiya ratings` and `tabiya merge`, and the result that `match` prints too.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use tabiya_files::{Content, Draft, Policy};
use tabiya_referee::fairness::Study;
use tabiya_referee::stats::Tally;
use tabiya_referee::{Merged, count_file, merge};

use crate::fairness::write_study;
use crate::match_rules::{no_sprt, sprt};
use crate::output::{Plain, Report, claim};
use crate::run::advised;
use crate::theory::write_theory;
use crate::words::Words;

/// Rate the players of PGN files, from any program and in any variant
#[derive(Args, Debug)]
#[command(
    after_help = "Example:\n  tabiya ratings spring.pgn autumn.pgn --format html > ratings.html"
)]
pub struct RatingsArgs {
    /// The games
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How the table is printed
    #[arg(long, value_enum, default_value = "text")]
    format: Plain,
}

impl RatingsArgs {
    pub fn run(&self) -> Result<()> {
        let mut tally = Tally::new(false);
        for path in &self.files {
            let left_out = count_file(path, &mut tally)?;
            if left_out > 0 {
                let (path, lack) = (path.display(), "a result or the names of two players");
                writeln!(io::stderr(), "{path}: {left_out} left out, for want of {lack}")?;
            }
        }
        if tally.games() == 0 {
            bail!("there is no finished game to rate");
        }
        print_result(&tally, self.format, Some("Ratings"))
    }
}

/// A match's summary, or a tournament's standings. `event` is a page's title.
pub fn print_result(tally: &Tally, format: Plain, event: Option<&str>) -> Result<()> {
    let (out, document) = (Report::on_stdout(format)?, tally.document());
    match tally.summary() {
        Some(summary) => out.write(event.unwrap_or("Match"), &summary, document),
        None => out.write(event.unwrap_or("Tournament"), &tally.standings(), document),
    }
}

/// Join the shards of `match`, `fairness`, `theory` or `setups`, and print the games' result
#[derive(Args, Debug)]
#[command(after_help = "Example:\n  tabiya merge shard1.pgn shard2.pgn --out games.pgn")]
pub struct MergeArgs {
    /// What the shards wrote
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The joined file [default: none for games, stdout for setups]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also test a match's games, in logistic Elo: elo0=ELO elo1=ELO [alpha=0.05] [beta=0.05]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// How the games' result is printed
    #[arg(long, value_enum, default_value = "text")]
    format: Plain,
}

impl MergeArgs {
    pub fn run(&self, policy: &mut Policy) -> Result<()> {
        let sprt = Words::read("--sprt", &self.sprt, sprt)?;
        policy.reads("one of the shards", &self.files);
        let mut draft = Draft::new(claim(policy, "--out", self.out.as_ref(), Content::Data)?)?;
        let merged = merge(&self.files, self.out.as_deref(), &mut draft).map_err(advised(false))?;
        let has_no_pairs = match &merged {
            Merged::Games(tally) => tally.summary().is_none(),
            other => matches!(other, Merged::SelfPlay(_) | Merged::Theory(_)),
        };
        if sprt.is_some() && has_no_pairs {
            return Err(no_sprt());
        }
        draft.finish("")?;
        match merged {
            Merged::Games(mut tally) => {
                tally.sprt = sprt;
                print_result(&tally, self.format, None)
            }
            Merged::SelfPlay(games) => {
                let study = Study::of(games.iter(), None).context("there is no game")?;
                write_study(&study, Report::on_stdout(self.format)?)
            }
            Merged::Theory(theory) => write_theory(&theory, Report::on_stdout(self.format)?),
            Merged::Setups { repeats: 0, .. } => Ok(()),
            Merged::Setups { distinct, repeats } => Ok(writeln!(
                io::stderr(),
                "{distinct} setups, without {repeats} repeats; `tabiya setups --resume` makes up for those"
            )?),
        }
    }
}
