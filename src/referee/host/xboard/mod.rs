//! Whole games with a program that speaks XBoard's protocol.
//!
//! Such a program keeps a board of its own, so the referee tracks what it has been shown, and sends
//! only the moves since.

mod features;
mod words;

use shakmaty::{CastlingMode, Color, KnownOutcome, Move};
use tabiya_engine::{Control, Limits};
use tabiya_files::rule_file;
use tabiya_rules::notation::names::{excerpt, one_word, quoted};
use tabiya_rules::notation::{fen, parse_move, san, uci};
use tabiya_rules::{Game, Position, RuleSet, Variant};

use self::features::Features;
use super::process::Process;
use super::{Answer, Duties, Fault, Program, Session, needs_chess960, play_phase};
use crate::limits::Allowance;

const CHESS960: &str = "fischerandom";

pub(super) struct XBoardSession {
    process: Process,
    features: Features,
    /// If not, it sees only the play phase, as a game of chess.
    places: bool,
    pings: u64,
    /// The game on the program's board, and its limits.
    shown: Option<(Game, Limits)>,
    /// Whether it answers a move by itself, as it does after its first `go`.
    is_playing: bool,
}

impl XBoardSession {
    pub(super) fn start(program: &Program, duties: Duties, stop: &Control) -> Result<Self, Fault> {
        let process = Process::start(program, stop)?;
        let features = Features::negotiate(&process)?;
        for (name, value) in &program.options {
            let unknown = || Fault::Unfit(format!("has no option {}", quoted(name)));
            process.send(features.setting(name, value).ok_or_else(unknown)?);
        }
        let path = duties.rule_file_for(program)?;
        let setting = path.and_then(|path| features.setting(rule_file::OPTION, &path));
        let has_rule_file = setting.is_some() || program.sets(rule_file::OPTION);
        if let Some(command) = setting {
            process.send(command);
        }
        let is_known = |rules: &RuleSet| has_rule_file || features.offers(&one_word(rules));
        if let Some(variant) = duties.places.filter(|rules| !is_known(rules)) {
            return Err(Fault::Unfit(format!(
                "cannot make drops in {variant}: let another program place for it, as with placer=self"
            )));
        }
        // A program that places knows the variant's own castling.
        if duties.plays_chess960 && duties.places.is_none() && !features.offers(CHESS960) {
            let lack = format!("has no variant {CHESS960}, which this castling needs");
            return Err(Fault::Unfit(lack));
        }
        let places = duties.places.is_some();
        let mut session =
            Self { process, features, places, pings: 0, shown: None, is_playing: false };
        session.await_ready()?;
        Ok(session)
    }

    /// It also passes over whatever the program still had to say about the last game.
    fn await_ready(&mut self) -> Result<(), Fault> {
        if !self.features.has("ping") {
            return Ok(());
        }
        self.pings += 1;
        self.process.send(format!("ping {}", self.pings));
        let pong = format!("pong {}", self.pings);
        self.process.await_line(|line| line == pong)
    }

    /// Sets up the program's board, with the program playing neither side.
    fn set_up(&mut self, start: Game, limits: Limits) -> Result<(Game, Limits), Fault> {
        let (variant, position) = (start.rules(), start.position());
        self.process.send("new");
        if variant.has_drops() {
            self.process.send(format!("variant {}", one_word(&variant)));
        } else if needs_chess960(position) {
            self.process.send(format!("variant {CHESS960}"));
        }
        let pondering = if self.process.program.ponders { "hard" } else { "easy" };
        self.process.send(format!("force\npost\n{pondering}\n{}", words::limits(&limits)));
        if *position != Position::start(variant) || needs_chess960(position) {
            self.set_board(position);
        }
        self.is_playing = false;
        self.await_ready()?;
        Ok((start, limits))
    }

    fn set_board(&self, position: &Position) {
        if self.features.has("setboard") {
            return self.process.send(format!("setboard {}", fen(position)));
        }
        // `edit` leaves the side to move as it is.
        if position.turn() == Color::Black {
            self.process.send(self.move_command("a2a3"));
        }
        self.process.send(words::edit(position));
    }

    fn move_command(&self, text: &str) -> String {
        format!("{}{text}", if self.features.has("usermove") { "usermove " } else { "" })
    }

    fn spell(&self, board: &Game, mv: Move) -> String {
        if self.features.has("san") || (mv.is_castle() && needs_chess960(board.start())) {
            san(board.position(), mv).replace(['+', '#'], "")
        } else {
            uci(mv, CastlingMode::Standard)
        }
    }
}

impl Session for XBoardSession {
    fn name(&self) -> Option<&str> {
        self.features.get("myname")
    }

    fn new_game(&mut self, _: &Game, seed: Option<u64>) -> Result<(), Fault> {
        if let Some(command) = seed.and_then(|it| self.features.setting("Seed", &it.to_string())) {
            self.process.send(command);
        }
        self.await_ready()
    }

    fn search(&mut self, game: &Game, allowance: &Allowance) -> Result<Answer, Fault> {
        let (start, moves) = if self.places && game.start().is_drop_phase() {
            (Game::from_position(game.rules(), game.start().clone()), game.moves())
        } else {
            let (position, moves) = play_phase(game);
            (Game::from_position(Variant::Chess, position), moves)
        };
        // Only `new` lifts a limit.
        let (mut board, limits) = match self.shown.take() {
            Some(shown) if shown.1 == *allowance.limits => shown,
            _ => self.set_up(start, allowance.limits.clone())?,
        };

        let mut commands = String::new();
        if self.features.has("time") {
            commands += &words::clocks(allowance);
        }
        let mut last_sent = None;
        for &mv in &moves[board.moves().len()..] {
            commands += &self.move_command(last_sent.insert(self.spell(&board, mv)));
            commands += "\n";
            board.play(mv).expect("it was played in the game");
        }
        commands += if self.is_playing { "" } else { "go" };
        self.is_playing = true;

        let (mut answer, mut reply) = (Answer::default(), None);
        let time = allowance.time(self.process.program.time_margin);
        let elapsed = self.process.time_search(commands.trim_end().to_owned(), time, |line| {
            if let Some((depth, evaluation)) = words::thinking(line) {
                (answer.depth, answer.evaluation) = (depth, Some(evaluation));
            }
            reply = read_reply(line, allowance.mover, last_sent.as_deref());
            reply.is_some()
        })?;
        answer.best = reply.expect("the search ended with it")?;
        if let Ok(mv) = parse_move(board.position(), &answer.best) {
            answer.best = uci(mv, CastlingMode::Chess960);
            board.play(mv).expect("it was read as a legal move");
        }
        // A program whose last drop leaves it to move would start before its clock does.
        if board.position().turn() == allowance.mover {
            self.process.send("force");
        } else {
            self.shown = Some((board, limits));
        }
        Ok(Answer { elapsed, ..answer })
    }

    fn end_game(&mut self, result: Option<KnownOutcome>) -> bool {
        if self.shown.take().is_some() {
            let result = result.map_or("*", KnownOutcome::as_str);
            self.process.send(format!("result {result} {{The game is over}}\nforce"));
        }
        // Without `ping`, its last words on this game could be taken for its first on the next.
        self.features.has("reuse") && self.features.has("ping")
    }

    fn quit(&self) {
        self.process.quit();
    }
}

/// The move, or whatever else ends a search. The referee asks only in games that are not over.
fn read_reply(line: &str, mover: Color, last_sent: Option<&str>) -> Option<Result<String, Fault>> {
    let mut words = line.split_ascii_whitespace();
    let first = words.next()?;
    let dispute = || Some(Err(Fault::Dispute(excerpt(line))));
    match first {
        "move" => Some(Ok(words.next().unwrap_or_default().to_owned())),
        _ if first == "resign" || first == mover.fold_wb("0-1", "1-0") => {
            Some(Err(Fault::Resignation))
        }
        "1-0" | "0-1" | "1/2-1/2" => dispute(),
        // Old programs also say this of any command that they do not know.
        "Illegal" if last_sent.is_some_and(|sent| line.contains(sent)) => dispute(),
        _ => None,
    }
}
