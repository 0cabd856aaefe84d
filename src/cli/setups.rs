//! `tabiya setups`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use shakmaty::CastlingMode;
use tabiya_engine::Limits;
use tabiya_files::rule_file::name_or_file;
use tabiya_files::{Content, LoadedRules, Policy, Progress};
use tabiya_referee::{Balance, Entrant, Format, Openings, Placer, SELF, Setups};

use crate::args::{EngineArgs, LimitArgs, usage};
use crate::entrant::{entrant, judge};
use crate::output::claim;
use crate::run::{LARGEST_RUN, RunArgs, advised, declare_files, limit_settings, rules_setting};
use crate::words::Words;

/// Nodes, not time, so that a seed gives the same book on any machine.
const DROP_NODES: u64 = 20_000;
const JUDGE: [&str; 2] = ["cmd=self", "nodes=100000"];

const EXAMPLES: &str = "\
Each drop gets 20000 nodes unless a limit is given.

Examples:
  tabiya setups --variant equinox --count 500 --balance 100 --out equinox.epd
  tabiya setups --variant placement --count 1000 --placer random --out placement.pgn";

/// Write a book of distinct finished setups, for cutechess-cli, fastchess or `match`
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct SetupsArgs {
    /// randomopening, equinox, equinox-g1, placement or a rule file
    #[arg(long, value_name = "NAME", value_parser = name_or_file)]
    variant: LoadedRules,
    /// Setups in the book
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=LARGEST_RUN))]
    count: u64,
    /// The book, ending in .epd or .pgn [default: EPD on stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Who places both armies, as `placer=` in `match`; then any keys for its program
    #[arg(long, value_names = ["WHO", "KEY=VALUE"], num_args = 1.., default_value = SELF)]
    placer: Vec<String>,
    /// The placer `self` chooses among drops within so many centipawns of the best
    #[arg(long, value_name = "CP", default_value_t = 30, value_parser = value_parser!(u32).range(..=1000))]
    variety: u32,
    /// Random drops that start each setup
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=16))]
    random_plies: u32,
    /// Keep only the setups that the judge scores within so many centipawns of level
    #[arg(long, value_name = "CP", value_parser = value_parser!(i32).range(0..=100_000))]
    balance: Option<i32>,
    /// The engine that scores for --balance [default: cmd=self nodes=100000]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., requires = "balance")]
    judge: Vec<String>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    run: RunArgs,
}

impl SetupsArgs {
    pub fn run(&self, policy: &mut Policy) -> Result<()> {
        let setups = self.setups(policy)?;
        let openings = Openings::new(self.variant.rules, CastlingMode::Standard, self.random_plies);
        let progress = Progress::new("", 0);
        let report = |done, planned| progress.show(done, planned, String::new());
        setups.write(&openings, report).map_err(advised(self.out.is_some()))
    }

    fn setups(&self, policy: &mut Policy) -> Result<Setups> {
        if !self.variant.rules.has_drops() {
            return Err(usage(format!("{} has no drops to make", self.variant.rules)));
        }
        let format = self.out.as_deref().map_or(Some(Format::Epd), Format::of);
        let format = format.ok_or_else(|| usage("--out must end in .epd or .pgn"))?;
        let (placer, settings) = self.placer()?;
        let judge_words = if self.judge.is_empty() {
            JUDGE.map(str::to_owned).to_vec()
        } else {
            self.judge.clone()
        };
        let judge = Words::read("--judge", &judge_words, judge)?;
        let window = self.balance.map(|window| window.to_string()).unwrap_or_default();
        let rules = rules_setting(&self.variant.rules);
        let book = vec![format!("{rules} {} {window}", self.random_plies)];
        let settings = [book, settings, judge_words];
        let run = self.run.start(self.count, &settings, "--out", self.out.is_some())?;
        policy.reads_rules([&self.variant]);
        declare_files(&settings.concat(), policy)?;
        let out =
            claim(policy, "--out", self.out.as_ref(), Content::Book { resumes: run.resumes })?;
        let balance = judge.zip(self.balance).map(|(judge, window)| Balance { judge, window });
        Ok(Setups { placer, balance, format, out, run })
    }

    /// The placer, and the words that `match` would describe it in.
    fn placer(&self) -> Result<(Entrant, Vec<String>)> {
        let limits = self.limits.or(Limits::nodes(DROP_NODES));
        let (who, keys) = self.placer.split_first().expect("the flag has a default");
        let mut words = vec![format!("placer={who}")];
        words.extend(keys.iter().map(|key| format!("placer.{key}")));
        let mut placer = entrant(Words::new("--placer", &words), &limits, false)?;
        placer.set_rule_file(&self.variant);

        let mut settings = limit_settings(&limits);
        if let Some(Placer::Program(program)) = placer.placer.as_mut().filter(|_| who == SELF) {
            let EngineArgs { threads, hash, .. } = self.engine;
            let options = [("Variety", self.variety), ("Threads", threads.into()), ("Hash", hash)];
            program
                .options
                .splice(..0, options.map(|(name, it)| (name.to_owned(), it.to_string())));
            settings.extend(options.map(|(name, value)| format!("placer.option.{name}={value}")));
        }
        Ok((placer, [settings, words].concat()))
    }
}
