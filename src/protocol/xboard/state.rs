//! The game, the engine's part in it, and what each command does to them.

use std::mem;
use std::time::Duration;

use shakmaty::{CastlingMode, Color, Move};
use tabiya_engine::{Limits, Options, Report, Score};
use tabiya_rules::notation::{self, MoveError, names::excerpt};
use tabiya_rules::{Game, Position, Variant};

use super::clock::Timekeeper;
use super::command::Command;
use super::replies::{self, CHESS960, Lifted};
use super::task::{SearchKind, Task};
use crate::error::Error;
use crate::options::Settings;
use crate::stdio::Output;

const HINT_TIME: Duration = Duration::from_millis(500);
/// The least `Variety` under `random`, which XBoard sends so that games differ.
const RANDOM_VARIETY: u32 = 10;
/// A draw is accepted when the engine is this many centipawns down.
const DRAW_DEFICIT: i32 = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Force,
    Play(Color),
    Analyze,
}

#[allow(clippy::struct_excessive_bools, reason = "the protocol has this many switches")]
pub struct GameState {
    /// As the client has set them.
    pub settings: Settings,
    pub out: Output,
    pub has_quit: bool,
    game: Game,
    /// After a refused `variant` or `setboard`, the game is not the one on the client's board.
    is_stale: bool,
    castling: CastlingMode,
    mode: Mode,
    clock: Timekeeper,
    posts: bool,
    ponders: bool,
    is_random: bool,
    last_score: Option<Score>,
    here: PositionState,
}

/// What holds only until the position changes.
#[derive(Default)]
struct PositionState {
    /// The move that the engine expects of its opponent.
    expected: Option<Move>,
    excluded: Vec<Move>,
    wants_hint: bool,
    /// Whether pondering or analysis has run its course.
    is_exhausted: bool,
}

impl GameState {
    pub fn new(out: Output) -> Self {
        Self {
            out,
            settings: Settings::default(),
            has_quit: false,
            game: Game::new(Variant::Chess),
            is_stale: false,
            castling: CastlingMode::Standard,
            mode: Mode::Play(Color::Black),
            clock: Timekeeper::new(),
            posts: false,
            ponders: false,
            is_random: false,
            last_score: None,
            here: PositionState::default(),
        }
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    pub fn obey(&mut self, command: Command) {
        match command {
            Command::Protover => self.out.send(replies::announcement(&self.settings)),
            Command::New => self.new_game(),
            Command::Variant(name) => self.set_variant(&name),
            Command::SetBoard(fen) => self.set_board(&fen),
            Command::Word(word) if self.parse(&word) == Err(MoveError::Syntax) => {
                self.out.send(format!("Error (unknown command): {}", excerpt(&word)));
            }
            Command::Move(token) | Command::Word(token) => self.take_move(&token),
            Command::Undo(plies) => self.undo(plies),
            Command::Force => self.mode = Mode::Force,
            Command::Go if self.is_stale => {
                self.out.send(format!("Error ({}): go", Error::NoPosition));
            }
            Command::Go => self.take_side(self.position().turn()),
            Command::PlayOther => self.take_side(!self.position().turn()),
            Command::Analyze => (self.mode, self.here) = (Mode::Analyze, PositionState::default()),
            Command::Exclude(token, is_excluded) => self.exclude(&token, is_excluded),
            Command::Hint => self.here.wants_hint = true,
            Command::Draw => self.consider_draw(),
            Command::Ping(number) => self.out.send(format!("pong {number}")),
            Command::Lift(lifted) => self.lift(lifted),
            Command::Post(posts) => self.posts = posts,
            Command::Ponder(ponders) => self.ponders = ponders,
            Command::Random => self.is_random = !self.is_random,
            Command::TimeControl(control) => self.clock.set(control, self.game.moves().len()),
            Command::Depth(plies) => self.clock.depth = Some(plies),
            Command::Time(remaining) => self.clock.remaining = remaining,
            Command::Set(..) => self.here.is_exhausted = false,
            Command::Error(reply) => self.out.send(reply),
            Command::Quit | Command::InputClosed => self.has_quit = true,
            Command::MoveNow | Command::Status | Command::Ignored => {}
        }
    }

    fn new_game(&mut self) {
        self.start(Ok(Game::new(Variant::Chess)));
        self.clock.new_game();
        (self.castling, self.is_random) = (CastlingMode::Standard, false);
        if self.mode != Mode::Analyze {
            self.mode = Mode::Play(Color::Black);
        }
    }

    fn set_variant(&mut self, name: &str) {
        let is_960 = name == CHESS960;
        self.castling = CastlingMode::from_chess960(is_960);
        let variant =
            if is_960 { Ok(Variant::Chess.into()) } else { self.settings.game_named(name) };
        self.start(variant.map(Game::new));
        if !self.is_stale && self.game.rules().has_drops() {
            self.out.send(replies::setup(self.game.rules()));
        }
    }

    fn set_board(&mut self, fen: &str) {
        let variant = self.game.rules();
        let start = notation::parse_fen(variant, fen, self.castling);
        let game = start.map(|start| Game::from_position(variant, start));
        self.start(game.map_err(Error::Fen));
    }

    fn start(&mut self, game: Result<Game, Error>) {
        (self.is_stale, self.last_score, self.here) =
            (game.is_err(), None, PositionState::default());
        match game {
            Ok(game) => self.game = game,
            Err(Error::Fen(cause)) => {
                self.out.send(format!("tellusererror Illegal position: {cause}"));
            }
            Err(cause) => self.out.send(format!("tellusererror {cause}")),
        }
    }

    fn take_side(&mut self, side: Color) {
        (self.mode, self.last_score) = (Mode::Play(side), None);
        self.announce_result();
    }

    fn parse(&self, token: &str) -> Result<Move, MoveError> {
        notation::parse_move(self.position(), token)
    }

    /// The move, or a sentence on why not.
    fn legal_move(&self, token: &str) -> Result<Move, Error> {
        if self.is_stale {
            return Err(Error::NoPosition);
        }
        self.parse(token)
            .map_err(|it| Error::Illegal(notation::explain_error(self.position(), token, &it)))
    }

    fn take_move(&mut self, token: &str) {
        match self.legal_move(token) {
            Ok(mv) => self.play(mv),
            Err(reason) => {
                let token = excerpt(token);
                // XBoard takes the move back on the first line, but shows only the second's reason.
                self.out.send(format!(
                    "Illegal move ({reason}): {token}\ntellusererror {token}: {reason}"
                ));
            }
        }
    }

    fn play(&mut self, mv: Move) {
        self.game.play(mv).expect("only legal moves get this far");
        self.here = PositionState::default();
        self.announce_result();
    }

    /// XBoard does not know these rules, so in a game the engine is the referee.
    fn announce_result(&self) {
        if let (Mode::Play(_), Some(outcome), false) =
            (self.mode, self.game.outcome(), self.is_stale)
        {
            self.out.send(format!("{} {{{outcome}}}", outcome.result()));
        }
    }

    fn undo(&mut self, plies: usize) {
        let Some(left) = self.game.moves().len().checked_sub(plies) else {
            let command = if plies == 1 { "undo" } else { "remove" };
            return self.out.send(format!("Error (too few moves to take back): {command}"));
        };
        self.game.truncate(left);
        (self.last_score, self.here) = (None, PositionState::default());
    }

    fn exclude(&mut self, token: &str, is_excluded: bool) {
        let all = || Ok(self.position().legal_moves().to_vec());
        match if token == "all" { all() } else { self.legal_move(token).map(|mv| vec![mv]) } {
            Ok(moves) => {
                self.here.excluded.retain(|mv| !moves.contains(mv));
                self.here.excluded.extend(moves.into_iter().filter(|_| is_excluded));
                self.here.is_exhausted = false;
            }
            Err(reason) => self.out.send(format!("Error ({reason}): {}", excerpt(token))),
        }
    }

    fn consider_draw(&self) {
        let is_worse = |score: Score| {
            score.centipawns().map_or(score.mate_in() < Some(1), |cp| cp <= -DRAW_DEFICIT)
        };
        if !self.position().is_drop_phase() && self.last_score.is_some_and(is_worse) {
            self.out.send("offer draw");
        }
    }

    fn lift(&self, lifted: Lifted) {
        // On the engine's turn it is a premove, whose squares nobody knows yet.
        if self.mode != Mode::Play(self.position().turn()) && !self.is_stale {
            self.out.send(format!("highlight {}", lifted.highlight(self.position())));
        }
    }

    /// Advice is given at full strength.
    fn search_options(&self, kind: SearchKind) -> Options {
        let options = self.settings.engine.clone();
        match kind {
            SearchKind::Hint | SearchKind::Analysis => {
                Options { variety: 0, skill_level: Options::FULL_SKILL, ..options }
            }
            _ if self.is_random => {
                Options { variety: options.variety.max(RANDOM_VARIETY), ..options }
            }
            _ => options,
        }
    }

    /// The search that should be running now.
    pub fn next_task(&mut self) -> Option<Task> {
        let wants_hint = mem::take(&mut self.here.wants_hint);
        if self.is_stale || self.position().legal_moves().is_empty() {
            return None;
        }
        // A draw that could be claimed ends the engine's game, but not its advice.
        let is_over = self.game.outcome().is_some();
        let mut game = self.game.clone();
        let overhead = self.settings.engine.move_overhead;
        let (kind, limits) = match self.mode {
            Mode::Play(side) if side == self.position().turn() && !is_over => {
                (SearchKind::Move, self.clock.limits(&game, overhead))
            }
            _ if wants_hint => (
                SearchKind::Hint,
                Limits { depth: self.clock.depth, ..Limits::movetime(HINT_TIME) },
            ),
            _ if self.here.is_exhausted => return None,
            Mode::Analyze => {
                let mut search_moves = self.position().legal_moves().to_vec();
                search_moves.retain(|mv| !self.here.excluded.contains(mv));
                search_moves.first()?;
                (SearchKind::Analysis, Limits { search_moves, ..Limits::default() })
            }
            Mode::Play(side) => {
                let expected = self.here.expected.filter(|_| self.ponders && !is_over)?;
                game.play(expected).ok()?;
                (game.outcome().is_none() && game.position().turn() == side).then_some(())?;
                self.out.send(format!("Hint: {}", self.spell(expected)));
                (SearchKind::Ponder(expected), self.clock.limits(&game, overhead))
            }
            Mode::Force => return None,
        };
        let options = self.search_options(kind);
        Some(Task { kind, game, limits, options })
    }

    pub fn show_thinking(&self, game: &Game, report: &Report) {
        if self.posts || self.mode == Mode::Analyze {
            // XBoard takes the last line for the engine's score.
            report
                .lines
                .iter()
                .rev()
                .for_each(|line| self.out.send(replies::thinking(game, report, line)));
        }
    }

    pub fn conclude(&mut self, kind: SearchKind, report: &Report, spent: Duration) {
        let best = || report.best_move().expect("only positions with a legal move are searched");
        match kind {
            SearchKind::Move => {
                self.clock.charge(&self.game, spent);
                self.out.send(format!("move {}", self.spell(best())));
                self.play(best());
                self.last_score = report.lines.first().map(|line| line.score);
                self.here.expected = report.ponder_move();
            }
            SearchKind::Hint => self.out.send(format!("Hint: {}", self.spell(best()))),
            SearchKind::Ponder(_) | SearchKind::Analysis => self.here.is_exhausted = true,
        }
    }

    fn spell(&self, mv: Move) -> String {
        if mv.is_castle() && self.castling.is_chess960() {
            notation::san(self.position(), mv)
        } else {
            notation::uci(mv, CastlingMode::Standard)
        }
    }
}
