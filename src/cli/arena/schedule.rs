//! The flags of `match` that say who plays whom, and how often.

use clap::{Args, ValueEnum, value_parser};
use tabiya_referee::schedule::{NewStart, Schedule, gauntlet, round_robin};
use tabiya_referee::stats::MOST_PLAYERS;

use super::run::LARGEST_RUN;
use super::words::usage;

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
pub(super) struct ScheduleArgs {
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
    pub(super) fn is_match(&self, entrants: usize, has_sprt: bool) -> bool {
        entrants == 2 && !self.noswap && !self.reverse && (has_sprt || self.tournament.is_none())
    }

    /// The schedule, and for the checksum whatever in it is not as usual.
    pub(super) fn schedule(
        &self,
        entrants: usize,
        policy: Option<NewStart>,
        has_sprt: bool,
    ) -> Result<(Schedule, Vec<String>), clap::Error> {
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
