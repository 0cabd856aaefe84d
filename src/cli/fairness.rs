//! `tabiya fairness`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::thread;

use clap::{ArgGroup, Args, value_parser};
use tabiya_files::LoadedRules;
use tabiya_files::{Content, Draft, Output, Policy};
use tabiya_referee::Error;
use tabiya_referee::book::Format;
use tabiya_referee::fairness::even::BookSearch;
use tabiya_referee::fairness::{self, Study, report};
use tabiya_referee::selfplay::{Samples, SelfPlay, Series, Starts, Thinking, Unit};

use super::analysis::args::{OutputArgs, Plain};
use super::arena::report::Meter;
use super::arena::run::{LARGEST_RUN, RunArgs, claim};
use super::arena::words::usage;
use super::{Failure, Fallible, args};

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
pub(super) struct FairnessArgs {
    /// Games with drops, or rule files; the others are compared with the first
    #[arg(long, value_name = "NAME", num_args = 1.., required_unless_present = "from", value_parser = args::variant)]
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

fn cores() -> &'static str {
    static CORES: LazyLock<String> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).to_string());
    &CORES
}

impl FairnessArgs {
    pub(super) fn run(&self, policy: &mut Policy) -> Fallible {
        let series = self.series()?;
        policy.reads_rules(&self.variant);
        policy.reads("a file of --from", &self.from);
        let pgn = claim(policy, "--pgnout", self.pgnout.as_deref(), Content::Games)?;
        match self.even.even {
            Some(openings) => {
                self.find_even_openings(&series, openings.into(), pgn.as_ref(), policy)
            }
            None => self.measure(&series, pgn.as_ref(), self.output.open(policy)?),
        }
    }

    /// Each variant at each amount of thinking.
    fn series(&self) -> Result<Vec<Series>, clap::Error> {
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

    /// A run that stops early still reports on the games that it has, but on stdout.
    fn measure(&self, series: &[Series], pgn: Option<&Output>, draft: Draft) -> Fallible {
        let settings: Vec<[String; 1]> = series.iter().map(|series| [series.settings()]).collect();
        let settings: Vec<&[String]> = settings.iter().map(<[String; 1]>::as_slice).collect();
        let total = self.games * series.len() as u64;
        let (mut samples, mut ending) = (Samples::read(&self.from)?, Ok(()));
        let mut seed = None;
        if !series.is_empty() {
            let run = self.run.start(total, &settings, ("--pgnout", self.pgnout.as_deref()))?;
            let mut games = SelfPlay::open(&run, Starts::Usual, pgn)?;
            let played = fairness::play(&mut games, series, self.games, &mut progress());
            (ending, seed) = (played.map_err(|it| self.advised(it)), Some(games.seed()));
            games.add_to(&mut samples);
        }
        let Some(study) = Study::of(samples.iter(), seed) else {
            ending?;
            return Err("this shard has no game: there are more shards than --games".into());
        };
        let draft = if ending.is_ok() { draft } else { Draft::new(None)? };
        self.output.finish(draft, &spell(&study, self.output.format())?)?;
        ending
    }

    fn find_even_openings(
        &self,
        series: &[Series],
        openings: usize,
        pgn: Option<&Output>,
        policy: &mut Policy,
    ) -> Fallible {
        let [series] = series else {
            return Err(usage("--even takes one variant and one amount of thinking").into());
        };
        let (drops, games, path) = (self.even.drops, self.games, self.even.book.as_deref());
        let all_drops = 2 * series.game.rules.drops().army.len();
        if drops as usize >= all_drops {
            let cause =
                format!("--drops must be less than the {all_drops} of {}", series.game.rules);
            return Err(usage(cause).into());
        }
        let book_format = path.map_or(Some(Format::Pgn), Format::of);
        let book_format = book_format.ok_or_else(|| usage("--book must end in .pgn or .epd"))?;
        let book_file = claim(policy, "--book", path, Content::Data)?;
        let book_file = book_file.map(|file| Draft::new(Some(file))).transpose()?;
        let draft = self.output.open(policy)?;

        let search = BookSearch { series: series.clone(), openings, drops, games };
        let settings = [format!("{} {openings} {drops} {games}", series.settings())];
        let run = self.run.start(2 * games, &[&settings], ("--pgnout", self.pgnout.as_deref()))?;
        let mut games = SelfPlay::open(&run, Starts::Chosen, pgn)?;
        let book = search.run(&mut games, &mut progress()).map_err(|it| self.advised(it))?;
        book_file.map_or(Ok(()), |file| file.finish(book.text(book_format)))?;
        let document = report::even_openings(&book);
        self.output.finish(draft, &self.output.format().spell("Even openings", &book, document)?)
    }

    fn advised(&self, error: Error) -> Failure {
        match error {
            Error::Interrupted if self.pgnout.is_some() => {
                "interrupted: the same command with --resume plays the rest".into()
            }
            other => other.into(),
        }
    }
}

/// The report on the shards that `tabiya merge` has joined.
pub(super) fn print_study(games: &Samples, format: Plain) -> Fallible {
    let study = Study::of(games.iter(), None).ok_or("there is no game")?;
    Ok(io::stdout().write_all(spell(&study, format)?.as_bytes())?)
}

fn spell(study: &Study, format: Plain) -> Fallible<String> {
    format.spell("Is the game fair?", study, report::study(study))
}

fn progress() -> impl FnMut(u64, u64, String) {
    let mut meter = Meter::new();
    move |done, planned, standing| meter.show(done, planned, standing)
}
