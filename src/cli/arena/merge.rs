//! `tabiya merge`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::report::SummaryFormat;
use super::rules;
use crate::arena::Error;
use crate::arena::merge::{Merged, Shards};
use crate::cli::{Failure, Outcome};
use crate::output;

/// Join the shards of a `match` or of `setups`, and print a match's result
#[derive(Args, Debug)]
#[command(after_help = "Example:\n  tabiya merge shard1.pgn shard2.pgn --out games.pgn")]
pub(in crate::cli) struct MergeArgs {
    /// What the shards wrote
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The joined file [default: none for games, stdout for setups]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also test the games: elo0=ELO elo1=ELO [alpha=0.05] [beta=0.05]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// How a match's result is printed
    #[arg(long, value_enum, default_value_t)]
    format: SummaryFormat,
}

impl MergeArgs {
    pub(in crate::cli) fn run(&self) -> Outcome {
        let sprt = rules::read("--sprt", &self.sprt, rules::sprt)?;
        let shards = Shards::open(&self.files)?;
        let merged = if shards.are_of_a_match() && self.out.is_none() {
            shards.merge(&mut io::sink(), sprt)?
        } else {
            output::write_to(self.out.as_deref(), |out| {
                shards.merge(out, sprt).map_err(|error| match error {
                    Error::Output(cause) => Failure::from(cause),
                    other => other.into(),
                })
            })?
        };
        match merged {
            Merged::Match(summary) => Ok(self.format.print(&summary)?),
            Merged::Setups { repeats: 0, .. } => Ok(()),
            Merged::Setups { distinct, repeats } => Ok(writeln!(
                io::stderr(),
                "{distinct} setups, without {repeats} repeats; `tabiya setups --resume` makes up for those"
            )?),
        }
    }
}
