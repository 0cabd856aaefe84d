//! `tabiya setups`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use shakmaty::CastlingMode;
use tabiya_engine::Limits;
use tabiya_files::LoadedRules;
use tabiya_files::{Content, Policy};
use tabiya_referee::Error;
use tabiya_referee::book::{Format, Openings};
use tabiya_referee::host::SELF;
use tabiya_referee::player::{Entrant, Placer};
use tabiya_referee::setups::{Balance, Setups};

use super::entrant::{entrant, judge};
use super::report::Meter;
use super::rules;
use super::run::{
    LARGEST_RUN, RunArgs, claim, claim_logs, limit_settings, rules_setting, spare_files,
};
use super::words::{Words, usage};
use crate::Fallible;
use crate::args::{EngineArgs, LimitArgs, variant};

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
pub(crate) struct SetupsArgs {
    /// randomopening, equinox, equinox-g1, placement or a rule file
    #[arg(long, value_name = "NAME", value_parser = variant)]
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
    pub(crate) fn run(&self, policy: &mut Policy) -> Fallible {
        let setups = self.setups(policy)?;
        let openings = Openings::new(self.variant.rules, CastlingMode::Standard, self.random_plies);
        let mut meter = Meter::new();
        match setups.write(&openings, |done, planned| meter.show(done, planned, String::new())) {
            Err(Error::Interrupted) if self.out.is_some() => {
                Err("interrupted: the same command with --resume makes the rest".into())
            }
            Err(Error::Output(error)) => Err(error.into()),
            ending => Ok(ending?),
        }
    }

    fn setups(&self, policy: &mut Policy) -> Fallible<Setups> {
        if !self.variant.rules.has_drops() {
            return Err(usage(format!("{} has no drops to make", self.variant.rules)).into());
        }
        let format = self.out.as_deref().map_or(Some(Format::Epd), Format::of);
        let format = format.ok_or_else(|| usage("--out must end in .epd or .pgn"))?;
        let (placer, settings) = self.placer()?;
        let judge_words = if self.judge.is_empty() {
            JUDGE.map(str::to_owned).to_vec()
        } else {
            self.judge.clone()
        };
        let judge = rules::read("--judge", &judge_words, judge)?;
        let window = self.balance.map(|window| window.to_string()).unwrap_or_default();
        let book =
            [format!("{} {} {window}", rules_setting(&self.variant.rules), self.random_plies)];
        let run = self.run.start(
            self.count,
            &[&book, &settings, &judge_words],
            ("--out", self.out.as_deref()),
        )?;
        let words = [settings, judge_words].concat();
        policy.reads_rules([&self.variant]);
        spare_files(&words, policy);
        let content = Content::Book { resumes: run.resumes };
        let out = claim(policy, "--out", self.out.as_deref(), content)?;
        claim_logs(&words, policy)?;
        Ok(Setups {
            placer,
            balance: judge.zip(self.balance).map(|(judge, window)| Balance { judge, window }),
            format,
            out,
            run,
        })
    }

    /// The placer, and the words that `match` would describe it in.
    fn placer(&self) -> Fallible<(Entrant, Vec<String>)> {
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
