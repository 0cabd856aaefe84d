//! Things that a drop may do, which a game's theory then prices. None is assumed to be good or bad.

use shakmaty::Role::{Bishop, King, Knight, Pawn, Queen, Rook};
use shakmaty::{Bitboard, File, Rank, Role, Square, attacks};

use crate::cause::features::{Man, aim_at_king, guard, obstruction, shelter, target, threats};

pub(super) struct Habit {
    /// For programs.
    pub name: &'static str,
    /// It goes on from "Don't", or stands alone.
    pub words: &'static str,
    pub is_shown_by: fn(&Man) -> bool,
}

const fn habit(name: &'static str, words: &'static str, is_shown_by: fn(&Man) -> bool) -> Habit {
    Habit { name, words, is_shown_by }
}

pub(super) const HABITS: [Habit; 36] = [
    habit("en-prise", "drop a man where it can be won", |man| target(man).is_some()),
    habit("threat", "attack a dearer or unguarded man", |man| threats(man).is_some()),
    habit("guard", "guard a man that is attacked", |man| guard(man).is_some()),
    habit("obstruction", "shut in your own bishop, rook or queen", |man| {
        obstruction(man).is_some()
    }),
    habit("aim-at-king", "aim at the squares next to the enemy king", |man| {
        aim_at_king(man).is_some()
    }),
    habit("shelter", "put a pawn, knight or bishop just before your king", |man| {
        shelter(man).is_some()
    }),
    habit("invader", "put a piece in the opponent's half", |man| {
        !is(man, Pawn) && rank(man) > Rank::Fourth
    }),
    habit("king-on-wing", "put the king on one of the two outer files of a wing", |man| {
        is(man, King) && from_edge(man) < 2
    }),
    habit("king-at-home", "keep the king on its first rank", |man| {
        is(man, King) && rank(man) == Rank::First
    }),
    habit("king-behind-pawns", "put the king right behind two of its pawns", |man| {
        is(man, King) && (man.reach & own(man, Pawn)).more_than_one()
    }),
    habit("king-in-corner", "put the king in a corner", |man| {
        is(man, King) && Bitboard::CORNERS.contains(man.square)
    }),
    habit("opposite-wings", "put the king on the other side from the enemy king", |man| {
        is(man, King) && is_on_side_of(man, man.theirs) == Some(false)
    }),
    habit("pawn-storm", "storm the enemy king with pawns, if yours is on the other side", |man| {
        let is_free = is_on_side_of(man, man.ours) == Some(false);
        is(man, Pawn)
            && rank(man) >= Rank::Fourth
            && is_free
            && is_on_side_of(man, man.theirs) == Some(true)
    }),
    habit("knight-near-king", "put a knight on the enemy king's side", |man| {
        is(man, Knight) && is_on_side_of(man, man.theirs) == Some(true)
    }),
    habit(
        "bishop-towards-king",
        "point a bishop at the enemy king, even through other men",
        |man| {
            let zone = man.board.king_of(!man.piece.color).map(attacks::king_attacks);
            is(man, Bishop)
                && attacks::bishop_attacks(man.square, Bitboard::EMPTY)
                    .intersects(zone.unwrap_or_default())
        },
    ),
    habit("loose-king", "put a pawn of your king's wing on its fourth rank", |man| {
        is(man, Pawn)
            && from_edge(man) < 3
            && rank(man) >= Rank::Fourth
            && is_on_side_of(man, man.ours) == Some(true)
    }),
    habit("centre-pawn", "put a d- or e-pawn on its fourth rank", |man| {
        is(man, Pawn) && from_edge(man) == 3 && rank(man) >= Rank::Fourth
    }),
    habit("bishop-pawn", "put a c- or f-pawn on its fourth rank", |man| {
        is(man, Pawn) && from_edge(man) == 2 && rank(man) >= Rank::Fourth
    }),
    habit("wing-pawn", "advance a pawn on the two outer files of a wing", |man| {
        is(man, Pawn) && from_edge(man) < 2 && rank(man) > Rank::Second
    }),
    habit("pawn-at-home", "keep a pawn of the four middle files on its second rank", |man| {
        is(man, Pawn) && from_edge(man) >= 2 && rank(man) == Rank::Second
    }),
    habit("pawn-chain", "put a pawn where it guards another, or is guarded by one", |man| {
        is(man, Pawn) && diagonal_neighbours(man.square).intersects(own(man, Pawn))
    }),
    habit("doubled-pawn", "double your pawns", |man| {
        is(man, Pawn) && (own(man, Pawn) & man.square.file()).more_than_one()
    }),
    habit("knight-on-edge", "put a knight on the a- or h-file", |man| {
        is(man, Knight) && from_edge(man) == 0
    }),
    habit("central-knight", "put a knight on one of the four middle files", |man| {
        is(man, Knight) && from_edge(man) >= 2
    }),
    habit("developed-knight", "put a knight on its second or third rank", |man| {
        is(man, Knight) && matches!(rank(man), Rank::Second | Rank::Third)
    }),
    habit("bishop-at-home", "keep a bishop on its first two ranks", |man| {
        is(man, Bishop) && rank(man) <= Rank::Second
    }),
    habit("bishop-on-edge", "put a bishop on the a- or h-file", |man| {
        is(man, Bishop) && from_edge(man) == 0
    }),
    habit("long-diagonal", "put a bishop on a long diagonal", |man| {
        is(man, Bishop) && LONG_DIAGONALS.contains(man.square)
    }),
    habit("bishops-alike", "put both bishops on one colour", |man| {
        is(man, Bishop) && (own(man, Bishop) & shade(man.square)).more_than_one()
    }),
    habit("central-rook", "put a rook on one of the four middle files", |man| {
        is(man, Rook) && from_edge(man) >= 2
    }),
    habit("lifted-rook", "put a rook beyond its second rank", |man| {
        is(man, Rook) && rank(man) > Rank::Second
    }),
    habit("central-queen", "put the queen on one of the four middle files", |man| {
        is(man, Queen) && from_edge(man) >= 2
    }),
    habit("forward-queen", "put the queen beyond her second rank", |man| {
        is(man, Queen) && rank(man) > Rank::Second
    }),
    habit("facing-king", "put a rook or the queen on the enemy king's file", |man| {
        (is(man, Rook) || is(man, Queen))
            && (man.theirs & man.board.kings()).intersects(man.square.file())
    }),
    habit("forward-minor", "put a knight or bishop on its fourth rank", |man| {
        (is(man, Knight) || is(man, Bishop)) && rank(man) == Rank::Fourth
    }),
    habit("pawn-guard", "put a piece where a pawn guards it", |man| {
        !is(man, Pawn)
            && attacks::pawn_attacks(!man.piece.color, man.square).intersects(own(man, Pawn))
    }),
];

const LONG_DIAGONALS: Bitboard = Bitboard(0x8142_2418_1824_4281);

fn is(man: &Man, role: Role) -> bool {
    man.piece.role == role
}

fn own(man: &Man, role: Role) -> Bitboard {
    man.ours & man.board.by_role(role)
}

fn rank(man: &Man) -> Rank {
    man.piece.color.relative_rank(man.square.rank())
}

fn from_edge(man: &Man) -> u32 {
    files_from_edge(man.square)
}

pub(crate) fn files_from_edge(square: Square) -> u32 {
    square.file().distance(File::A).min(square.file().distance(File::H))
}

/// Whether the man is on the same four files as the king among these men, if there is one.
fn is_on_side_of(man: &Man, men: Bitboard) -> Option<bool> {
    let king = (men & man.board.kings()).first()?;
    Some((king.file() < File::E) == (man.square.file() < File::E))
}

fn diagonal_neighbours(square: Square) -> Bitboard {
    attacks::bishop_attacks(square, Bitboard::FULL)
}

fn shade(square: Square) -> Bitboard {
    if square.is_light() { Bitboard::LIGHT_SQUARES } else { Bitboard::DARK_SQUARES }
}
