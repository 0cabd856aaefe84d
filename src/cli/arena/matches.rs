//! `tabiya match`.

use std::sync::Arc;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use shakmaty::CastlingMode;
use tabiya_engine::Limits;
use tabiya_files::LoadedRules;
use tabiya_files::{Output, Policy};
use tabiya_referee::Error;
use tabiya_referee::book::Openings;
use tabiya_referee::contest::Contest;
use tabiya_referee::player::Entrant;
use tabiya_referee::schedule::NewStart;
use tabiya_referee::scoreboard::Scoreboard;
use tabiya_rules::notation::names;

use super::cutechess::{CutechessArgs, with_configurations};
use super::endings::EndingArgs;
use super::entrant::{entrant, judge};
use super::output::OutputArgs;
use super::report::Meter;
use super::rules;
use super::run::{RunArgs, claim_logs, limit_settings, rules_setting, spare_files};
use super::schedule::ScheduleArgs;
use super::words::{Words, usage};
use crate::Fallible;
use crate::args::{self, LimitArgs};

const KEYS_AND_EXAMPLES: &str = "\
Keys of --engine and --each:
  cmd=COMMAND      A program; `self` is this one. With arg=, dir=, stderr=, initstr=
  proto=xboard     It speaks XBoard's protocol, and not UCI
  searchmoves      It is told the legal drops, since its own rules are looser
  name=NAME        Its name in the results
  option.NAME=V    One of its options
  tc=10+0.1        One clock for both phases: [MOVES/][MINUTES:]SECONDS[+INCREMENT]
  st= nodes= depth=                  Seconds, nodes or plies for each search
  drop.st= drop.nodes= drop.depth=   Separate limits for the drops, off the clock
  placer=WHO       Who makes its drops: a command, self, random, mirror, king-first,
                   king-last, forward or fixed:FILE
  placer.KEY=V     A key for the placer's program, as in placer.option.Variety=20
  timemargin=MS  timeout=SECONDS  restart=on  ponder  whitepov

The flags of cutechess-cli are taken too, with one dash or two.

Examples:
  tabiya match --variant equinox --engine cmd=self --engine cmd=stockfish placer=random \\
      --each tc=10+0.1 --games 100 --pgnout games.pgn
  tabiya match --variant equinox --engine cmd=self --engine placer=mirror \\
      --each drop.st=0.05 --judge cmd=stockfish nodes=100000 --games 100
  tabiya match --variant placement --engine cmd=self --engine cmd=fairy-stockfish \\
      --engine cmd=stockfish placer=random --each tc=10+0.1 --games 20 --live";

/// Referee a match or a tournament, in pairs of games with the colours swapped
#[derive(Args, Debug)]
#[command(after_help = KEYS_AND_EXAMPLES, args_override_self = true)]
pub(crate) struct MatchArgs {
    /// randomopening, equinox, equinox-g1, placement, chess, chess960 or a rule file
    #[arg(long, value_name = "NAME", default_value = "chess", value_parser = variant_or_960)]
    variant: (LoadedRules, CastlingMode),
    #[command(flatten)]
    engines: Engines,
    /// Keys for every engine, where it has none of its own
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    #[command(flatten)]
    limits: LimitArgs,
    /// A book: file=FILE [format=epd|pgn] [order=sequential|random] [plies=N] [start=N]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    openings: Vec<String>,
    /// Random drops or moves that start each pair [default: 2, or 0 after a book]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=200))]
    random_plies: Option<u32>,
    /// Stop a match once a sequential test decides, in logistic Elo: elo0=ELO elo1=ELO [alpha=0.05] [beta=0.05]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., conflicts_with = "shard")]
    sprt: Vec<String>,
    /// Milliseconds to wait after each game
    #[arg(long, value_name = "MS", default_value_t = 0)]
    wait: u32,
    #[command(flatten)]
    schedule: ScheduleArgs,
    #[command(flatten)]
    endings: EndingArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    cutechess: CutechessArgs,
}

fn variant_or_960(text: &str) -> Fallible<(LoadedRules, CastlingMode)> {
    match args::variant(text) {
        Ok(rules) => Ok((rules, CastlingMode::Standard)),
        Err(cause) => {
            Ok(names::parse_rules(text).map(|(it, mode)| (it.into(), mode)).or(Err(cause))?)
        }
    }
}

/// The words of each `--engine`, which clap's derive would run together.
#[derive(Debug)]
struct Engines(Vec<Vec<String>>);

impl Args for Engines {
    fn augment_args(command: Command) -> Command {
        let engine = Arg::new("engine").long("engine").value_name("KEY=VALUE").num_args(1..);
        command.arg(
            engine
                .action(ArgAction::Append)
                .required(true)
                .help("An engine; give two, or more for a tournament"),
        )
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
    pub(crate) fn run(&self, policy: &mut Policy) -> Fallible {
        let (book, new_start) = rules::read("--openings", &self.openings, rules::book)?.unzip();
        let contest = self.contest(new_start.flatten(), policy)?;
        let mut openings = Openings::new(self.variant.0.rules, self.variant.1, self.random_plies());
        if let Some(book) = book {
            openings = openings.with_book(&book)?;
        }
        if contest.judge.is_some() && !openings.have_drops() {
            return Err(usage("--judge measures drops, and these games have none").into());
        }

        let (scoreboard, mut meter) = (Arc::new(Scoreboard::default()), Meter::new());
        #[cfg(feature = "server")]
        let _live_view = self.output.live_view(&scoreboard, self.variant.0.rules, &meter)?;
        let ending = contest.play(openings, &scoreboard, |progress, game| {
            self.output.show(&mut meter, progress, game);
        });
        drop(meter);
        let tally = scoreboard.progress().tally.clone();
        let printed = self.output.print(&tally);
        match ending {
            Ok(()) => printed,
            Err(Error::Interrupted) if contest.files.pgn.is_some() => {
                Err("interrupted: the same command with --resume plays the rest".into())
            }
            Err(error) => Err(error.into()),
        }
    }

    fn contest(&self, new_start: Option<NewStart>, policy: &mut Policy) -> Fallible<Contest> {
        let (count, endings) = (self.engines.0.len(), &self.endings);
        let sprt = rules::read("--sprt", &self.sprt, rules::sprt)?;
        let (schedule, mut unusual) = self.schedule.schedule(count, new_start, sprt.is_some())?;
        let is_match = self.schedule.is_match(count, sprt.is_some());
        if sprt.is_some() && !is_match {
            return Err(rules::no_sprt().into());
        }
        let entrants = self.engines.0.iter().map(|own| self.entrant(own));
        let (entrants, keys): (_, Vec<_>) = entrants.collect::<Fallible<_>>()?;

        let (variant, castling) = (rules_setting(&self.variant.0.rules), self.variant.1);
        let (plies, most) = (self.random_plies(), endings.maxmoves);
        let game = [format!("{variant} {} {plies} {most}", castling.is_chess960())];
        let mut settings: Vec<&[String]> = vec![&game];
        settings.extend(keys.iter().map(Vec::as_slice));
        settings.extend([&endings.judge[..], &self.openings, &endings.draw, &endings.resign]);
        unusual.extend(endings.table_setting());
        settings.extend((!unusual.is_empty()).then_some(&unusual[..]));
        policy.reads_rules([&self.variant.0]);
        spare_files(&settings.concat(), policy);
        let files = self.output.files(policy)?;
        claim_logs(&settings.concat(), policy)?;
        Ok(Contest {
            entrants,
            is_match,
            spares_armies: self.random_plies.is_none(),
            judge: rules::read("--judge", &endings.judge, judge)?,
            adjudication: endings.adjudication()?,
            sprt,
            pause: Duration::from_millis(self.wait.into()),
            run: self.run.start(
                schedule.total(),
                &settings,
                ("--pgnout", files.pgn.as_ref().map(Output::path)),
            )?,
            schedule,
            files,
        })
    }

    /// The entrant, and for the checksum all that describes it.
    fn entrant(&self, own: &[String]) -> Fallible<(Entrant, Vec<String>)> {
        let CutechessArgs { each_last, debug, .. } = &self.cutechess;
        let words = with_configurations(&[&self.each, own, each_last].concat())?;
        let limits = self.limits.or(Limits::default());
        let plays_on = self.endings.judge.is_empty();
        let mut entrant = entrant(Words::new("--engine", &words), &limits, plays_on)?;
        entrant.set_rule_file(&self.variant.0);
        if let (Some(engine), Some(extent)) = (&mut entrant.engine, debug) {
            engine.is_traced = true;
            engine.debugs |= extent == "all";
        }
        Ok((entrant, [limit_settings(&limits), words].concat()))
    }

    fn random_plies(&self) -> u32 {
        self.random_plies.unwrap_or(if self.openings.is_empty() { 2 } else { 0 })
    }
}
