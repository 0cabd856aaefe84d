//! How a contest stands, for any thread to read while it runs.
//!
//! Readers take a copy and let go, so however slow they are, they hold up no game.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use shakmaty::{ByColor, KnownOutcome};
use tabiya_rules::Game;

use super::host::Evaluation;
use super::player::Choice;
use super::referee::Turn;
use super::scoresheet::Scoresheet;
use super::stats::Tally;

/// The games that are over, and how many there are to be.
#[derive(Clone, Default)]
pub struct Progress {
    /// Those of a resumed run included.
    pub tally: Tally,
    /// The games of this shard, unless an SPRT or its repeats end it sooner.
    pub planned: u64,
}

/// The game that a referee is playing, or played last.
#[derive(Clone)]
pub struct LiveGame {
    /// From 1.
    pub number: u64,
    /// The players.
    pub names: ByColor<String>,
    /// As far as it has come.
    pub game: Game,
    /// As the mover's turn began.
    pub times_left: ByColor<Option<Duration>>,
    /// Since when the mover's clock has run, if it runs.
    pub running_since: Option<Instant>,
    /// Each side's last score, from its own side, and the depth.
    pub scores: ByColor<Option<(Evaluation, u32)>>,
    /// The result and the reason, once it is over.
    pub ending: Option<(Option<KnownOutcome>, String)>,
}

/// What a contest shows of itself.
#[derive(Default)]
pub struct Scoreboard {
    progress: Mutex<Progress>,
    /// By referee.
    games: Mutex<BTreeMap<usize, LiveGame>>,
}

impl Scoreboard {
    /// No game is counted while the guard is held.
    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.progress)
    }

    /// Each referee's game.
    pub fn games(&self) -> Vec<LiveGame> {
        lock(&self.games).values().cloned().collect()
    }

    pub(super) fn show_turn(&self, referee: usize, number: u64, names: ByColor<&str>, turn: Turn) {
        let (game, last_choice, allowance) = turn;
        let mut games = lock(&self.games);
        let earlier = games.get(&referee).filter(|shown| shown.number == number);
        let mut scores = earlier.map(|shown| shown.scores).unwrap_or_default();
        if let Some(Choice::Searched(_, answer)) = last_choice {
            scores[!allowance.mover] = answer.evaluation.map(|it| (it, answer.depth));
        }
        let game = LiveGame {
            number,
            names: names.map(str::to_owned),
            game: game.clone(),
            times_left: allowance.clocks.map(|clock| Some(clock?.remaining)),
            running_since: allowance.running_clock().map(|_| Instant::now()),
            scores,
            ending: None,
        };
        games.insert(referee, game);
    }

    pub(super) fn show_ending(&self, referee: usize, number: u64, sheet: &Scoresheet) {
        if let Some(shown) = lock(&self.games).get_mut(&referee).filter(|it| it.number == number) {
            shown.ending = Some((sheet.record.result, sheet.reason().to_owned()));
            shown.running_since = None;
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
