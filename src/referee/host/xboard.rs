//! Whole games with a program that speaks XBoard's protocol.
//!
//! Such a program keeps a board of its own, so the referee tracks what it has been shown, and sends
//! only the moves since.

use std::collections::HashMap;
use std::mem;
use std::time::{Duration, Instant};

use shakmaty::{CastlingMode, Color, KnownOutcome, Move};
use tabiya_engine::{Clock, Control, Limits};
use tabiya_rules::notation::names::{excerpt, one_word, quoted};
use tabiya_rules::notation::{fen, parse_move, san, uci};
use tabiya_rules::{Game, Outcome, Position, RuleSet, Variant};

use super::options::Options;
use super::process::Process;
use super::program::{Duties, Fault, Program};
use super::session::{Answer, Evaluation, Session, bounded, needs_chess960, play_phase};
use crate::limits::Allowance;

const CHESS960: &str = "fischerandom";
/// How long after a claim the move that earns it may come.
const CLAIM_PATIENCE: Duration = Duration::from_secs(5);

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
    /// Whether its first move came as `1. ... e2e4`. Some programs tell each move in both forms.
    numbers_moves: Option<bool>,
}

impl XBoardSession {
    pub fn start(program: &Program, duties: Duties, stop: &Control) -> Result<Self, Fault> {
        let mut process = Process::start(program, stop)?;
        let features = Features::negotiate(&mut process)?;
        process.set_options()?;
        let has_rule_file = process.give_rule_file(duties)?;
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
        let mut session = Self {
            process,
            features,
            places,
            pings: 0,
            shown: None,
            is_playing: false,
            numbers_moves: None,
        };
        let ready = session.await_ready();
        session.process.unless_it_complained(ready).map(|()| session)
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
        self.process.send(format!("force\npost\n{pondering}\n{}", limit_commands(&limits)));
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
        self.process.send(edit_commands(position));
    }

    /// Starts a search, and makes the program's move on `board`.
    fn await_move(
        &mut self,
        commands: &str,
        last_sent: Option<&str>,
        allowance: &Allowance,
        board: &mut Game,
    ) -> Result<Answer, Fault> {
        let (mut answer, mut reply, mut claim) = (Answer::default(), None, None);
        let mut read = |line: &str| {
            if let Some((depth, evaluation)) = thinking(line) {
                (answer.depth, answer.evaluation) = (depth, Some(evaluation));
            }
            let reply = read_reply(line, allowance.mover, last_sent).filter(|reply| match reply {
                Reply::Move(_, numbered) => self.numbers_moves.get_or_insert(*numbered) == numbered,
                _ => true,
            });
            reply.map(|reply| (reply, Fault::Dispute(excerpt(line))))
        };
        let (start, time) = (Instant::now(), allowance.time(self.process.program.time_margin));
        let mut elapsed = self.process.time_search(commands.to_owned(), time, |line| {
            reply = read(line);
            reply.is_some()
        })?;
        if let Some((Reply::Claim(result), dispute)) = reply.clone() {
            let patience = time.unwrap_or(Duration::MAX).min(elapsed + CLAIM_PATIENCE);
            let end = self.process.read_until(start + patience, |line| {
                reply = read(line);
                !matches!(reply, None | Some((Reply::Claim(_), _)))
            })?;
            elapsed = end.ok_or(dispute.clone())?.saturating_duration_since(start);
            claim = Some((result, dispute));
        }
        answer.best = match reply.expect("the search ended with it") {
            (Reply::Move(text, _), _) => text,
            (Reply::Resignation, _) => return Err(Fault::Resignation),
            (Reply::Claim(_) | Reply::Refusal, dispute) => return Err(dispute),
        };
        let mv = parse_move(board.position(), &plain(&answer.best))
            .map_err(|cause| Fault::Illegal(format!("{} ({cause})", quoted(&answer.best))))?;
        answer.best = uci(mv, CastlingMode::Chess960);
        board.play(mv).expect("it was read as a legal move");
        let result = board.outcome().map(Outcome::result);
        if let Some((_, dispute)) = claim.filter(|(claimed, _)| result != Some(*claimed)) {
            return Err(dispute);
        }
        Ok(Answer { elapsed, ..answer })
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
    fn new_game(&mut self, _: &Game) -> Result<(), Fault> {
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
            commands += &clock_commands(allowance);
        }
        let mut last_sent = None;
        for &mv in &moves[board.moves().len()..] {
            commands += &self.move_command(last_sent.insert(self.spell(&board, mv)));
            commands += "\n";
            board.play(mv).expect("it was played in the game");
        }
        commands += if self.is_playing { "" } else { "go" };
        self.is_playing = true;

        let answer =
            self.await_move(commands.trim_end(), last_sent.as_deref(), allowance, &mut board)?;
        // A program whose last drop leaves it to move would start before its clock does.
        if board.position().turn() == allowance.mover {
            self.process.send("force");
        } else {
            self.shown = Some((board, limits));
        }
        Ok(answer)
    }

    fn end_game(&mut self, result: Option<KnownOutcome>) -> bool {
        if self.shown.take().is_some() {
            let result = result.map_or("*", KnownOutcome::as_str);
            self.process.send(format!("result {result} {{The game is over}}\nforce"));
        }
        // Without `ping`, its last words on this game could be taken for its first on the next.
        self.features.has("reuse") && self.features.has("ping")
    }

    fn process(&self) -> &Process {
        &self.process
    }
}

/// What ends a search.
#[derive(Clone)]
enum Reply {
    /// With whether it came after a move number.
    Move(String, bool),
    Resignation,
    Claim(KnownOutcome),
    /// Of the opponent's move.
    Refusal,
}

/// It knows the old forms that XBoard still reads. The referee asks only in games that are not over.
fn read_reply(line: &str, mover: Color, last_sent: Option<&str>) -> Option<Reply> {
    let words: Vec<&str> = line.split_ascii_whitespace().collect();
    let winner = match words[..] {
        ["move", ..] => return Some(Reply::Move(words.get(1).unwrap_or(&"").to_string(), false)),
        [number, "...", text, ..] if number.trim_end_matches('.').parse::<u32>().is_ok() => {
            return Some(Reply::Move(text.to_owned(), true));
        }
        // Old programs also say this of any command that they do not know.
        ["Illegal", ..] if line.contains(last_sent?) => return Some(Reply::Refusal),
        ["1-0", ..] | ["White", "mates" | "wins", ..] | ["Black", "resigns", ..] => {
            Some(Color::White)
        }
        ["0-1", ..] | ["Black", "mates" | "wins", ..] | ["White", "resigns", ..] => {
            Some(Color::Black)
        }
        ["resign", ..] | ["computer", "resigns", ..] | ["opponent", "mates", ..] => Some(!mover),
        ["computer", "mates", ..] | ["checkmate"] => Some(mover),
        ["1/2-1/2", ..]
        | ["Draw" | "Stalemate"]
        | ["Draw", "by", ..]
        | ["game", "is", "a", "draw", ..] => None,
        _ => return None,
    };
    let claim = Reply::Claim(KnownOutcome::from_winner(winner));
    Some(if winner == Some(!mover) { Reply::Resignation } else { claim })
}

/// A move less the signs in `a2-a3`, `e4xd5` and `e7e8=Q+`.
fn plain(text: &str) -> String {
    let bare = text.replace(['-', 'x', ':', '=', '+', '#'], "");
    match bare.as_bytes() {
        [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8', ..] => bare,
        [b'O' | b'o' | b'0', ..] => text.to_owned(),
        _ => text.replace('-', ""),
    }
}

/// A program that has said nothing by then speaks the protocol's first version.
const FEATURE_PATIENCE: Duration = Duration::from_secs(5);
/// Those that the referee abides by. It rejects the others.
const KNOWN_FEATURES: [&str; 16] = [
    "ping", "setboard", "san", "usermove", "time", "reuse", "myname", "variants", "memory", "smp",
    "egt", "option", "done", "sigint", "sigterm", "colors",
];

/// What a program says of itself.
#[derive(Default)]
struct Features {
    values: HashMap<String, String>,
    options: Options,
}

impl Features {
    fn negotiate(process: &mut Process) -> Result<Self, Fault> {
        process.send("xboard\nprotover 2");
        let mut features = Self::default();
        process
            .read_until(Instant::now() + FEATURE_PATIENCE, |line| features.absorb(line, process))?;
        // With `done=0` it asks for more time.
        if features.get("done") == Some("0") {
            process.await_line(|line| features.absorb(line, process) && features.has("done"))?;
        }
        process.name = features.get("myname").map(str::to_owned);
        process.options = mem::take(&mut features.options);
        Ok(features)
    }

    /// Answers a line of features, and says whether `done` has come.
    fn absorb(&mut self, line: &str, process: &Process) -> bool {
        let mut rest = line.strip_prefix("feature ").unwrap_or_default();
        while let Some((name, after)) = rest.trim_start().split_once('=') {
            let (text, end) = after.strip_prefix('"').map_or((after, ' '), |quoted| (quoted, '"'));
            let value;
            (value, rest) = text.split_once(end).unwrap_or((text, ""));
            let verdict = if KNOWN_FEATURES.contains(&name) { "accepted" } else { "rejected" };
            process.send(format!("{verdict} {name}"));
            self.options.declare_xboard(name, value);
            self.values.insert(name.to_owned(), value.to_owned());
        }
        self.get("done").is_some()
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    fn has(&self, name: &str) -> bool {
        self.get(name).map_or(matches!(name, "time" | "reuse"), |value| value == "1")
    }

    fn offers(&self, variant: &str) -> bool {
        self.get("variants").is_some_and(|list| list.split(',').any(|it| it.trim() == variant))
    }
}

/// The protocol has no word for a search without a time limit.
const A_DAY: Duration = Duration::from_hours(24);

/// `level` or `st`, and `sd`. They hold until the next `new`.
fn limit_commands(limits: &Limits) -> String {
    let time = match limits.clock {
        Some(Clock { moves_to_go, remaining, increment }) => {
            let (moves, seconds) =
                (moves_to_go.unwrap_or(0), remaining.as_secs_f64().ceil() as u64);
            format!(
                "level {moves} {}:{:02} {}",
                seconds / 60,
                seconds % 60,
                increment.as_secs_f64()
            )
        }
        None => format!("st {}", limits.movetime.unwrap_or(A_DAY).as_secs_f64()),
    };
    limits.depth.iter().fold(time, |time, depth| format!("{time}\nsd {depth}"))
}

/// `time` and `otim`, in centiseconds.
fn clock_commands(allowance: &Allowance) -> String {
    let own = allowance.running_clock().map(|clock| clock.remaining);
    let own = own.or(allowance.limits.movetime).unwrap_or(A_DAY);
    let other = allowance.clocks[!allowance.mover].map_or(own, |clock| clock.remaining);
    let [own, other] = [own, other].map(|time| (time.as_millis() / 10).max(1));
    format!("time {own}\notim {other}\n")
}

/// For a program without `setboard`. It takes the castling rights from where the men stand.
fn edit_commands(position: &Position) -> String {
    let men = |color| {
        let own = position.board().iter().filter(|(_, man)| man.color == color);
        own.map(|(square, man)| format!("{}{square}\n", man.role.upper_char())).collect::<Vec<_>>()
    };
    format!("edit\n#\n{}c\n{}.", men(Color::White).concat(), men(Color::Black).concat())
}

/// The depth and exact score in a line of thinking: `PLY SCORE TIME NODES MOVES`.
fn thinking(line: &str) -> Option<(u32, Evaluation)> {
    const MATE: i32 = 100_000;
    let mut words = line.split_ascii_whitespace();
    let depth = words.next()?.trim_end_matches(['.', '&']).parse().ok()?;
    let (score, _time) = (bounded(words.next()?)?, bounded(words.next()?)?);
    let evaluation = match score.abs() - MATE {
        moves @ 0.. => Evaluation::Mate(moves * score.signum()),
        _ => Evaluation::Centipawns(score),
    };
    // These mark a bound.
    (!line.ends_with(['!', '?'])).then_some((depth, evaluation))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_thinking_gives_its_exact_score() {
        assert_eq!(thinking("9 -156 1084 48000 Nf3 Nc6"), Some((9, Evaluation::Centipawns(-156))));
        assert_eq!(thinking("12. -100003 5 60\tKh1"), Some((12, Evaluation::Mate(-3))));
        assert_eq!([thinking("9 900 5 60 e2e4!"), thinking("1 of 3 books")], [None, None]);
    }
}
