//! The game and settings of one client, and what each command does to them.

use std::fmt::Display;

use super::command::{Command, HELP};
use super::go::Go;
use super::job::{Answer, Job, Ticket};
use super::options::{self, CLEAR_HASH, Settings};
use crate::engine::{Control, Limits, Report, bench};
use crate::eval::kernels::Kernel;
use crate::notation;
use crate::notation::names::{self, quoted};
use crate::protocol::output::send;
use crate::protocol::search_thread::SharedEngine;
use crate::rules::{Game, Position, perft};

const NO_MOVE: &str = "bestmove (none)";

pub(super) struct Session {
    pub engine: SharedEngine,
    pub settings: Settings,
    pub game: Game,
    /// The last `position` was refused, so the client believes in another game than ours.
    pub is_stale: bool,
    is_debugging: bool,
}

fn complain(cause: impl Display) {
    send(format_args!("info string error: {cause}"));
}

impl Session {
    pub(super) fn new() -> Self {
        let settings = Settings::default();
        Self {
            engine: SharedEngine::default(),
            game: Game::new(settings.variant),
            settings,
            is_stale: false,
            is_debugging: false,
        }
    }

    /// Does a command, or returns it as a job if it takes time.
    pub(super) fn obey(&mut self, command: Command) -> Option<Job> {
        match command {
            Command::Uci => send(format_args!(
                "id name Tabiya {}\nid author the Tabiya developers\n{}uciok",
                env!("CARGO_PKG_VERSION"),
                options::announcement()
            )),
            Command::Debug(is_on) => self.is_debugging = is_on,
            Command::IsReady => send("readyok"),
            Command::SetOption { name, value } => {
                self.set_option(&name, &value).unwrap_or_else(complain);
            }
            Command::NewGame => self.engine.lock().new_game(),
            Command::Position(parsed) => {
                let game = parsed.and_then(|(fen, moves)| self.replay(fen.as_deref(), &moves));
                self.is_stale = game.map(|game| self.game = game).map_err(complain).is_err();
            }
            Command::Go(parsed) => return self.go(parsed),
            Command::Perft(depth, ticket) => return Some(self.perft(depth, ticket)),
            Command::Bench(depth, ticket) => {
                let work = move |control: &Control| {
                    bench::run(depth, Kernel::fastest(), control, |line| send(line)).into()
                };
                return Some(Job::new(ticket, work));
            }
            Command::Place(parsed) => return self.place(parsed),
            Command::Show => {
                let position = self.game.position();
                send(format_args!(
                    "{}\nFen: {}",
                    notation::diagram(position),
                    notation::fen(position)
                ));
            }
            Command::Eval => {
                let position = self.game.position();
                let score = self.engine.lock().evaluate(position);
                send(format_args!(
                    "info string static evaluation: {score} for {}",
                    names::side(position.turn())
                ));
            }
            Command::Help => send(HELP),
            Command::Invalid(cause) => complain(cause),
            Command::Stop | Command::PonderHit | Command::Quit => {}
        }
        None
    }

    pub(super) fn conclude(&mut self, answer: Answer) {
        if let Some(game) = answer.game {
            self.game = game;
        }
        send(answer.last_line);
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        let settings = self.settings.with(name, value)?;
        if settings.castling_after_drops != self.settings.castling_after_drops {
            let changed = self.game.set_castling_after_drops(settings.castling_after_drops);
            changed.map_err(
                |_| "Castling After Drops must stay on: a side has castled in this game",
            )?;
        }
        let mut engine = self.engine.lock();
        engine.configure(settings.engine.clone()).map_err(|error| error.to_string())?;
        engine
            .warnings()
            .iter()
            .for_each(|warning| send(format_args!("info string warning: {warning}")));
        if name.eq_ignore_ascii_case(CLEAR_HASH) {
            engine.new_game();
        }
        drop(engine);
        if std::mem::replace(&mut self.settings, settings).variant != self.settings.variant {
            self.start_afresh();
        }
        Ok(())
    }

    /// Puts the variant's start on the board, with nothing remembered.
    pub(super) fn start_afresh(&mut self) {
        self.game = self.game_from(Position::start(self.settings.variant));
        self.is_stale = false;
        self.engine.lock().new_game();
    }

    fn game_from(&self, mut start: Position) -> Game {
        if let Position::Drops(setup) = &mut start {
            setup.set_earns_castling(self.settings.castling_after_drops);
        }
        Game::from_position(self.settings.variant, start)
    }

    fn replay(&self, fen: Option<&str>, moves: &str) -> Result<Game, String> {
        let Settings { variant, dialect, .. } = self.settings;
        let start = fen.map(|fen| notation::parse_fen(variant, fen, dialect.castling)).transpose();
        let mut game = self.game_from(
            start.map_err(|error| error.to_string())?.unwrap_or_else(|| Position::start(variant)),
        );
        for token in moves.split_whitespace() {
            notation::play_token(&mut game, token, notation::parse_uci).map_err(|cause| {
                format!(
                    "move {} {} ({}): {cause}",
                    notation::move_label(game.position()),
                    quoted(token),
                    cause.code()
                )
            })?;
        }
        Ok(game)
    }

    /// Even a `go` that is refused gets its `bestmove`, or the client would wait for ever.
    fn go(&self, parsed: Result<Box<Go>, String>) -> Option<Job> {
        let go = parsed
            .map_err(|cause| send(format_args!("info string error: go: {cause}\n{NO_MOVE}")))
            .ok()?;
        if let Some(cause) = &go.skipped {
            send(format_args!("info string warning: go: {cause}"));
        }
        Some(match go.limits_with_moves(self.game.position()) {
            Ok(limits) => self.search(go.ticket, limits),
            Err((token, cause)) => {
                refuse_search(go.ticket, format_args!("searchmoves {token}: {cause}"))
            }
        })
    }

    pub(super) fn search(&self, ticket: Ticket, limits: Limits) -> Job {
        if self.is_stale {
            return refuse_search(
                ticket,
                "the last position was refused, so there is none to search",
            );
        }
        let (engine, game, dialect) =
            (self.engine.clone(), self.game.clone(), self.settings.dialect);
        if self.is_debugging {
            send(format_args!(
                "info string searching {} with {limits:?}",
                notation::fen(game.position())
            ));
        }
        Job::new(ticket, move |control| {
            let mut last_sent = Report::default();
            let report = engine.lock().search(&game, &limits, control, |report| {
                send(dialect.info(report));
                last_sent.clone_from(report);
            });
            dialect.conclusion(game.position(), &report, &last_sent).into()
        })
    }

    fn perft(&self, depth: u32, ticket: Ticket) -> Job {
        let (position, dialect) = (self.game.position().clone(), self.settings.dialect);
        Job::new(ticket, move |control| {
            let mut total = u64::from(depth == 0);
            for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
                let Some(count) = perft_until_stopped(&position.after(mv), depth - 1, control)
                else {
                    return "info string perft was stopped".to_owned().into();
                };
                send(format_args!("{}: {count}", dialect.moves(&[mv])));
                total += count;
            }
            format!("\nNodes searched: {total}").into()
        })
    }
}

fn refuse_search(ticket: Ticket, cause: impl Display) -> Job {
    complain(cause);
    Job::new(ticket, |_| NO_MOVE.to_owned().into())
}

fn perft_until_stopped(position: &Position, depth: u32, control: &Control) -> Option<u64> {
    const AN_INSTANT: u32 = 2;
    if depth <= AN_INSTANT {
        return Some(perft(position, depth));
    }
    let count = |mv| {
        (!control.is_stopped())
            .then(|| perft_until_stopped(&position.after(mv), depth - 1, control))?
    };
    position.legal_moves().into_iter().map(count).sum()
}
