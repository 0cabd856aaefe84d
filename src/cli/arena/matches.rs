//! `tabiya match`.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use shakmaty::CastlingMode;

use super::entrant::{entrant, judge, limit_words};
use super::report::{Meter, SummaryFormat};
use super::rules;
use super::run::{LARGEST_RUN, RunArgs};
use super::words::{Words, usage};
use crate::arena::Error;
use crate::arena::adjudication::Adjudication;
use crate::arena::book::Openings;
use crate::arena::contest::Match;
use crate::cli::args::LimitArgs;
use crate::cli::{Failure, Outcome};
use crate::notation::names;
use crate::notation::pgn::Record;
use crate::rules::Variant;

const KEYS_AND_EXAMPLES: &str = "\
Keys of --engine and --each:
  cmd=COMMAND      A UCI program; `self` is this one. With arg=, dir=, stderr=, initstr=
  name=NAME        Its name in the results
  option.NAME=V    A UCI option
  tc=10+0.1        One clock for both phases: [MOVES/][MINUTES:]SECONDS[+INCREMENT]
  st= nodes= depth=                  Seconds, nodes or plies for each search
  drop.st= drop.nodes= drop.depth=   Separate limits for the drops, off the clock
  placer=WHO       Who makes its drops: a command, self, random, mirror, king-first,
                   king-last, forward or fixed:FILE
  placer.KEY=V     A key for the placer's program, as in placer.option.Variety=20
  timemargin=MS  timeout=SECONDS  restart=on  ponder  whitepov

Examples:
  tabiya match --variant equinox --engine cmd=self --engine cmd=stockfish placer=random \\
      --each tc=10+0.1 --games 100 --pgnout games.pgn
  tabiya match --variant equinox --engine cmd=self --engine placer=mirror \\
      --each drop.st=0.05 --judge cmd=stockfish nodes=100000 --games 100";

/// Referee games between two UCI engines, in pairs with the colours swapped
#[derive(Args, Debug)]
#[command(after_help = KEYS_AND_EXAMPLES, args_override_self = true)]
pub(in crate::cli) struct MatchArgs {
    /// randomopening, equinox, equinox-g1, placement, chess or chess960
    #[arg(long, value_name = "NAME", default_value = "chess", value_parser = names::parse_rules)]
    variant: (Variant, CastlingMode),
    #[command(flatten)]
    engines: Engines,
    /// Keys for both engines
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Games to play, or the most that an SPRT may take [default: 2, or 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=LARGEST_RUN))]
    games: Option<u64>,
    /// Multiplies --games
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=LARGEST_RUN))]
    rounds: Option<u64>,
    /// A book: file=FILE [format=epd|pgn] [order=sequential|random] [plies=N] [start=N]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    openings: Vec<String>,
    /// Random drops or moves that start each pair [default: 2, or 0 after a book]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=200))]
    random_plies: Option<u32>,
    /// Stop after the last drop, and let this engine score the setup: cmd=COMMAND nodes=N ...
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., conflicts_with_all = ["draw", "resign", "maxmoves"])]
    judge: Vec<String>,
    /// Adjudicate draws: movenumber=N movecount=N score=CP
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    draw: Vec<String>,
    /// Adjudicate losses: movecount=N score=CP [twosided=true]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    resign: Vec<String>,
    /// Adjudicate a draw after so many moves of play; 0 never does
    #[arg(long, value_name = "N", default_value_t = 0)]
    maxmoves: u32,
    /// Stop once a sequential test decides: elo0=ELO elo1=ELO [alpha=0.05] [beta=0.05]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., conflicts_with = "shard")]
    sprt: Vec<String>,
    /// Add each game to this file as it ends
    #[arg(long, value_name = "FILE")]
    pgnout: Option<PathBuf>,
    /// The games' Event tag
    #[arg(long, value_name = "TEXT")]
    event: Option<String>,
    /// The games' Site tag
    #[arg(long, value_name = "TEXT")]
    site: Option<String>,
    /// How the result is printed
    #[arg(long, value_enum, default_value_t)]
    format: SummaryFormat,
    /// Accepted for cutechess-cli's users: starts are always repeated, and engines restarted
    #[arg(long, alias = "recover", hide = true, action = ArgAction::Count)]
    repeat: u8,
    #[command(flatten)]
    run: RunArgs,
}

/// The words of each `--engine`, which clap's derive would run together.
#[derive(Debug)]
struct Engines(Vec<Vec<String>>);

impl Args for Engines {
    fn augment_args(command: Command) -> Command {
        let engine = Arg::new("engine").long("engine").value_name("KEY=VALUE").num_args(1..);
        command.arg(engine.action(ArgAction::Append).required(true).help("An engine; give two"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let occurrences = matches.get_occurrences::<String>("engine").into_iter().flatten();
        Ok(Self(occurrences.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

impl MatchArgs {
    pub(in crate::cli) fn run(&self) -> Outcome {
        let contest = self.contest()?;
        let openings = self.openings()?;
        if contest.judge.is_some() && !openings.have_drops() {
            return Err(usage("--judge measures drops, and these games have none").into());
        }
        let (mut meter, mut latest) = (Meter::new(), None);
        let ending = contest.play(openings, |progress| {
            if let Some(record) = progress.forfeit {
                meter.say(&describe(record));
            }
            meter.show(progress.summary.games(), progress.planned, progress.summary.headline());
            latest = Some(progress.summary.clone());
        });
        drop(meter);
        let summary = latest.filter(|summary| summary.games() > 0);
        let printed = summary.map_or(Ok(()), |summary| self.format.print(&summary));
        match ending {
            Ok(()) => Ok(printed?),
            Err(Error::Interrupted) if self.pgnout.is_some() => {
                Err("interrupted: the same command with --resume plays the rest".into())
            }
            Err(error) => Err(error.into()),
        }
    }

    fn contest(&self) -> Result<Match, Failure> {
        let [first, second] = self.engines.0.as_slice() else {
            return Err(usage("a match needs --engine twice").into());
        };
        let shared = [limit_words(&self.limits), self.each.clone()].concat();
        let [first, second] = [first, second].map(|own| [&shared[..], own].concat());
        let plays_on = self.judge.is_empty();
        let seat = |words| entrant(Words::new("--engine", words), plays_on);
        let sprt = rules::read("--sprt", &self.sprt, rules::sprt)?;

        let (variant, castling) = self.variant;
        let (plies, most) = (self.random_plies(), self.maxmoves);
        let game = [format!("{variant} {} {plies} {most}", castling.is_chess960())];
        let settings: [&[String]; 7] =
            [&game, &first, &second, &self.judge, &self.openings, &self.draw, &self.resign];
        let tags = [("Event", &self.event), ("Site", &self.site)].into_iter();
        Ok(Match {
            entrants: [seat(&first)?, seat(&second)?],
            judge: rules::read("--judge", &self.judge, judge)?,
            adjudication: Adjudication {
                draw: rules::read("--draw", &self.draw, rules::draw)?,
                resign: rules::read("--resign", &self.resign, rules::resign)?,
                max_moves: Some(self.maxmoves).filter(|&moves| moves > 0),
            },
            sprt,
            pgn: self.pgnout.clone(),
            tags: tags.filter_map(|(name, value)| Some((name, value.clone()?))).collect(),
            run: self.run.start(self.total()?, &settings, self.pgnout.is_some())?,
        })
    }

    fn total(&self) -> Result<u64, clap::Error> {
        let total = match (self.games, self.rounds) {
            (None, None) if self.sprt.is_empty() => 2,
            (None, None) => 100_000,
            (games, rounds) => games.unwrap_or(1) * rounds.unwrap_or(1),
        };
        let too_many = || usage(format!("a match has {LARGEST_RUN} games at most"));
        Some(total).filter(|&total| total <= LARGEST_RUN).ok_or_else(too_many)
    }

    fn random_plies(&self) -> u32 {
        self.random_plies.unwrap_or(if self.openings.is_empty() { 2 } else { 0 })
    }

    fn openings(&self) -> Result<Openings, Failure> {
        let openings = Openings::new(self.variant.0, self.variant.1, self.random_plies());
        Ok(match rules::read("--openings", &self.openings, rules::book)? {
            Some(book) => openings.with_book(&book)?,
            None => openings,
        })
    }
}

fn describe(record: &Record) -> String {
    let [round, white, black] =
        ["Round", "White", "Black"].map(|tag| names::excerpt(record.tag(tag).unwrap_or_default()));
    format!("game {round}, {white} vs {black}: {}", record.ending.as_deref().unwrap_or_default())
}
