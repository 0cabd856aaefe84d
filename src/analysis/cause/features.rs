//! What a coach would say for or against one man on a board.
//!
//! The values only choose which remark to make. That a square is bad at all is for a search to say.

use shakmaty::{Bitboard, Board, File, Piece, Rank, Role, Square, attacks};
use tabiya_rules::notation::names;
use tabiya_rules::pawn_attacks;

use super::{Remark, dearest, men};
use crate::facts::{Threat, worth};
use crate::words::counted;

/// Each gives a value in rough centipawns, and words that go on from "it".
const FEATURES: [fn(&Man) -> Option<Feature>; 16] = [
    target,
    exposed_king,
    bare_king,
    central_king,
    threats,
    aim_at_king,
    shelter,
    guard,
    mobility,
    obstruction,
    open_file,
    advanced_pawn,
    centre,
    mid_board,
    rim,
    advanced_king,
];

/// The place of [`target`].
pub(super) const TARGET: usize = 0;
/// The place of [`mobility`], which says little until the board is full.
const MOBILITY: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Feature {
    /// Above zero it speaks for the man.
    pub value: i32,
    pub remark: Remark,
}

/// What each feature says of a man, in a fixed order.
pub(super) type Features = [Option<Feature>; FEATURES.len()];

pub(crate) struct Man<'a> {
    pub board: &'a Board,
    pub square: Square,
    pub piece: Piece,
    pub reach: Bitboard,
    pub ours: Bitboard,
    pub theirs: Bitboard,
}

pub(super) fn features(board: &Board, square: Square, is_finished: bool) -> Features {
    let man = Man::on(board, square);
    let mut all = FEATURES.map(|feature| feature(man.as_ref()?));
    all[MOBILITY].take_if(|_| !is_finished);
    all
}

impl<'a> Man<'a> {
    pub(crate) fn on(board: &'a Board, square: Square) -> Option<Self> {
        let piece = board.piece_at(square)?;
        let (ours, theirs) = (board.by_color(piece.color), board.by_color(!piece.color));
        Some(Self { board, square, piece, reach: board.attacks_from(square), ours, theirs })
    }

    fn pointing_at(&self, value: i32, verb: &str, squares: Bitboard) -> Option<Feature> {
        let named = dearest(self.board, squares);
        let words = format!("{verb} {}", men(self.board, named.clone()));
        let remark = Remark::new(words, named.into_iter().map(|to| (self.square, to)));
        squares.any().then_some(Feature { value, remark })
    }

    fn saying(&self, value: i32, words: String) -> Feature {
        Feature { value, remark: Remark::about(words, self.square) }
    }

    fn is(&self, roles: &[Role]) -> Option<()> {
        roles.contains(&self.piece.role).then_some(())
    }

    /// No coach would praise a king for its work.
    fn is_no_king(&self) -> Option<()> {
        (self.piece.role != Role::King).then_some(())
    }

    fn attackers(&self, square: Square) -> Bitboard {
        self.board.attacks_to(square, !self.piece.color, self.board.occupied())
    }

    /// The ranks by which a square is ahead of it.
    fn ahead(&self, square: Square) -> i32 {
        (square.rank() - self.square.rank()) * self.piece.color.fold_wb(1, -1)
    }
}

fn prize(board: &Board, square: Square) -> i32 {
    15 + 12 * board.role_at(square).map_or(0, worth).min(5)
}

pub(crate) fn target(man: &Man) -> Option<Feature> {
    let (from, role) = Threat::against(man.board, man.square)?.attacker;
    let rest = if worth(role) < worth(man.piece.role) { "" } else { ", and has no guard" };
    let words = format!("is attacked by {}{rest}", men(man.board, [from]));
    let remark = Remark::new(words, [(from, man.square)]);
    Some(Feature { value: -prize(man.board, man.square), remark })
}

fn exposed_king(man: &Man) -> Option<Feature> {
    man.is(&[Role::King])?;
    let zone = man.reach.with(man.square);
    let attackers: Bitboard = zone.into_iter().flat_map(|square| man.attackers(square)).collect();
    let named = dearest(man.board, attackers);
    let words = format!("has squares next to it under fire from {}", men(man.board, named.clone()));
    let arrow = |from| Some((from, (man.board.attacks_from(from) & man.reach).first()?));
    let remark = Remark::new(words, named.into_iter().filter_map(arrow));
    attackers.any().then(|| Feature { value: -16 * attackers.count() as i32, remark })
}

fn bare_king(man: &Man) -> Option<Feature> {
    man.is(&[Role::King])?;
    let file = man.square.file();
    let mut pawns = (man.ours & man.board.pawns() & file).into_iter();
    let words = format!("has no pawn in front of it on the {file}-file");
    (!pawns.any(|pawn| man.ahead(pawn) > 0)).then(|| man.saying(-20, words))
}

fn central_king(man: &Man) -> Option<Feature> {
    man.is(&[Role::King])?;
    let is_central = matches!(man.square.file(), File::D | File::E);
    is_central.then(|| man.saying(-18, "stands in the centre, where files open first".to_owned()))
}

fn advanced_king(man: &Man) -> Option<Feature> {
    man.is(&[Role::King])?;
    let is_out = man.piece.color.relative_rank(man.square.rank()) > Rank::Second;
    let words = "is far from its first rank, and so can be attacked from every side";
    is_out.then(|| man.saying(-24, words.to_owned()))
}

pub(crate) fn threats(man: &Man) -> Option<Feature> {
    man.is_no_king()?;
    let is_cheaper = |square| man.board.role_at(square).map_or(0, worth) > worth(man.piece.role);
    let is_unguarded = |square| man.attackers(square).is_empty();
    let victims = (man.reach & man.theirs).without(man.board.kings()).into_iter();
    let victims: Bitboard = victims.filter(|&it| is_cheaper(it) || is_unguarded(it)).collect();
    man.pointing_at(victims.into_iter().map(|it| prize(man.board, it)).sum(), "attacks", victims)
}

pub(crate) fn aim_at_king(man: &Man) -> Option<Feature> {
    man.is_no_king()?;
    let king = man.board.king_of(!man.piece.color)?;
    let hit = man.reach & attacks::king_attacks(king);
    let (side, squares) = (names::side(!man.piece.color), hit.into_iter().collect::<Vec<_>>());
    let words = format!("hits {} next to {side}'s king on {king}", names::listed(&squares, "and"));
    let remark = Remark::new(words, squares.into_iter().map(|to| (man.square, to)));
    hit.any().then(|| Feature { value: 10 + 10 * hit.count() as i32, remark })
}

pub(crate) fn shelter(man: &Man) -> Option<Feature> {
    man.is(&[Role::Pawn, Role::Knight, Role::Bishop])?;
    let king = man.board.king_of(man.piece.color)?;
    (king.distance(man.square) == 1 && man.ahead(king) < 0).then_some(())?;
    man.pointing_at(if man.piece.role == Role::Pawn { 22 } else { 14 }, "shelters", king.into())
}

pub(crate) fn guard(man: &Man) -> Option<Feature> {
    man.is_no_king()?;
    let mut without = man.board.clone();
    without.discard_piece_at(man.square);
    let is_saved = |&square: &Square| {
        Threat::against(&without, square).is_some() && Threat::against(man.board, square).is_none()
    };
    let wards: Bitboard = (man.reach & man.ours).into_iter().filter(is_saved).collect();
    man.pointing_at(wards.into_iter().map(|it| prize(man.board, it) * 2 / 3).sum(), "guards", wards)
}

fn mobility(man: &Man) -> Option<Feature> {
    man.is(&[Role::Knight, Role::Bishop, Role::Rook, Role::Queen])?;
    let [left, right] = pawn_attacks(!man.piece.color, man.theirs & man.board.pawns());
    let (moves, usual) = (man.reach & !man.ours, if man.piece.role == Role::Queen { 6 } else { 4 });
    let squares = moves & !(left | right);
    let [listed, covered] = [squares, moves & !squares]
        .map(|it| names::listed(&it.into_iter().collect::<Vec<_>>(), "and"));
    let words = match (squares.count(), moves == squares) {
        (0, true) => "is boxed in by its own men, and cannot move".to_owned(),
        (0, false) => format!("has no good move, since enemy pawns cover {covered}"),
        (count @ 7.., _) => format!("has free play, with {count} moves that no enemy pawn covers"),
        (count, _) if count >= usual => format!("has free play, with moves to {listed}"),
        (_, true) => format!("is cramped, and can move only to {listed}"),
        (_, false) => {
            format!("is left with just {listed} to move to, since enemy pawns cover {covered}")
        }
    };
    let remark = Remark::about(words, squares.with(man.square));
    Some(Feature { value: 5 * (squares.count() as i32 - usual as i32), remark })
}

fn mid_board(man: &Man) -> Option<Feature> {
    man.is(&[Role::Rook, Role::Queen])?;
    let words = "stands out in the middle ranks, where cheaper men can chase it".to_owned();
    (Rank::Third..=Rank::Sixth).contains(&man.square.rank()).then(|| man.saying(-14, words))
}

fn rim(man: &Man) -> Option<Feature> {
    man.is(&[Role::Knight, Role::Bishop])?;
    let words = "stands on the edge of the board".to_owned();
    matches!(man.square.file(), File::A | File::H).then(|| man.saying(-4, words))
}

pub(crate) fn obstruction(man: &Man) -> Option<Feature> {
    let blocked = |from| {
        let (piece, men) = (man.board.piece_at(from)?, man.board.occupied());
        let moves = |men| attacks::attacks(from, piece, men).without(man.ours).count();
        let (has, could) = (moves(men), moves(men.without(man.square)));
        (has <= 2 && could >= has + 3).then(|| (could - has, from))
    };
    let (lost, slider) = (man.ours & man.board.sliders()).into_iter().filter_map(blocked).max()?;
    let words = format!("shuts in {}", men(man.board, [slider]));
    Some(Feature { value: -4 * lost as i32, remark: Remark::new(words, [(slider, man.square)]) })
}

fn open_file(man: &Man) -> Option<Feature> {
    man.is(&[Role::Rook])?;
    let file = man.square.file();
    let words = format!("has the {file}-file, with no pawn of its own in the way");
    (man.ours & man.board.pawns()).is_disjoint(file).then(|| man.saying(15, words))
}

fn advanced_pawn(man: &Man) -> Option<Feature> {
    man.is(&[Role::Pawn])?;
    let steps = man.piece.color.relative_rank(Rank::Eighth).distance(man.square.rank()) as usize;
    let words = format!("is {} from queening", counted(steps, "step"));
    (steps <= 2).then(|| man.saying(45 - 15 * steps as i32, words))
}

fn centre(man: &Man) -> Option<Feature> {
    man.is(&[Role::Pawn, Role::Knight])?;
    let held: Vec<_> = (man.reach & Bitboard::CENTER & !man.board.occupied()).into_iter().collect();
    let words = format!("controls {} in the centre", names::listed(&held, "and"));
    let remark = Remark::new(words, held.iter().map(|&to| (man.square, to)));
    (!held.is_empty()).then(|| Feature { value: 6 + 4 * held.len() as i32, remark })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(board: &str, square: Square) -> Vec<String> {
        let all = features(&board.parse().unwrap(), square, true);
        all.into_iter().flatten().map(|feature| feature.remark.words).collect()
    }

    #[test]
    fn a_man_is_described_by_what_it_does_and_suffers() {
        assert_eq!(
            said("r3k3/2N5/1p6/8/8/8/8/4K3", Square::C7),
            [
                "attacks the rook on a8",
                "has free play, with moves to b5, d5, a6, e6, a8 and e8",
                "controls d5 in the centre"
            ]
        );
        assert_eq!(
            said("4k3/8/8/8/7q/8/8/3K4", Square::D1),
            [
                "has squares next to it under fire from the queen on h4",
                "has no pawn in front of it on the d-file",
                "stands in the centre, where files open first"
            ]
        );
        assert_eq!(
            said("4k3/8/8/8/8/2p5/1P1P4/2B1K3", Square::D2),
            ["attacks the pawn on c3", "shelters the king on e1", "shuts in the bishop on c1"]
        );
    }
}
