//! What tells two searched lines apart. A fact is counted on the board along them, and is stated
//! only if it speaks for the better line.

use std::cmp::Reverse;

use serde::Serialize;
use shakmaty::{Bitboard, Board, ByRole, Color, Move, Piece, Role, Square, attacks};
use tabiya_rules::notation::names;
use tabiya_rules::{Outcome, Position, attacked_by};

use super::words::counted;
use super::{Continuation, Cost, json};

/// Something that holds in one searched line and not in the other.
#[derive(Clone, Debug, Serialize)]
pub struct Fact {
    /// What it is about.
    pub kind: Kind,
    /// Whole sentences.
    pub text: String,
    /// The line in which it holds.
    pub line: Continuation,
    /// The other line, in which it does not.
    pub contrast: Continuation,
    /// The squares and arrows belong to the position after so many plies of `line`.
    pub at: usize,
    /// Those to point out.
    #[serde(serialize_with = "json::squares")]
    pub squares: Bitboard,
    /// From and to.
    #[serde(serialize_with = "json::arrows")]
    pub arrows: Vec<(Square, Square)>,
}

/// Most come in pairs: what the worse line suffers, and what the better one would have inflicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// The worse line is mated, or runs out of drops.
    Mate,
    /// The better line mates.
    MissedMate,
    /// The worse line loses material.
    Loses,
    /// The better line wins material.
    MissedGain,
    /// A man hangs to the end of the worse line's drops.
    Hangs,
    /// An enemy hangs to the end of the better line's drops.
    MissedThreat,
    /// More of the squares around the king are attacked.
    Shelter,
    /// The better line attacks more squares around the enemy king.
    MissedAttack,
    /// The king, still in hand, has fewer squares.
    Room,
    /// The punishing reply fails against the better line.
    Reply,
}

impl Fact {
    pub(crate) fn new(
        kind: Kind,
        text: String,
        line: Continuation,
        contrast: Continuation,
    ) -> Self {
        let at = line.moves().len();
        Self { kind, text, line, contrast, at, squares: Bitboard::EMPTY, arrows: Vec::new() }
    }

    /// Points at one ply of the line: a move as it is about to be made, a drop once it is.
    pub(crate) fn showing_move(self, ply: usize) -> Self {
        let mv = self.line.moves()[ply];
        match mv.from() {
            Some(from) => self.showing_arrow(ply, from, mv.to()),
            None => Self { at: ply + 1, squares: mv.to().into(), ..self },
        }
    }

    fn showing_arrow(self, at: usize, from: Square, to: Square) -> Self {
        Self { at, squares: Bitboard::from(from).with(to), arrows: vec![(from, to)], ..self }
    }
}

/// The plainest thing that speaks against the worse of two lines from one position.
pub fn against(worse: &Continuation, better: &Continuation, cost: Cost) -> Vec<Fact> {
    let mate = cost.cp.is_none().then(|| mate(worse, better)).flatten();
    // Once both lines reach play, they show what the threats come to.
    let cause = mate.or_else(|| match [worse, better].map(Haul::of) {
        [Some(worse), Some(better)] => material_fact(&worse, &better, cost),
        _ => threat_fact(worse, better),
    });
    cause.map_or_else(|| king_facts(worse, better), |cause| vec![cause])
}

fn mate(worse: &Continuation, better: &Continuation) -> Option<Fact> {
    let mover = worse.after(0).turn();
    let cases = [(Kind::Mate, !mover, worse, better), (Kind::MissedMate, mover, better, worse)];
    cases.into_iter().find_map(|(kind, winner, line, other)| {
        let won = |line: &Continuation| {
            line.end().outcome().filter(|&outcome| Outcome::winner(outcome) == Some(winner))
        };
        let outcome = won(line).filter(|_| won(other).is_none())?;
        let fact =
            Fact::new(kind, format!("After {line}, {outcome}."), line.clone(), other.clone());
        Some(fact.showing_move(line.moves().len() - 1))
    })
}

/// Further into play, a line is too unsure to promise anything.
const PLIES_TRUSTED: usize = 10;
/// Material explains a cost only if each pawn of it is worth this much, up to a piece's three.
const LEAST_CENTIPAWNS_A_PAWN: i32 = 25;

/// What a line wins or loses once its captures have settled.
struct Haul {
    /// As far as it takes to show the result.
    line: Continuation,
    /// The men that the line's first mover has gained on the opponent.
    men: ByRole<i32>,
}

impl Haul {
    /// `None` if the line comes to no rest in play.
    pub fn of(line: &Continuation) -> Option<Self> {
        let start = line.after(0);
        let haul = |plies: usize| {
            let [was, is] = [&start, &line.after(plies)].map(|at| surplus(at, start.turn()));
            Self { line: line.shortened(plies), men: ByRole::new_with(|role| is[role] - was[role]) }
        };
        let first = line.drops().max(1);
        let rests = (first..=first + PLIES_TRUSTED).filter(|&plies| is_at_rest(line, plies));
        let mut hauls = rests.rev().map(haul);
        let last = hauls.next()?;
        let men = last.men;
        Some(hauls.take_while(|earlier| earlier.men == men).last().unwrap_or(last))
    }

    fn pawns(&self) -> i32 {
        Role::ALL.into_iter().map(|role| self.men[role] * worth(role)).sum()
    }

    /// As in `After 17. dxc5, White has won a bishop for a pawn.`
    fn sentence(&self) -> String {
        let sign = self.pawns().signum();
        let men = |sign: i32| {
            let name = |role: Role| match self.men[role] * sign {
                ..=0 => None,
                1 => Some(format!("a {}", names::role(role))),
                count => Some(format!("{count} {}s", names::role(role))),
            };
            names::listed(&Role::ALL.into_iter().rev().filter_map(name).collect::<Vec<_>>(), "and")
        };
        let winner = names::side(self.line.after(0).turn() ^ (sign < 0));
        let result = match (sign, men(-sign)) {
            (0, _) => "neither side has won material".to_owned(),
            (_, price) if price.is_empty() => format!("{winner} has won {}", men(sign)),
            (_, price) => format!("{winner} has won {} for {price}", men(sign)),
        };
        format!("After {}, {result}.", self.line)
    }
}

fn material_fact(worse: &Haul, better: &Haul, cost: Cost) -> Option<Fact> {
    let gap = better.pawns() - worse.pawns();
    let fits = cost.cp.is_none_or(|cp| cp >= gap.min(3) * LEAST_CENTIPAWNS_A_PAWN);
    (gap > 0 && fits).then_some(())?;
    let (kind, shown, other) = if worse.pawns() < 0 {
        (Kind::Loses, worse, better)
    } else {
        (Kind::MissedGain, better, worse)
    };
    let winner = shown.line.after(0).turn() ^ (kind == Kind::Loses);
    let winners = shown.line.plies().enumerate().filter(|(_, (at, _))| at.turn() == winner);
    let prize = |mv: Move| mv.capture().max(mv.promotion()).map(worth);
    let (ply, _) = winners.min_by_key(|&(_, (_, mv))| Reverse(prize(mv)))?;
    let text = format!("{} {}", shown.sentence(), other.sentence());
    Some(Fact::new(kind, text, shown.line.clone(), other.line.clone()).showing_move(ply))
}

/// Whether, after so many plies, the line goes on with a quiet move of play, or the game is over.
fn is_at_rest(line: &Continuation, plies: usize) -> bool {
    let position = line.after(plies);
    let Some(&next) = line.moves().get(plies) else {
        return plies == line.moves().len() && position.outcome().is_some();
    };
    let is_forcing = next.is_capture() || next.is_promotion() || position.after(next).is_check();
    !position.is_check() && !is_forcing
}

/// How many more of each kind a side has than its opponent, on the board and in hand.
fn surplus(position: &Position, side: Color) -> ByRole<i32> {
    let count = |role: Role, side: Color| {
        position.board().by_piece(role.of(side)).count() as i32
            + i32::from(position.hand(side).count(role))
    };
    ByRole::new_with(|role| count(role, side) - count(role, !side))
}

/// In pawns. The king is dearer than anything that it could take.
pub fn worth(role: Role) -> i32 {
    ByRole { pawn: 1, knight: 3, bishop: 3, rook: 5, queen: 9, king: 100 }[role]
}

/// A threat that arises later in a line has little to do with its first drop.
const LATEST_PLY: usize = 4;

/// A man that is attacked and undefended, or attacked by a cheaper man.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Threat {
    victim: (Square, Piece),
    pub attacker: (Square, Role),
}

/// A threat that lasts to the end of one line's drops and not of the other's, if that leaves the
/// mover more at stake in the worse line.
fn threat_fact(worse: &Continuation, better: &Continuation) -> Option<Fact> {
    let mover = worse.after(0).turn();
    let [worse, better] = [worse, better].map(|line| line.shortened(line.drops()));
    let exposure = |line: &Continuation| {
        let dearest =
            |side| threats(line.end().board(), side).first().copied().map_or(0, Threat::worth);
        dearest(mover) - dearest(!mover)
    };
    (exposure(&worse) > exposure(&better)).then_some(())?;
    lasting(Kind::Hangs, mover, &worse, &better)
        .or_else(|| lasting(Kind::MissedThreat, !mover, &better, &worse))
}

fn lasting(kind: Kind, side: Color, line: &Continuation, other: &Continuation) -> Option<Fact> {
    let (length, end) = (line.moves().len(), other.moves().len());
    // A threat that only the other line's last drop lifts was there all along.
    let last_two = end.saturating_sub(1).max(1)..=end;
    let elsewhere: Vec<_> =
        last_two.flat_map(|plies| threats(other.after(plies).board(), side)).collect();
    threats(line.end().board(), side).into_iter().find_map(|threat| {
        let stands = |&plies: &usize| threats(line.after(plies).board(), side).contains(&threat);
        let since = (1..=length).rev().take_while(stands).last()?;
        // The search must have had a turn in which to meet it.
        let is_tested = length - since >= 2 || !line.end().is_drop_phase();
        // Another man that hangs on the same square would belie the contrast.
        let is_news = elsewhere.iter().all(|other| other.victim.0 != threat.victim.0);
        (since <= LATEST_PLY && is_tested && is_news).then_some(())?;
        let ((square, piece), (from, role)) = (threat.victim, threat.attacker);
        let text = format!(
            "After {}, the {} on {square} hangs to the {} on {from}, and it still does when the \
             searched drops end. In the line of {} it does not.",
            line.shortened(since),
            names::piece(piece),
            names::role(role),
            other.names().next()?,
        );
        Some(Fact::new(kind, text, line.clone(), other.clone()).showing_arrow(since, from, square))
    })
}

/// Those against one side, the dearest victim first.
fn threats(board: &Board, side: Color) -> Vec<Threat> {
    let men = board.by_color(side).into_iter();
    let mut threats: Vec<_> = men.filter_map(|square| Threat::against(board, square)).collect();
    threats.sort_by_key(|threat| -threat.worth());
    threats
}

impl Threat {
    pub(crate) fn against(board: &Board, square: Square) -> Option<Self> {
        let victim @ (_, Piece { color, role }) = (square, board.piece_at(square)?);
        let attackers = board.attacks_to(square, !color, board.occupied()).into_iter();
        let attackers = attackers.filter_map(|from| Some((from, board.role_at(from)?)));
        let attacker = attackers.min_by_key(|&(_, role)| worth(role))?;
        // A defender may stand behind the attacker.
        let is_defended =
            board.attacks_to(square, color, board.occupied().without(attacker.0)).any();
        let hangs = role != Role::King && (!is_defended || worth(attacker.1) < worth(role));
        hangs.then_some(Self { victim, attacker })
    }

    fn worth(self) -> i32 {
        worth(self.victim.1.role)
    }
}

/// A smaller difference in attacked squares comes and goes.
const TELLING_SQUARES: usize = 2;
const PLIES_COMPARED: usize = 6;

/// How the kings fare: what goes with a cost that has no plainer cause.
fn king_facts(worse: &Continuation, better: &Continuation) -> Vec<Fact> {
    let mover = worse.after(0).turn();
    // Each side has had as many turns in both lines, and it is the mover's again.
    let longest = worse.moves().len().min(better.moves().len()).min(PLIES_COMPARED);
    let plies = (0..=longest).rfind(|&plies| worse.after(plies).turn() == mover).unwrap_or(0);
    let [worse, better] = &[worse, better].map(|line| line.shortened(plies));
    let facts = [
        pressure(Kind::Shelter, mover, worse, better),
        pressure(Kind::MissedAttack, !mover, better, worse),
        room(worse, better),
    ];
    facts.into_iter().flatten().collect()
}

fn pressure(kind: Kind, side: Color, line: &Continuation, other: &Continuation) -> Option<Fact> {
    let attacked = |line: &Continuation| {
        let end = line.end();
        Some(attacks::king_attacks(end.board().king_of(side)?) & attacked_by(end.board(), !side))
    };
    let (squares, fewer) = (attacked(line)?, attacked(other)?.count());
    (squares.count() >= fewer + TELLING_SQUARES).then_some(())?;
    let (count, [attacker, owner]) = (squares.count(), [!side, side].map(names::side));
    let claim = format!("{attacker} attacks {count} squares next to {owner}'s king");
    fact(kind, &claim, squares, fewer, line, other)
}

fn room(worse: &Continuation, better: &Continuation) -> Option<Fact> {
    let targets = |line: &Continuation| {
        let end = line.end();
        let setup = end.setup().filter(|setup| setup.hand(setup.turn()).holds(Role::King))?;
        Some(setup.targets(Role::King))
    };
    let (squares, more) = (targets(worse)?, targets(better)?.count());
    (more >= 2 * squares.count() + TELLING_SQUARES).then_some(())?;
    let owner = names::side(worse.after(0).turn());
    let claim = format!("{owner}'s king in hand has {}", counted(squares.count(), "legal square"));
    fact(Kind::Room, &claim, squares, more, worse, better)
}

fn fact(
    kind: Kind,
    claim: &str,
    squares: Bitboard,
    count_elsewhere: usize,
    line: &Continuation,
    other: &Continuation,
) -> Option<Fact> {
    let rival = other.names().next()?;
    let text = format!("After {line}, {claim}, against {count_elsewhere} in the line of {rival}.");
    Some(Fact { squares, ..Fact::new(kind, text, line.clone(), other.clone()) })
}

#[cfg(test)]
mod tests {
    use tabiya_rules::notation::play_score;
    use tabiya_rules::{Game, Variant};

    use super::*;

    /// What is said against the line `worse` beside `better`, both after `opening`.
    fn facts(
        variant: Variant,
        opening: &str,
        lines: [&str; 2],
        cp: Option<i32>,
    ) -> Vec<(Kind, String)> {
        let mut game = Game::new(variant);
        play_score(&mut game, opening).unwrap();
        let (start, plies) = (game.position(), game.moves().len());
        let [worse, better] = lines.map(|line| {
            let mut game = game.clone();
            play_score(&mut game, line).unwrap();
            Continuation::new(start, &game.moves()[plies..])
        });
        let facts =
            against(&worse, &better, Cost { cp, chances: 10.0, loss: None, is_drop: false });
        facts.into_iter().map(|fact| (fact.kind, fact.text)).collect()
    }

    #[test]
    fn a_mate_is_shown_to_its_end() {
        let allowed = facts(Variant::Chess, "f3 e5", ["g4 Qh4#", "e4 Nf6"], None);
        assert_eq!(allowed, [(Kind::Mate, "After 2. g4 Qh4#, Black mates.".into())]);
        let missed = facts(Variant::Chess, "f3 e5 g4", ["d6 h3", "Qh4#"], None);
        assert_eq!(missed, [(Kind::MissedMate, "After 2... Qh4#, Black mates.".into())]);
    }

    #[test]
    fn material_is_counted_once_the_captures_settle() {
        let lines = ["Nxe5 Nxe5 d4 Ng6", "Bc4 Bc5 c3"];
        let text = "After 3. Nxe5 Nxe5, Black has won a knight for a pawn. \
                After 3. Bc4, neither side has won material.";
        assert_eq!(
            facts(Variant::Chess, "e4 e5 Nf3 Nc6", lines, Some(200)),
            [(Kind::Loses, text.into())]
        );
        // It cannot be what so small a cost is about.
        assert_eq!(facts(Variant::Chess, "e4 e5 Nf3 Nc6", lines, Some(20)), []);
        // Nor is a capture a gain when the line stops before the answer.
        assert_eq!(facts(Variant::Chess, "e4 e5 Nf3 Nc6", ["Bc4 Bc5", "Nxe5"], Some(200)), []);
    }

    #[test]
    fn nothing_is_said_for_the_worse_line() {
        let lines = ["Bc4 Bc5 c3", "Nxe5 Nxe5 d4 Ng6"];
        assert_eq!(facts(Variant::Chess, "e4 e5 Nf3 Nc6", lines, Some(200)), []);
        let lines = ["Nf3 a7 a2 b7", "Nd4 a7 a2 b7"];
        assert_eq!(facts(Variant::RandomOpening, "h2 e5", lines, Some(200)), []);
    }

    #[test]
    fn a_threat_counts_only_if_it_lasts() {
        let kinds =
            |worse| facts(Variant::RandomOpening, "h2 a7", [worse, "Nb1 e5 a2 b7"], Some(90));
        let text = "After 2. N@d4 P@e5, the white knight on d4 hangs to the pawn on e5, and it still \
                does when the searched drops end. In the line of N@b1 it does not.";
        assert_eq!(kinds("Nd4 e5 a2 b7"), [(Kind::Hangs, text.into())]);
        assert_eq!(kinds("Nd4 Rd8 c3 b7"), []);
    }

    #[test]
    fn a_threat_is_no_news_if_the_better_line_leaves_a_man_to_it_too() {
        let lines = ["Nc7 g2 f7 Kg1", "c7 f2 f7 b3"];
        assert_eq!(facts(Variant::RandomOpening, "Rc1", lines, Some(90)), []);
    }

    #[test]
    fn a_threat_is_no_news_if_it_stands_until_the_better_lines_last_drop() {
        let lines = |better| {
            facts(Variant::RandomOpening, "Ra1 Ba8 h2 Bh8", ["h3 h7 g2 h6", better], Some(90))
        };
        assert_eq!(lines("b2 h7 g2 h6")[0].0, Kind::Hangs);
        assert_eq!(lines("h4 h7 g2 g7"), []);
    }

    #[test]
    fn pressure_on_the_king_goes_with_a_diffuse_cost() {
        let text = "After 2. P@a2 Q@f3, Black attacks 4 squares next to White's king, \
                against 0 in the line of P@b2.";
        let found = facts(Variant::RandomOpening, "Kg1 a7", ["a2 Qf3", "b2 b7"], Some(90));
        assert_eq!(found, [(Kind::Shelter, text.into())]);
    }
}
