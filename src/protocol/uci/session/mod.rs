//! The game and settings of one client, and what each command does to them.

mod place;

use std::fmt::Display;

use tabiya_engine::eval::kernels::Kernel;
use tabiya_engine::{Control, Limits, Report, bench};
use tabiya_rules::notation;
use tabiya_rules::notation::names::{self, quoted};
use tabiya_rules::{Game, Position, Variant, perft};

use super::command::go::Go;
use super::command::place::Refusal;
use super::command::{Command, HELP};
use super::info::Dialect;
use super::job::{Answer, Job, Ticket};
use crate::options::{self, CLEAR_HASH, Settings};
use crate::output::send;
use crate::search_thread::SharedEngine;

const NO_MOVE: &str = "bestmove (none)";
const STALE: &str = "the last position was refused";

#[derive(Clone)]
pub(super) struct Session {
    engine: SharedEngine,
    settings: Settings,
    game: Game,
    /// The last `position` was refused, so the client believes in another game than ours.
    is_stale: bool,
    /// A `place` command has worked on this game, so the client is one that knows all its rules.
    uses_place: bool,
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
            uses_place: false,
            is_debugging: false,
        }
    }

    /// Does a command, or returns it as a job if it takes time.
    pub(super) fn obey(&mut self, command: Command) -> Option<Job> {
        match command {
            Command::Uci => send(format_args!(
                "id name Tabiya {}\nid author the Tabiya developers\n{}uciok",
                env!("CARGO_PKG_VERSION"),
                options::uci_announcement(&self.settings)
            )),
            Command::Debug(is_on) => self.is_debugging = is_on,
            Command::IsReady => send("readyok"),
            Command::SetOption { name, value } => {
                self.set_option(&name, &value).unwrap_or_else(complain);
            }
            Command::NewGame => self.engine.lock().new_game(),
            Command::Position(parsed) => self.set_position(&parsed).unwrap_or_else(complain),
            Command::Perft(..) | Command::Eval if self.is_stale => {
                complain(format_args!("{STALE}: send another"));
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

    /// Answers without the engine, which a search with no limit holds.
    pub(super) fn answer_during_search(&mut self, command: Command) {
        const BUSY: &str = "a search with no limit is running: send stop first";
        self.obey(match command {
            _ if command.only_looks() => command,
            Command::Place(_) => Command::Place(Err(Refusal::new("busy", BUSY))),
            _ => command.refused(BUSY.to_owned()),
        });
    }

    /// Changes the game as a waiting command will. Any refusal is told when its turn comes.
    pub(super) fn foresee(&mut self, command: &Command) {
        let _ = match command {
            Command::Position(parsed) => self.set_position(parsed),
            Command::SetOption { name, value } => {
                self.with_option(name, value).map(|it| *self = it)
            }
            _ => Ok(()),
        };
    }

    pub(super) fn conclude(&mut self, answer: Answer) {
        if let Some(game) = answer.game {
            self.game = game;
        }
        send(answer.last_line);
    }

    fn set_position(
        &mut self,
        parsed: &Result<(Option<String>, String), String>,
    ) -> Result<(), String> {
        (self.is_stale, self.uses_place) = (true, false);
        let (fen, moves) = parsed.as_ref()?;
        (self.game, self.is_stale) = (self.replay(fen.as_deref(), moves)?, false);
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        let changed = self.with_option(name, value)?;
        let mut engine = changed.engine.lock();
        engine.configure(changed.settings.engine.clone()).map_err(|error| error.to_string())?;
        for warning in engine.warnings() {
            send(format_args!("info string warning: {warning}"));
        }
        if name.eq_ignore_ascii_case(CLEAR_HASH)
            || changed.settings.variant != self.settings.variant
        {
            engine.new_game();
        }
        drop(engine);
        *self = changed;
        Ok(())
    }

    /// The session with one option changed, of which the engine has yet to be told.
    fn with_option(&self, name: &str, value: &str) -> Result<Self, String> {
        let mut changed = Self { settings: self.settings.with_uci(name, value)?, ..self.clone() };
        let Settings { variant, castling_after_drops, .. } = changed.settings;
        if variant != self.settings.variant {
            changed.start_afresh();
        } else if castling_after_drops != self.settings.castling_after_drops {
            let castled = "Castling After Drops must stay on: a side has castled in this game";
            changed
                .game
                .set_castling_after_drops(castling_after_drops != Some(false))
                .or(Err(castled))?;
        }
        Ok(changed)
    }

    fn start_afresh(&mut self) {
        self.game = self.game_from(Position::start(self.settings.variant));
        self.is_stale = false;
    }

    fn game_from(&self, mut start: Position) -> Game {
        if let Position::Drops(setup) = &mut start {
            setup.set_earns_castling(self.settings.castling_after_drops != Some(false));
        }
        Game::from_position(self.settings.variant, start)
    }

    fn replay(&self, fen: Option<&str>, moves: &str) -> Result<Game, String> {
        let Settings { variant, castling, .. } = self.settings;
        let start = fen.map(|fen| notation::parse_fen(variant, fen, castling)).transpose();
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

    /// Cute Chess loses the castling rights that the last drop of `placement` grants, and then
    /// forfeits the side that castles. So they count only for a client that has shown it has them.
    fn game_to_search(&self, limits: &Limits) -> Game {
        let mut game = self.game.clone();
        let has_shown = self.settings.castling_after_drops.is_some()
            || self.uses_place
            || limits.search_moves.iter().any(|mv| mv.is_castle());
        if game.rules() == Variant::Placement && !has_shown {
            // It leaves the rights that a FEN gave, and those of a game in which a side has castled.
            let _ = game.set_castling_after_drops(false);
        }
        game
    }

    fn search(&self, ticket: Ticket, limits: Limits) -> Job {
        if self.is_stale {
            return refuse_search(ticket, format_args!("{STALE}, so there is none to search"));
        }
        let (engine, game, dialect) =
            (self.engine.clone(), self.game_to_search(&limits), Dialect::of(&self.settings));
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
        let (position, dialect) = (self.game.position().clone(), Dialect::of(&self.settings));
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
