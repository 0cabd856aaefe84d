//! `tabiya theory`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use tabiya_analysis::theory::Theory;
use tabiya_analysis::{AnalystPool, Effort};
use tabiya_engine::{Limits, Options, build_identity};
use tabiya_files::rule_file::name_or_file;
use tabiya_files::{Content, LoadedRules, Policy, Progress};
use tabiya_referee::Survey;

use crate::args::{LimitArgs, usage};
use crate::output::{OutputArgs, Plain, Report, claim};
use crate::run::{RunArgs, advised, cores, limit_settings, rules_setting};

const RANKING_NODES: u64 = 20_000;
/// Each takes about 30 kB of memory.
const MOST_GAMES: u64 = 20_000;

const EXAMPLES: &str = "\
Each turn's ranking gets 20000 nodes unless a limit is given.

Examples:
  tabiya theory --variant equinox --out equinox.html
  tabiya theory --variant mine.toml --games 1000 --pgnout mine.pgn --resume";

/// Work out how to place well in a game: its principles, squares, order and first drops
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("concurrency", |flag| flag.default_value(cores()).help("Setups in progress at once")))]
pub struct TheoryArgs {
    /// randomopening, equinox, equinox-g1, placement or a rule file
    #[arg(long, value_name = "NAME", value_parser = name_or_file)]
    variant: LoadedRules,
    /// Setups that Tabiya makes against itself
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(2..=MOST_GAMES))]
    games: u64,
    /// Add each setup and its rankings to this file
    #[arg(long, value_name = "FILE")]
    pgnout: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    output: OutputArgs<Plain>,
    #[command(flatten)]
    run: RunArgs,
}

impl TheoryArgs {
    pub fn run(&self, policy: &mut Policy) -> Result<()> {
        let LoadedRules { rules, networks, checksum, .. } = &self.variant;
        if !rules.has_drops() {
            return Err(usage(format!("{rules} has no drops to study")));
        }
        policy.reads_rules([&self.variant]);
        let pgn = claim(policy, "--pgnout", self.pgnout.as_ref(), Content::Games)?;
        let (out, limits) =
            (self.output.open(policy)?, self.limits.or(Limits::nodes(RANKING_NODES)));
        let mut engine = build_identity(true).to_vec();
        engine.extend(checksum.map(|sum| sum.to_string()));
        let settings = [vec![rules_setting(rules)], limit_settings(&limits), engine];
        let run = self.run.start(self.games, &settings, "--pgnout", pgn.is_some())?;

        let options = Options { networks: networks.clone(), ..Options::default() };
        let analyst = |_| AnalystPool::new(&options, Effort::new(limits.clone()), &run.stop);
        let analysts =
            (0..self.games).take(run.concurrency).map(analyst).collect::<Result<_, _>>()?;
        let progress = Progress::new("", 0);
        let report = |done, planned| progress.show(done, planned, String::new());
        let survey = Survey::run(*rules, &run, analysts, pgn.as_ref(), report);
        let theory = survey.map_err(advised(pgn.is_some()))?.theory();
        drop(progress);
        write_theory(
            &theory.context("this shard has no setup: there are more shards than --games")?,
            out,
        )
    }
}

pub fn write_theory(theory: &Theory, out: Report<Plain>) -> Result<()> {
    out.write(&format!("How to place in {}", theory.variant), theory, tabiya_report::theory(theory))
}
