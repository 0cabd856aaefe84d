//! `tabiya merge`.

use std::io;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use tabiya_files::{Content, Draft, Policy};
use tabiya_referee::Error;
use tabiya_referee::merge::{Merged, merge};

use super::ratings::print_result;
use super::rules;
use super::run::claim;
use crate::analysis::args::Plain;
use crate::fairness::print_study;
use crate::{Failure, Fallible};

/// Join the shards of `match`, `fairness` or `setups`, and print the games' result
#[derive(Args, Debug)]
#[command(after_help = "Example:\n  tabiya merge shard1.pgn shard2.pgn --out games.pgn")]
pub(crate) struct MergeArgs {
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
    pub(crate) fn run(&self, policy: &mut Policy) -> Fallible {
        let sprt = rules::read("--sprt", &self.sprt, rules::sprt)?;
        let file = self.out.as_deref();
        policy.reads("one of the shards", &self.files);
        let mut draft = Draft::new(claim(policy, "--out", file, Content::Data)?)?;
        let merged = match merge(&self.files, file, &mut draft) {
            Ok(Merged::Games(tally)) if sprt.is_some() && tally.summary().is_none() => {
                Err(rules::no_sprt().into())
            }
            Ok(Merged::SelfPlay(_)) if sprt.is_some() => Err(rules::no_sprt().into()),
            Err(Error::Output(cause)) => Err(Failure::from(cause)),
            merged => Ok(merged?),
        }?;
        draft.finish("")?;
        match merged {
            Merged::Games(mut tally) => {
                tally.sprt = sprt;
                print_result(&tally, self.format, None)
            }
            Merged::SelfPlay(games) => print_study(&games, self.format),
            Merged::Setups { repeats: 0, .. } => Ok(()),
            Merged::Setups { distinct, repeats } => Ok(writeln!(
                io::stderr(),
                "{distinct} setups, without {repeats} repeats; `tabiya setups --resume` makes up for those"
            )?),
        }
    }
}
