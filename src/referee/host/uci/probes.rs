//! What a match never asks of a UCI program, and a check of it does.

use std::time::{Duration, Instant};

use tabiya_rules::Game;

use super::UciSession;
use super::view::{Fluency, View};
use crate::host::Fault;

/// A program that has no `go perft` may take it for a search, or pass it over.
const PERFT_PATIENCE: Duration = Duration::from_secs(10);
const INFINITE_SEARCH: Duration = Duration::from_millis(300);

/// The answer to `go perft`.
#[derive(Default)]
pub(crate) struct Perft {
    /// Those that it lists. It need not list any.
    pub moves: Vec<String>,
    pub total: u64,
}

impl UciSession {
    /// The `position` command of a game, under rules that the program has now been told.
    fn show(&mut self, game: &Game) -> Result<View, Fault> {
        let view = View::of(game, self.fluency);
        if self.adopt_rules(&view) {
            self.uci.new_game()?;
        }
        Ok(view)
    }

    /// `None` if the program has no such command, after which it may be searching.
    pub fn perft(&mut self, game: &Game, depth: u32) -> Result<Option<Perft>, Fault> {
        let position = self.show(game)?.position;
        self.uci.send(format!("{position}\ngo perft {depth}"));
        let (mut moves, mut total) = (Vec::new(), None);
        self.uci.process.read_until(Instant::now() + PERFT_PATIENCE, |line| {
            match line.split_once(':').map(|(name, count)| (name.trim(), count.trim().parse())) {
                Some(("Nodes searched", Ok(count))) => total = Some(count),
                Some((name, Ok(_))) if !name.contains(' ') => moves.push(name.to_owned()),
                _ => {}
            }
            total.is_some() || line.starts_with("bestmove") || line.contains(" pv ")
        })?;
        Ok(total.map(|total| Perft { moves, total }))
    }

    /// Starts a search without limits, and stops it. It gives the move that the program names.
    pub(crate) fn interrupt(&mut self, game: &Game) -> Result<String, Fault> {
        let view = self.show(game)?;
        self.uci.send(view.search(" infinite"));
        let (process, mut has_moved) = (&self.uci.process, false);
        let patience = process.program.time_margin.unwrap_or(Duration::from_secs(1));
        let mut await_line = |wanted: &str, time| {
            let came = process.read_until(Instant::now() + time, |line| {
                has_moved |= line.starts_with("bestmove");
                line == wanted
            });
            came.map(|at| at.is_some())
        };
        await_line("readyok", INFINITE_SEARCH)?;
        self.uci.send("isready");
        let is_listening = await_line("readyok", patience)?;
        let unfit = |cause: &str| Err(Fault::Unfit(cause.to_owned()));
        if has_moved {
            return unfit("sends `bestmove` during `go infinite`: hold it back until `stop`");
        } else if !is_listening {
            return unfit("does not answer `isready` during a search: keep reading the input");
        }
        match self.uci.search("stop".to_owned(), Some(patience), |_| {}) {
            Err(Fault::Overstep) => unfit("does not answer `stop`: send `bestmove` at once"),
            answer => Ok(answer?.best),
        }
    }

    /// Whether it makes drops by its own knowledge of the rules.
    pub(crate) fn knows_the_rules(&self) -> bool {
        self.fluency == Fluency::Native
    }
}
