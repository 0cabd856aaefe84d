//! The kings' shelter, and castling.

use shakmaty::{Bitboard, Board, Color, File, Move, Piece, Position as _, Square, attacks};

use super::{Fact, Kind, counted};
use crate::notation::names;
use crate::rules::{Position, Setup};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Shelter {
    king: Square,
    /// The side's pawns on the king's file or next to it, one or two ranks ahead.
    pawns: Bitboard,
    /// The squares next to the king that the opponent attacks.
    attacked: Bitboard,
}

impl Shelter {
    fn of(board: &Board, color: Color) -> Option<Self> {
        let king = board.king_of(color)?;
        let around = attacks::king_attacks(king);
        let abreast = around.with(king) & king.rank();
        let forward = color.fold_wb(8, -8);
        let ahead = abreast.shift(forward) | abreast.shift(2 * forward);
        let is_attacked =
            |&square: &Square| board.attacks_to(square, !color, board.occupied()).any();
        Some(Self {
            king,
            pawns: ahead & board.by_piece(color.pawn()),
            attacked: around.into_iter().filter(is_attacked).collect(),
        })
    }
}

/// Each king's shelter, if the drop changes it.
pub(super) fn shelter(before: &Position, after: &Position) -> Vec<Fact> {
    let fact = |color: Color| {
        let (old, new) = (Shelter::of(before.board(), color), Shelter::of(after.board(), color)?);
        let change = |part: fn(Shelter) -> Bitboard| match old.map(|old| part(old).count()) {
            Some(count) if count != part(new).count() => format!(" (before: {count})"),
            _ => String::new(),
        };
        let text = format!(
            "{}'s king on {} has {} in front{}, and {} attacks {} next to it{}.",
            names::side(color),
            new.king,
            counted(new.pawns.count(), "pawn"),
            change(|shelter| shelter.pawns),
            names::side(!color),
            counted(new.attacked.count(), "square"),
            change(|shelter| shelter.attacked),
        );
        (old != Some(new)).then(|| Fact::new(Kind::Shelter, new.pawns.with(new.king), text))
    };
    [before.turn(), !before.turn()].into_iter().filter_map(fact).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Castling {
    Earned,
    /// King and rook each stand on their square, or are in hand while it is empty.
    Open,
    Lost,
}

impl Castling {
    fn with_rook_on(corner: Square, color: Color, position: &Position) -> Self {
        let earned = match position {
            Position::Drops(setup) => setup.castling_rooks(),
            Position::Play(chess) => chess.castles().castling_rights(),
        };
        let may_stand = |piece: Piece, square| match position.board().piece_at(square) {
            Some(occupant) => occupant == piece,
            None => position.hand(color).holds(piece.role),
        };
        let home = Square::from_coords(File::E, color.backrank());
        if earned.contains(corner) {
            Self::Earned
        } else if may_stand(color.king(), home) && may_stand(color.rook(), corner) {
            Self::Open
        } else {
            Self::Lost
        }
    }
}

/// Castling that the drop earns or rules out, or that a drop on the first rank leaves open.
pub(super) fn castling(setup: &Setup, after: &Position, drop: Move) -> Vec<Fact> {
    if !setup.earns_castling() {
        return Vec::new();
    }
    let before = Position::Drops(setup.clone());
    let mut facts = Vec::new();
    for color in [setup.turn(), !setup.turn()] {
        let corners = setup
            .variant()
            .castling_files()
            .map(|file| Square::from_coords(file, color.backrank()));
        let is_at_stake = color == setup.turn() && drop.to().rank() == color.backrank();
        for (state, verb) in [
            (Castling::Earned, "earns"),
            (Castling::Lost, "loses"),
            (Castling::Open, "can still earn"),
        ] {
            let applies = corners.map(|corner| {
                let [old, new] =
                    [&before, after].map(|at| Castling::with_rook_on(corner, color, at));
                old == Castling::Open && new == state && (new != old || is_at_stake)
            });
            let (wing, squares) = match applies {
                [true, true] => ("either side", Bitboard::from_iter(corners)),
                [true, false] => ("the queen's side", corners[0].into()),
                [false, true] => ("the king's side", corners[1].into()),
                [false, false] => continue,
            };
            let text = format!("{} {verb} the right to castle on {wing}.", names::side(color));
            facts.push(Fact::new(Kind::Castling, squares, text));
        }
    }
    facts
}
