//! `tabiya fairness`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::{ArgGroup, Args, value_parser};
use tabiya_analysis::words::counted;
use tabiya_files::rule_file::{load, name_or_file};
use tabiya_files::{Content, Draft, LoadedRules, Output, Policy, Progress};
use tabiya_referee::fairness::even::BookSearch;
use tabiya_referee::fairness::{self, Study, report};
use tabiya_referee::{Format, Samples, SelfPlay, Series, Starts, Thinking, Unit};
use tabiya_training::{Learning, with_threads};

use crate::args::usage;
use crate::output::{OutputArgs, Plain, Report, claim};
use crate::run::{LARGEST_RUN, RunArgs, advised, cores};

const USUAL_THINKING: Thinking = Thinking { amount: 5000, unit: Unit::Nodes };

const EXAMPLES: &str = "\
Examples:
  tabiya fairness --variant equinox --games 1000 --pgnout equinox.pgn
  tabiya fairness --variant equinox mine.toml --nodes 2000 20000 --out fairness.html
  tabiya fairness --from equinox.pgn --variant mine.toml
  tabiya fairness --variant randomopening --even 50 --book even.pgn";

/// Measure how White scores when Tabiya plays itself, or find openings that even the game
#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("thinking").requires("variant"))]
#[command(mut_arg("concurrency", |flag| flag.default_value(cores()).help("Games in progress at once")))]
pub struct FairnessArgs {
    /// Games with drops, or rule files; the others are compared with the first
    #[arg(long, value_name = "NAME", num_args = 1.., required_unless_present = "from", value_parser = name_or_file)]
    variant: Vec<LoadedRules>,
    /// Games for each variant and amount of thinking
    #[arg(long, value_name = "N", default_value_t = 200, requires = "variant", value_parser = value_parser!(u64).range(1..=LARGEST_RUN))]
    games: u64,
    /// Nodes for each drop and move; several show whether the edge grows [default: 5000]
    #[arg(long, value_name = "N", num_args = 1.., group = "thinking", value_parser = value_parser!(u32).range(1..))]
    nodes: Vec<u32>,
    /// Milliseconds instead, with which games do not repeat
    #[arg(long, value_name = "MS", num_args = 1.., group = "thinking", value_parser = value_parser!(u32).range(1..))]
    movetime: Vec<u32>,
    /// Plies instead
    #[arg(long, value_name = "N", num_args = 1.., group = "thinking", value_parser = value_parser!(u32).range(1..))]
    depth: Vec<u32>,
    /// Both sides choose among the drops within so many centipawns of their best
    #[arg(long, value_name = "CP", default_value_t = 10, requires = "variant", value_parser = value_parser!(u32).range(..=1000))]
    variety: u32,
    /// Generations of `tabiya learn` for a rule file that has no network yet; 0 for none
    #[arg(long, value_name = "N", default_value_t = 8, requires = "variant")]
    learn: u16,
    /// Adjudicate no game
    #[arg(long, requires = "variant")]
    play_out: bool,
    /// Add each game to this file as it ends
    #[arg(long, value_name = "FILE", requires = "variant")]
    pgnout: Option<PathBuf>,
    /// Report on the games that earlier runs wrote to these files, before any new ones
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs<Plain>,
    #[command(flatten)]
    even: EvenArgs,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Even openings")]
struct EvenArgs {
    /// Find so many openings after which the game is level, with --games to find and to check them
    #[arg(long, value_name = "N", conflicts_with_all = ["from", "shard", "movetime"])]
    #[arg(value_parser = value_parser!(u16).range(1..=10_000))]
    even: Option<u16>,
    /// The drops of an opening, by both sides together
    #[arg(long, value_name = "N", default_value_t = 4, requires = "even", value_parser = value_parser!(u32).range(1..))]
    drops: u32,
    /// Write them to this book for `match --openings`, ending in .pgn or .epd
    #[arg(long, value_name = "FILE", requires = "even")]
    book: Option<PathBuf>,
}

impl FairnessArgs {
    pub fn run(&self, policy: &mut Policy) -> Result<()> {
        let series = self.series()?;
        policy.reads_rules(&self.variant);
        policy.reads("a file of --from", &self.from);
        let pgn = claim(policy, "--pgnout", self.pgnout.as_ref(), Content::Games)?;
        match self.even.even {
            Some(openings) => {
                self.find_even_openings(&series, openings.into(), pgn.as_ref(), policy)
            }
            None => self.measure(&series, pgn.as_ref(), self.output.open(policy)?),
        }
    }

    /// Each variant at each amount of thinking.
    fn series(&self) -> Result<Vec<Series>> {
        let flags = [
            (Unit::Nodes, &self.nodes),
            (Unit::Milliseconds, &self.movetime),
            (Unit::Plies, &self.depth),
        ];
        let given = |(unit, amounts): (Unit, &Vec<u32>)| {
            amounts.iter().map(|&amount| Thinking { amount, unit }).collect::<Vec<_>>()
        };
        let mut levels = flags.map(given).concat();
        levels.extend(levels.is_empty().then_some(USUAL_THINKING));
        levels.sort_by_key(|level| level.amount);
        levels.dedup();

        let (variety, is_adjudicated, mut all) = (self.variety, !self.play_out, Vec::new());
        for (place, game) in self.variant.iter().enumerate() {
            let variant = game.rules;
            if !variant.has_drops() {
                return Err(usage(format!(
                    "{variant} has no drops, so every game would be the same"
                )));
            }
            if self.variant[..place].iter().any(|earlier| earlier.rules == variant) {
                return Err(usage(format!("--variant names {variant} twice")));
            }
            let series =
                |&thinking| Series { game: game.clone(), thinking, variety, is_adjudicated };
            all.extend(levels.iter().map(series));
        }
        if self.games.saturating_mul(all.len() as u64) > LARGEST_RUN {
            return Err(usage(format!("a run has {LARGEST_RUN} games at most")));
        }
        Ok(all)
    }

    /// The same series, after each unlearned game has been learned. Other shards, and the games
    /// before a resumption, need the network that they had.
    fn learned(&self, series: &[Series]) -> Result<Vec<Series>> {
        let is_empty = |path: &PathBuf| path.metadata().map_or(0, |it| it.len()) == 0;
        let is_fresh = !self.run.resume || self.pgnout.as_ref().is_some_and(is_empty);
        let learns = self.learn > 0 && self.run.shard.is_none() && is_fresh;
        let mut series = series.to_vec();
        for game in self.variant.iter().filter(|game| learns && game.is_unlearned()) {
            let Some(path) = &game.path else { continue };
            let (rule_file, generations) = (path.clone(), self.learn.into());
            let learning = Learning { rule_file, time: Duration::MAX, generations };
            let announce = |time: Duration| {
                let minutes = counted(time.as_secs() as usize / 60 + 1, "minute");
                eprintln!(
                    "learning {} first, in about {minutes}; --learn 0 skips this",
                    game.rules
                );
            };
            with_threads(Some(self.run.concurrency), || learning.run_whole(announce))??;
            let learned = load(path)?;
            series
                .iter_mut()
                .filter(|it| it.game == *game)
                .for_each(|it| it.game = learned.clone());
        }
        Ok(series)
    }

    /// A run that stops early still reports on the games that it has, but on stdout.
    fn measure(&self, series: &[Series], pgn: Option<&Output>, out: Report<Plain>) -> Result<()> {
        let (mut samples, mut ending) = (Samples::read(&self.from)?, Ok(()));
        let series = &self.learned(series)?;
        let settings: Vec<_> = series.iter().map(|series| vec![series.settings()]).collect();
        let total = self.games * series.len() as u64;
        let mut seed = None;
        if !series.is_empty() {
            let run = self.run.start(total, &settings, "--pgnout", pgn.is_some())?;
            let mut games = SelfPlay::open(&run, Starts::Usual, pgn)?;
            let played = fairness::play(&mut games, series, self.games, &mut progress());
            (ending, seed) = (played.map_err(advised(pgn.is_some())), Some(games.seed()));
            games.add_to(&mut samples);
        }
        let Some(study) = Study::of(samples.iter(), seed) else {
            ending?;
            bail!("this shard has no game: there are more shards than --games");
        };
        write_study(&study, if ending.is_ok() { out } else { Report::on_stdout(out.format)? })?;
        ending
    }

    fn find_even_openings(
        &self,
        series: &[Series],
        openings: usize,
        pgn: Option<&Output>,
        policy: &mut Policy,
    ) -> Result<()> {
        let [series] = series else {
            return Err(usage("--even takes one variant and one amount of thinking"));
        };
        let (drops, games, path) = (self.even.drops, self.games, self.even.book.as_deref());
        let all_drops = series.game.rules.drops().drops();
        if drops as usize >= all_drops {
            let cause =
                format!("--drops must be less than the {all_drops} of {}", series.game.rules);
            return Err(usage(cause));
        }
        let book_format = path.map_or(Some(Format::Pgn), Format::of);
        let book_format = book_format.ok_or_else(|| usage("--book must end in .pgn or .epd"))?;
        let book_file = claim(policy, "--book", self.even.book.as_ref(), Content::Data)?;
        let book_file = book_file.map(|file| Draft::new(Some(file))).transpose()?;
        let out = self.output.open(policy)?;

        let series = &self.learned(std::slice::from_ref(series))?[0];
        let search = BookSearch { series: series.clone(), openings, drops, games };
        let settings = vec![format!("{} {openings} {drops} {games}", series.settings())];
        let run = self.run.start(2 * games, &[settings], "--pgnout", pgn.is_some())?;
        let mut games = SelfPlay::open(&run, Starts::Chosen, pgn)?;
        let book = search.run(&mut games, &mut progress()).map_err(advised(pgn.is_some()))?;
        book_file.map_or(Ok(()), |file| file.finish(book.text(book_format)))?;
        out.write("Even openings", &book, report::even_openings(&book))
    }
}

pub fn write_study(study: &Study, out: Report<Plain>) -> Result<()> {
    out.write("Is the game fair?", study, report::study(study))
}

fn progress() -> impl FnMut(u64, u64, String) {
    let progress = Progress::new("", 0);
    move |done, planned, standing| progress.show(done, planned, standing)
}
