//! `tabiya match`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use shakmaty::CastlingMode;
use tabiya_engine::Limits;
use tabiya_files::rule_file::name_or_file;
use tabiya_files::{Content, LoadedRules, Policy, Progress};
use tabiya_referee::{Contest, Entrant, Files, NewStart, Openings, Scoreboard, Scoresheet};
use tabiya_rules::notation::names;

use crate::args::{LimitArgs, usage};
use crate::cutechess::{CutechessArgs, with_configurations};
use crate::entrant::{entrant, judge};
use crate::match_rules::{self, EndingArgs, ScheduleArgs};
use crate::output::{Plain, claim};
use crate::results::print_result;
use crate::run::{RunArgs, advised, declare_files, limit_settings, rules_setting};
use crate::words::Words;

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
                   king-last, forward or fixed:ARMY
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
pub struct MatchArgs {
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

fn variant_or_960(text: &str) -> Result<(LoadedRules, CastlingMode)> {
    name_or_file(text).map(|game| (game, CastlingMode::Standard)).or_else(|cause| {
        Ok(names::parse_rules(text).map(|(rules, mode)| (rules.into(), mode)).or(Err(cause))?)
    })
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
    pub fn run(&self, policy: &mut Policy) -> Result<()> {
        let (book, new_start) =
            Words::read("--openings", &self.openings, match_rules::book)?.unzip();
        let contest = self.contest(new_start.flatten(), policy)?;
        let mut openings = Openings::new(self.variant.0.rules, self.variant.1, self.random_plies());
        if let Some(book) = book {
            openings = openings.with_book(&book)?;
        }
        if contest.judge.is_some() && !openings.have_drops() {
            return Err(usage("--judge measures drops, and these games have none"));
        }

        let (scoreboard, bar) = (Arc::new(Scoreboard::default()), Progress::new("", 0));
        #[cfg(feature = "server")]
        let _live_view = self.output.live_view(&scoreboard, self.variant.0.rules, &bar)?;
        let ending = contest.play(openings, &scoreboard, |progress, game| {
            self.output.show(&bar, progress, game);
        });
        drop(bar);
        let tally = scoreboard.progress().tally.clone();
        let (format, event) = (self.output.format, self.output.event.as_deref());
        let printed = if tally.games() == 0 { Ok(()) } else { print_result(&tally, format, event) };
        ending.map_err(advised(contest.files.pgn.is_some())).and(printed)
    }

    fn contest(&self, new_start: Option<NewStart>, policy: &mut Policy) -> Result<Contest> {
        let (count, endings) = (self.engines.0.len(), &self.endings);
        let sprt = Words::read("--sprt", &self.sprt, match_rules::sprt)?;
        let (schedule, mut unusual) = self.schedule.schedule(count, new_start, sprt.is_some())?;
        let is_match = self.schedule.is_match(count, sprt.is_some());
        if sprt.is_some() && !is_match {
            return Err(match_rules::no_sprt());
        }
        let entrants = self.engines.0.iter().map(|own| self.entrant(own));
        let (entrants, keys): (_, Vec<_>) = entrants.collect::<Result<_>>()?;

        let (variant, castling) = (rules_setting(&self.variant.0.rules), self.variant.1);
        let (plies, most) = (self.random_plies(), endings.maxmoves);
        let mut settings =
            vec![vec![format!("{variant} {} {plies} {most}", castling.is_chess960())]];
        settings.extend(keys);
        settings.extend(
            [&endings.judge, &self.openings, &endings.draw, &endings.resign].map(Vec::clone),
        );
        unusual.extend(endings.table_setting());
        settings.extend((!unusual.is_empty()).then_some(unusual));
        policy.reads_rules([&self.variant.0]);
        declare_files(&settings.concat(), policy)?;
        let files = self.output.files(policy)?;
        Ok(Contest {
            entrants,
            is_match,
            spares_armies: self.random_plies.is_none(),
            judge: Words::read("--judge", &endings.judge, judge)?,
            adjudication: endings.adjudication()?,
            sprt,
            pause: Duration::from_millis(self.wait.into()),
            run: self.run.start(schedule.total(), &settings, "--pgnout", files.pgn.is_some())?,
            schedule,
            files,
        })
    }

    /// The entrant, and for the checksum all that describes it.
    fn entrant(&self, own: &[String]) -> Result<(Entrant, Vec<String>)> {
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

#[derive(Args, Debug)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// Add each game to this file as it ends; `min` leaves out the scores and times
    #[arg(long, value_names = ["FILE", "min"], num_args = 1..=3, action = ArgAction::Set)]
    pgnout: Vec<PathBuf>,
    /// Add each game's last position to this file
    #[arg(long, value_name = "FILE")]
    epdout: Option<PathBuf>,
    /// The games' Event tag
    #[arg(long, value_name = "TEXT")]
    event: Option<String>,
    /// The games' Site tag
    #[arg(long, value_name = "TEXT")]
    site: Option<String>,
    /// How the result is printed
    #[arg(long, value_enum, default_value = "text")]
    format: Plain,
    /// Show the standings on stderr after every N games
    #[arg(long, value_name = "N")]
    ratinginterval: Option<u64>,
    /// Show the games and standings in a browser, at this port of 127.0.0.1 [default: 7865]
    #[cfg(feature = "server")]
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "7865")]
    live: Option<u16>,
}

impl OutputArgs {
    fn files(&self, policy: &mut Policy) -> Result<Files> {
        let styles = self.pgnout.get(1..).unwrap_or_default();
        // cutechess-cli's `fi` keeps only finished games, and no others are written.
        if let Some(other) = styles.iter().find(|it| !matches!(it.to_str(), Some("min" | "fi"))) {
            return Err(usage(format!("--pgnout takes one file, and not {} too", other.display())));
        }
        let or_unknown = |tag: &Option<String>| tag.clone().unwrap_or_else(|| "?".to_owned());
        Ok(Files {
            pgn: claim(policy, "--pgnout", self.pgnout.first(), Content::Games)?,
            has_comments: !styles.contains(&"min".into()),
            event: or_unknown(&self.event),
            site: or_unknown(&self.site),
            epd: claim(policy, "--epdout", self.epdout.as_ref(), Content::Positions)?,
        })
    }

    /// `game` is the one that has just finished.
    fn show(&self, bar: &Progress, progress: &tabiya_referee::Progress, game: Option<&Scoresheet>) {
        let tabiya_referee::Progress { tally, planned } = progress;
        if let Some(forfeit) = game.and_then(Scoresheet::forfeit) {
            bar.say(&forfeit);
        }
        if game.is_some() && self.ratinginterval.is_some_and(|it| tally.games().is_multiple_of(it))
        {
            let [(_, standings), _] = tally.standings().tables();
            bar.say(&standings.to_string());
        }
        let headline = tally.summary().map(|summary| summary.headline());
        bar.show(tally.games(), *planned, headline.unwrap_or_default());
    }

    #[cfg(feature = "server")]
    fn live_view(
        &self,
        scoreboard: &Arc<Scoreboard>,
        variant: tabiya_rules::RuleSet,
        bar: &Progress,
    ) -> Result<Option<tabiya_server::LiveView>> {
        let Some(port) = self.live else { return Ok(None) };
        let title = self.event.clone().unwrap_or_else(|| format!("Tabiya: {variant}"));
        let server = tabiya_server::Server::bind(port).map_err(|error| {
            anyhow::anyhow!(
                "cannot listen on port {port}: {error}; `--live 0` takes any that is free"
            )
        })?;
        bar.say(&format!("Watch at {}", server.address));
        Ok(Some(server.serve_live(title, Arc::clone(scoreboard))?))
    }
}
