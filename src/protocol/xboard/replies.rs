//! The longer replies: features, a variant's board, thinking, and marks on the squares.

use std::time::Instant;

use shakmaty::{File, Move, Rank, Role, Square};
use tabiya_engine::{Bound, Line, Report};
use tabiya_rules::{Game, Position, RuleSet, notation};

use crate::options::{Settings, xboard_announcement};

/// XBoard's name for Chess960.
pub const CHESS960: &str = "fischerandom";

/// The reply to `protover`.
pub fn announcement(settings: &Settings) -> String {
    let features = [
        format!("myname=\"Tabiya {}\"", env!("CARGO_PKG_VERSION")),
        variants(settings),
        "ping=1 setboard=1 playother=1 usermove=1 highlight=1 exclude=1".to_owned(),
        "memory=1 smp=1 egt=\"syzygy\" colors=0 sigint=0 sigterm=0 nps=0".to_owned(),
    ];
    let features = features.into_iter().chain(xboard_announcement(settings));
    format!("feature {}\nfeature done=1", features.collect::<Vec<_>>().join("\nfeature "))
}

/// The feature that lists the games, those of loaded rule files included.
pub fn variants(settings: &Settings) -> String {
    let with_drops = settings.games().filter(RuleSet::has_drops);
    let names: Vec<String> = with_drops.map(|rules| notation::names::one_word(&rules)).collect();
    format!("variants=\"normal,{CHESS960},{}\"", names.join(","))
}

/// Teaches XBoard a variant's board. Only in bughouse do captured men stay out of the hands.
pub fn setup(variant: RuleSet) -> String {
    format!("setup (PNBRQKpnbrqk) 8x8+6_bughouse {}", notation::fen(&Position::start(variant)))
}

/// A mate in N is written as this plus N.
const MATE: i32 = 100_000;

/// One line of thinking output: depth, score, centiseconds, nodes and moves.
pub fn thinking(game: &Game, report: &Report, line: &Line) -> String {
    let mate =
        line.score.mate_in().map(|moves| if moves > 0 { MATE + moves } else { moves - MATE });
    let score = mate.or(line.score.centipawns()).unwrap_or_default();
    let moves = notation::spell_moves(game.position(), &line.moves);
    let bound = match line.bound {
        Bound::Exact => "",
        Bound::Lower => "!",
        Bound::Upper => "?",
    };
    let centiseconds = report.elapsed.as_millis() / 10;
    format!("{} {score} {centiseconds} {} {}{bound}", line.depth, report.nodes, moves.join(" "))
}

/// The reply to `.`. It tells of the last whole iteration, which has no moves left to search.
pub fn status(game: &Game, latest: Option<&Report>, started: Instant) -> String {
    let (nodes, depth) = latest.map_or((0, 0), |report| (report.nodes, report.depth));
    let (centiseconds, moves) = (started.elapsed().as_millis() / 10, game.position().legal_moves());
    format!("stat01: {centiseconds} {nodes} {depth} 0 {}", moves.len())
}

/// What the mouse has picked up. XBoard does not know these rules, so it is told where that may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifted {
    Held(Role),
    From(Square),
}

impl Lifted {
    /// XBoard names a hand's places as if they were squares two files off the board: White's from
    /// `j1` (pawn) up, and Black's from `_8` down.
    pub fn parse(place: &str) -> Option<Self> {
        let held = |index: Option<u8>| Role::ALL.get(usize::from(index?)).copied().map(Self::Held);
        match *place.as_bytes() {
            [b'j', rank] => held(rank.checked_sub(b'1')),
            [b'_', rank] => held(b'8'.checked_sub(rank)),
            _ => place.parse().ok().map(Self::From),
        }
    }

    fn starts(self, mv: Move) -> bool {
        self == mv.from().map_or(Self::Held(mv.role()), Self::From)
    }

    /// Colours each square that it may go to: magenta asks what to promote to, red is a capture,
    /// and yellow anything else.
    pub fn highlight(self, position: &Position) -> String {
        // XBoard refuses a move to an unmarked square by itself, and gives no reason. A transparent
        // mark lets the move through, for the engine to explain.
        let own = position.board().by_color(position.turn());
        let mut marks = Square::ALL.map(|square| (!own.contains(square)).then_some('T'));
        for mv in position.legal_moves().into_iter().filter(|&mv| self.starts(mv)) {
            let plain = if mv.is_capture() { 'R' } else { 'Y' };
            marks[mv.to().to_usize()] = Some(if mv.is_promotion() { 'M' } else { plain });
            if let Some(wing) = mv.castling_side() {
                marks[wing.king_to(position.turn()).to_usize()] = Some('Y');
            }
        }
        colour_fen(&marks)
    }
}

/// The marks in the form of a FEN's board.
fn colour_fen(marks: &[Option<char>; 64]) -> String {
    let row = |rank: Rank| -> String {
        let marks = File::ALL.map(|file| marks[Square::from_coords(file, rank).to_usize()]);
        let runs = marks.chunk_by(|one, next| one.is_none() && next.is_none());
        runs.map(|run| run[0].map_or_else(|| run.len().to_string(), String::from)).collect()
    };
    Rank::ALL.into_iter().rev().map(row).collect::<Vec<_>>().join("/")
}
