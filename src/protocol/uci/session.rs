//! The game and settings of one client, and what each command does to them.

use std::fmt::Display;

use shakmaty::CastlingMode;
use tabiya_engine::eval::kernels::Kernel;
use tabiya_engine::{Control, Limits, Line, Report, bench};
use tabiya_rules::notation::names::{self, quoted};
use tabiya_rules::notation::{self, MoveError};
use tabiya_rules::{Game, Position, Rule, RuleSet, Variant, perft};

use super::command::{Command, HELP, Place, Start};
use super::go::Go;
use super::info;
use crate::engine_thread::{EngineThread, JobControl};
use crate::error::{Error, PlaceError};
use crate::options::{self, CLEAR_HASH, Settings};
use crate::stdio::Output;

const NO_MOVE: &str = "bestmove (none)";
const OK: &str = "placeok";
const STALE: &str = "the last position was refused";

#[derive(Clone)]
pub struct Session {
    pub out: Output,
    pub engine: EngineThread,
    settings: Settings,
    pub game: Game,
    /// The last `position` was refused, so the client believes in another game than ours.
    is_stale: bool,
    /// A `place` command has worked on this game, so the client is one that knows all its rules.
    uses_place: bool,
    is_debugging: bool,
}

/// Work for the search thread.
pub struct Job {
    pub control: JobControl,
    pub work: Work,
}

type Work = Box<dyn FnOnce(&Control, &mut Session) -> String + Send>;

impl Job {
    /// The work gets a copy of the session, whose game it may play on in, and gives the last line.
    fn new(
        control: JobControl,
        work: impl FnOnce(&Control, &mut Session) -> String + Send + 'static,
    ) -> Self {
        Self { control, work: Box::new(work) }
    }
}

impl Session {
    pub fn new(engine: EngineThread, out: Output) -> Self {
        let settings = Settings::default();
        Self {
            out,
            engine,
            game: Game::new(settings.variant),
            settings,
            is_stale: false,
            uses_place: false,
            is_debugging: false,
        }
    }

    /// Does a command, or returns it as a job if it takes time.
    pub fn obey(&mut self, command: Command) -> Option<Job> {
        self.try_obey(command).map_err(|cause| self.send_error(cause)).ok()?
    }

    fn try_obey(&mut self, command: Command) -> Result<Option<Job>, Error> {
        let position = self.game.position();
        match command {
            Command::Uci => self.out.send(format_args!(
                "id name Tabiya {}\nid author the Tabiya developers\n{}uciok",
                env!("CARGO_PKG_VERSION"),
                options::uci_announcement(&self.settings)
            )),
            Command::Debug(is_on) => self.is_debugging = is_on,
            Command::IsReady => self.out.send("readyok"),
            Command::SetOption(name, value) => self.set_option(&name, &value)?,
            Command::NewGame => self.engine.lock().new_game(),
            Command::Position(parsed) => {
                self.is_stale = true;
                self.set_position(&parsed?)?;
            }
            Command::Perft(..) | Command::Eval if self.is_stale => {
                self.send_error(format_args!("{STALE}: send another"));
            }
            Command::Go(parsed) => return Ok(self.go(parsed)),
            Command::Perft(depth, job) => {
                return Ok(Some(Job::new(job, move |control, it| it.perft(depth, control))));
            }
            Command::Bench(depth, job) => {
                return Ok(Some(Job::new(job, move |control, it| {
                    bench::run(depth, Kernel::fastest(), control, |line| it.out.send(line))
                })));
            }
            Command::Place(parsed) => match parsed.and_then(|command| self.place(command)) {
                Ok(None) => self.out.send(OK),
                Ok(job) => return Ok(job),
                Err(error) => self.out.send(error),
            },
            Command::Show => {
                let (diagram, fen) = (notation::diagram(position), notation::fen(position));
                self.out.send(format_args!("{diagram}\nFen: {fen}"));
            }
            Command::Eval => {
                let (score, side) =
                    (self.engine.lock().evaluate(position), names::side(position.turn()));
                self.out.send(format_args!("info string static evaluation: {score} for {side}"));
            }
            Command::Help => self.out.send(HELP),
            Command::Invalid(cause) => return Err(cause),
            Command::Stop | Command::PonderHit | Command::Quit => {}
        }
        Ok(None)
    }

    /// Answers without the engine, which a search with no limit holds.
    pub fn answer_during_search(&mut self, command: Command) {
        self.obey(match command {
            _ if command.only_looks() => command,
            Command::Place(_) => Command::Place(Err(PlaceError::new("busy", Error::Busy))),
            _ => command.refused(Error::Busy),
        });
    }

    /// Changes the game as a waiting command will. Any refusal is told when its turn comes.
    pub fn foresee(&mut self, command: &Command) {
        match command {
            Command::Position(Ok(start)) => drop(self.set_position(start)),
            Command::Position(Err(_)) => self.is_stale = true,
            Command::SetOption(name, value) => {
                drop(self.with_option(name, value).map(|it| *self = it));
            }
            _ => {}
        }
    }

    fn send_error(&self, cause: impl Display) {
        self.out.send(format_args!("info string error: {cause}"));
    }

    fn set_position(&mut self, (fen, moves): &Start) -> Result<(), Error> {
        (self.is_stale, self.uses_place) = (true, false);
        let (variant, castling) = (self.settings.variant, self.settings.castling());
        let start = fen.as_ref().map(|fen| notation::parse_fen(variant, fen, castling));
        let mut game = self.game_from(start.transpose()?.unwrap_or(Position::start(variant)));
        for token in moves.split_whitespace() {
            notation::play_token(&mut game, token, notation::parse_uci).map_err(|cause| {
                Error::Move(notation::move_label(game.position()), token.into(), cause)
            })?;
        }
        (self.game, self.is_stale) = (game, false);
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let changed = self.with_option(name, value)?;
        let mut engine = changed.engine.lock();
        engine.configure(changed.settings.engine.clone())?;
        for warning in engine.warnings() {
            self.out.send(format_args!("info string warning: {warning}"));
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
    fn with_option(&self, name: &str, value: &str) -> Result<Self, Error> {
        let mut changed = Self { settings: self.settings.with_uci(name, value)?, ..self.clone() };
        let Settings { variant, castling_after_drops, .. } = changed.settings;
        if variant != self.settings.variant {
            changed.start_afresh();
        } else if castling_after_drops != self.settings.castling_after_drops {
            changed
                .game
                .set_castling_after_drops(castling_after_drops != Some(false))
                .or(Err(Error::HasCastled))?;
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

    /// Even a `go` that is refused gets its `bestmove`, or the client would wait for ever.
    fn go(&self, parsed: Result<Box<Go>, Error>) -> Option<Job> {
        let go =
            parsed.map_err(|cause| self.send_error(format_args!("go: {cause}\n{NO_MOVE}"))).ok()?;
        if let Some(cause) = &go.skipped {
            self.out.send(format_args!("info string warning: go: {cause}"));
        }
        Some(match go.limits_with_moves(self.game.position()) {
            Ok(limits) => self.search(go.job, limits),
            Err((token, cause)) => {
                self.refuse_search(go.job, &format!("searchmoves {token}: {cause}"))
            }
        })
    }

    fn refuse_search(&self, job: JobControl, cause: &str) -> Job {
        self.send_error(cause);
        Job::new(job, |_, _| NO_MOVE.to_owned())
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

    fn search(&self, job: JobControl, limits: Limits) -> Job {
        if self.is_stale {
            return self.refuse_search(job, &format!("{STALE}, so there is none to search"));
        }
        let game = self.game_to_search(&limits);
        if self.is_debugging {
            let fen = notation::fen(game.position());
            self.out.send(format_args!("info string searching {fen} with {limits:?}"));
        }
        Job::new(job, move |control, Self { engine, out, settings, .. }| {
            let mut last_sent = Report::default();
            let report = engine.lock().search(&game, &limits, control, |report| {
                out.send(info::lines(settings, report));
                last_sent.clone_from(report);
            });
            info::conclusion(settings, game.position(), &report, &last_sent)
        })
    }

    fn perft(&self, depth: u32, control: &Control) -> String {
        let (position, mut total) = (self.game.position(), u64::from(depth == 0));
        for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
            let Some(count) = perft_until_stopped(&position.after(mv), depth - 1, control) else {
                return "info string perft was stopped".to_owned();
            };
            self.out.send(format_args!("{}: {count}", info::moves(&self.settings, &[mv])));
            total += count;
        }
        format!("\nNodes searched: {total}")
    }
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

/// What the `place` commands do.
impl Session {
    fn place(&mut self, command: Place) -> Result<Option<Job>, PlaceError> {
        // `place go` is refused as `go` is, with a `bestmove`.
        let may_be_stale =
            matches!(command, Place::New(_) | Place::Fen | Place::Show | Place::Go(_));
        if self.is_stale && !may_be_stale {
            let sentence = format_args!("{STALE}: send another, or place new");
            return Err(PlaceError::new("history", sentence));
        }
        self.uses_place |= !command.only_looks();
        let position = self.game.position();
        match command {
            Place::New(name) => self.place_new(name.as_deref())?,
            Place::Drops(score) => self.place_drops(&score)?,
            Place::Undo(count) => self.place_undo(count)?,
            Place::List(role) => {
                let mut drops = position.legal_moves();
                drops.retain(|mv| mv.is_put() && role.is_none_or(|role| mv.role() == role));
                let word = |&drop| format!(" {}", notation::san(position, drop));
                let mut words: Vec<String> = drops.iter().map(word).collect();
                words.sort();
                self.out.send(format_args!("placelist{}", words.concat()));
            }
            Place::Fen => self.out.send(format_args!("placefen {}", notation::fen(position))),
            Place::Show => self.out.send(notation::diagram(position)),
            Place::Go(go) => {
                return Ok(Some(self.search(go.job.clone(), self.drop_limits(&go)?)));
            }
            Place::Auto(go) => return self.place_auto(*go).map(Some),
            Place::Rank(subjects, go) => return self.place_rank(&subjects, *go).map(Some),
        }
        Ok(None)
    }

    fn require_drop_phase(&self) -> Result<(), PlaceError> {
        let sentence = match self.game.variant() {
            _ if self.game.position().is_drop_phase() => return Ok(()),
            Variant::Chess => "chess has no drops: start a game that has with place new",
            _ => "both hands are empty: go on with position and go",
        };
        Err(PlaceError::new(Rule::Phase.code(), sentence))
    }

    fn drop_limits(&self, go: &Go) -> Result<Limits, PlaceError> {
        self.require_drop_phase()?;
        go.limits_with_moves(self.game.position()).map_err(PlaceError::of_token)
    }

    fn place_new(&mut self, name: Option<&str>) -> Result<(), PlaceError> {
        let variant = name.map(|name| self.settings.game_named(name)).transpose();
        let variant = variant.map_err(|unknown| PlaceError::new("variant", unknown))?;
        let current = Some(self.settings.variant).filter(RuleSet::has_drops);
        let variant = variant.or(current).unwrap_or(Variant::RandomOpening.into());
        if !variant.has_drops() {
            let sentence = format_args!("{variant} has no drops: set UCI_Variant to play it");
            return Err(PlaceError::new("variant", sentence));
        }
        self.settings.variant = variant;
        self.start_afresh();
        self.engine.lock().new_game();
        Ok(())
    }

    fn place_drops(&mut self, score: &str) -> Result<(), PlaceError> {
        let plies = self.game.moves().len();
        notation::play_score_with(&mut self.game, score, notation::parse_drop).map_err(
            |error| {
                // The `place` commands have no codes of their own for how a score is written.
                let breaks_rule = matches!(error.cause(), MoveError::Refused(..));
                PlaceError::new(if breaks_rule { error.cause().code() } else { "syntax" }, error)
            },
        )?;
        if self.game.moves().len() == plies {
            return Err(PlaceError::new("syntax", format_args!("{} names no drop", quoted(score))));
        }
        Ok(())
    }

    fn place_undo(&mut self, count: usize) -> Result<(), PlaceError> {
        let (moves, made) = (self.game.moves(), self.game.moves().len());
        if moves.last().is_some_and(|last| !last.is_put()) {
            let sentence = "moves have been played since the last drop: use position";
            return Err(PlaceError::new("history", sentence));
        }
        let sentence =
            format_args!("cannot take back {count}: the drops made so far number {made}");
        let kept = made.checked_sub(count).ok_or_else(|| PlaceError::new("history", sentence))?;
        self.game.truncate(kept);
        Ok(())
    }

    /// After `stop` the remaining drops are made at a glance, so the setup is still finished.
    fn place_auto(&self, go: Go) -> Result<Job, PlaceError> {
        let mut limits = self.drop_limits(&go)?;
        Ok(Job::new(go.job.clone(), move |control, Self { engine, game, out, .. }| {
            while game.position().is_drop_phase() {
                let hurried = Limits { depth: Some(1), ..limits.clone() };
                let chosen = if control.is_stopped() { &hurried } else { &limits };
                let best = engine.lock().search(game, chosen, control, |_| {}).best_move();
                let Some(drop) = best.filter(|&drop| game.play(drop).is_ok()) else { break };
                out.send(format_args!("placed {}", notation::uci(drop, CastlingMode::Standard)));
                limits = go.limits(game.position());
            }
            game.outcome().inspect(|outcome| out.send(format_args!("info string {outcome}")));
            OK.to_owned()
        }))
    }

    fn place_rank(&self, subjects: &[String], go: Go) -> Result<Job, PlaceError> {
        let (mut limits, position) = (self.drop_limits(&go)?, self.game.position());
        let mut pieces = Vec::new();
        for subject in subjects {
            if let Some(role) = names::parse_role(subject) {
                pieces.push(role);
            } else {
                let drop = notation::parse_drop(position, subject);
                let drop = drop.map_err(|cause| PlaceError::of_token((quoted(subject), cause)))?;
                limits.search_moves.push(drop);
            }
        }
        limits.search_moves = notation::chosen_drops(position, &pieces, &limits.search_moves)
            .map_err(|cause| PlaceError::new(cause.code(), cause))?;
        let has_nothing_to_rank = limits.search_moves.is_empty() && !subjects.is_empty();
        Ok(Job::new(go.job, move |control, Self { engine, game, settings, .. }| {
            if has_nothing_to_rank {
                return OK.to_owned();
            }
            let ranking = engine.lock().rank(game, &limits, control, |_| {});
            let row = |(Line { moves, score, wdl, depth, .. }, rank): (&Line, usize)| {
                let (drop, pv) = (info::moves(settings, &moves[..1]), info::moves(settings, moves));
                format!("placerank {rank} {drop} score {score} wdl {wdl} depth {depth} pv {pv}\n")
            };
            ranking.lines.iter().zip(1..).map(row).collect::<String>() + OK
        }))
    }
}
