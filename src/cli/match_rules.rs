//! The flags of `match` that say who plays whom, from which starts, and when games and runs end.

use std::env;
use std::ops::Bound::Excluded;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum, value_parser};
use tabiya_referee::stats::{MOST_PLAYERS, Sprt};
use tabiya_referee::{
    Adjudication, BookSpec, DrawRule, Format, NewStart, ResignRule, Schedule, TablebaseRule,
    gauntlet, round_robin,
};

use crate::args::usage;
use crate::run::LARGEST_RUN;
use crate::words::Words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum System {
    /// Everyone against everyone
    #[value(alias = "pyramid", alias = "roundrobin")]
    RoundRobin,
    /// The first engine, or the first --seeds, against each of the others
    Gauntlet,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Schedule")]
pub struct ScheduleArgs {
    /// Who plays whom [default: round-robin, with more than two engines]
    #[arg(long, value_enum, value_name = "SYSTEM")]
    tournament: Option<System>,
    /// How many engines run the gauntlet
    #[arg(long, value_name = "N", default_value_t = 1)]
    seeds: usize,
    /// Games of each pairing in a round [default: 2; 1 with --rounds; else 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=LARGEST_RUN))]
    games: Option<u64>,
    /// Rounds to play [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=LARGEST_RUN))]
    rounds: Option<u64>,
    /// Games that a pairing plays from each start
    #[arg(long, value_name = "N", num_args = 0..=1, default_value_t = 2, default_missing_value = "2")]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    repeat: u64,
    /// The same engine of a pairing has White in every game
    #[arg(long)]
    noswap: bool,
    /// The other engine of each pairing has White first
    #[arg(long)]
    reverse: bool,
}

impl ScheduleArgs {
    /// Whether the result is a match's and not a table. An SPRT asks for a match's.
    pub fn is_match(&self, entrants: usize, has_sprt: bool) -> bool {
        entrants == 2 && !self.noswap && !self.reverse && (has_sprt || self.tournament.is_none())
    }

    /// The schedule, and for the checksum whatever in it is not as usual.
    pub fn schedule(
        &self,
        entrants: usize,
        policy: Option<NewStart>,
        has_sprt: bool,
    ) -> Result<(Schedule, Vec<String>)> {
        if !(2..=MOST_PLAYERS).contains(&entrants) {
            return Err(usage(format!("give --engine twice, or up to {MOST_PLAYERS} times")));
        }
        let seeds = (self.tournament == Some(System::Gauntlet) && entrants > 2)
            .then(|| self.seeds.clamp(1, entrants - 1));
        let mut pairings = seeds.map_or_else(|| round_robin(entrants), |it| gauntlet(entrants, it));
        if self.reverse {
            pairings = pairings.into_iter().map(|[white, black]| [black, white]).collect();
        }
        let usual_games = match self.rounds {
            Some(_) => 1,
            None if has_sprt => 100_000,
            None => 2,
        };
        let schedule = Schedule {
            pairings,
            games: self.games.unwrap_or(usual_games),
            rounds: self.rounds.unwrap_or(1),
            new_start: policy.unwrap_or(NewStart::After(self.repeat)),
            swaps_colours: !self.noswap,
        };
        if schedule.total() > LARGEST_RUN {
            return Err(usage(format!("a run has {LARGEST_RUN} games at most")));
        }
        let unusual = [
            seeds.map(|seeds| format!("gauntlet={seeds}")),
            policy.map(|_| format!("games={}", schedule.games)),
            (self.repeat != 2).then(|| format!("repeat={}", self.repeat)),
            self.noswap.then(|| "noswap".to_owned()),
            self.reverse.then(|| "reverse".to_owned()),
        ];
        Ok((schedule, unusual.into_iter().flatten().collect()))
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Adjudication")]
pub struct EndingArgs {
    /// Stop after the last drop, and let this engine score the setup: cmd=COMMAND nodes=N ...
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., conflicts_with_all = ["draw", "resign", "maxmoves", "tb"])]
    pub judge: Vec<String>,
    /// Adjudicate draws: movenumber=N movecount=N score=CP
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    pub draw: Vec<String>,
    /// Adjudicate losses: movecount=N score=CP [twosided=true]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    pub resign: Vec<String>,
    /// Adjudicate a draw after so many moves of play; 0 never does
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub maxmoves: u32,
    /// Adjudicate by the Syzygy tables in these folders
    #[arg(long, value_name = "FOLDERS")]
    tb: Option<String>,
    /// Use the tables only with so many men or fewer
    #[arg(long, value_name = "N")]
    tbpieces: Option<usize>,
    /// Count a win by the tables even if the fifty-move rule would come first
    #[arg(long)]
    tbignore50: bool,
}

impl EndingArgs {
    pub fn adjudication(&self) -> Result<Adjudication> {
        let open =
            |folders: &str| TablebaseRule::open(folders.split(';').flat_map(env::split_paths));
        let mut tablebases = self.tb.as_deref().map(open).transpose()?;
        if let Some(rule) = &mut tablebases {
            rule.most_men = self.tbpieces.unwrap_or(rule.most_men);
            rule.ignores_fifty_moves = self.tbignore50;
        }
        Ok(Adjudication {
            // As in cutechess-cli, these zeros switch a rule off.
            draw: Words::read("--draw", &self.draw, draw)?
                .filter(|it| (it.after_move, it.moves) != (0, 0)),
            resign: Words::read("--resign", &self.resign, resign)?.filter(|it| it.moves > 0),
            max_moves: Some(self.maxmoves).filter(|&moves| moves > 0),
            tablebases,
        })
    }

    /// For the checksum. The tables may lie elsewhere on each machine.
    pub fn table_setting(&self) -> Option<String> {
        self.tb.as_ref().map(|_| format!("tb={} {}", self.tbpieces.unwrap_or(0), self.tbignore50))
    }
}

/// The book, and when it moves on if not after `--repeat` games.
pub fn book(words: &mut Words) -> Result<(BookSpec, Option<NewStart>)> {
    let path = PathBuf::from(words.text("file").ok_or_else(|| words.missing("file"))?);
    let format = words.value("format", "epd or pgn", Format::named)?;
    let is_shuffled = words.choice("order", &[("random", true), ("sequential", false)])?;
    let policies = [
        ("default", None),
        ("encounter", Some(NewStart::EachEncounter)),
        ("round", Some(NewStart::EachRound)),
    ];
    let policy = words.choice("policy", &policies)?.flatten();
    let book = BookSpec {
        format: format.or(Format::of(&path)).unwrap_or(Format::Pgn),
        path,
        is_shuffled: is_shuffled.unwrap_or(false),
        skipped: words.count::<u64>("start")?.map_or(0, |start| start - 1),
        most_plies: words.count("plies")?.unwrap_or(usize::MAX),
    };
    Ok((book, policy))
}

fn draw(words: &mut Words) -> Result<DrawRule> {
    let after_move = words.number("movenumber", "a whole number", ..)?.unwrap_or(0);
    let (moves, score) = streak(words)?;
    Ok(DrawRule { after_move, moves, score })
}

fn resign(words: &mut Words) -> Result<ResignRule> {
    let (moves, score) = streak(words)?;
    Ok(ResignRule { moves, score, is_two_sided: words.switch("twosided")? })
}

fn streak(words: &mut Words) -> Result<(u32, i32)> {
    let moves = words
        .number("movecount", "a whole number", ..)?
        .ok_or_else(|| words.missing("movecount"))?;
    let score = words.number("score", "centipawns, from 0", 0..)?;
    Ok((moves, score.ok_or_else(|| words.missing("score"))?))
}

pub fn sprt(words: &mut Words) -> Result<Sprt> {
    let mut elo = |key| {
        words.number(key, "from -1000 to 1000", -1000.0..=1000.0)?.ok_or_else(|| words.missing(key))
    };
    let (elo0, elo1) = (elo("elo0")?, elo("elo1")?);
    if elo0 >= elo1 {
        return Err(words.error("elo0 must be less than elo1"));
    }
    words.choice("model", &[("logistic", ())])?;
    let mut chance = |key| {
        let chance = words.number(key, "between 0 and 0.5", (Excluded(0.0), Excluded(0.5)));
        chance.map(|given| given.unwrap_or(0.05))
    };
    Ok(Sprt { elo0, elo1, alpha: chance("alpha")?, beta: chance("beta")? })
}

pub fn no_sprt() -> anyhow::Error {
    usage("--sprt needs a match of two engines, without --noswap or --reverse")
}
