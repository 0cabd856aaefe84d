//! A drop or move in 16 bits, for the hash table.

use bytemuck::{Pod, Zeroable};
use shakmaty::{Bitboard, Chess, Move, Position as _, Role, Square, attacks};
use tabiya_rules::{FlatMove, Position, pawn_pushes};

use super::pins::keeps_king_safe;

/// Six bits for each square, then three for the role that is dropped or promoted to, then one for
/// castling and en passant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct PackedMove(u16);

impl PackedMove {
    pub(crate) const NONE: Self = Self(0);
    const SPECIAL: u16 = 1 << 15;

    #[inline]
    pub fn of(mv: FlatMove) -> Self {
        let role = if mv.is_drop() { Some(mv.role()) } else { mv.promotion() };
        let squares = mv.to() as u16 | (mv.origin() as u16) << 6;
        let is_special = mv.castling_side().is_some() || mv.is_en_passant();
        let special = if is_special { Self::SPECIAL } else { 0 };
        Self(squares | role.map_or(0, |role| (role as u16) << 12) | special)
    }

    /// The move, if it is legal here. After a hash collision the bits may be anything.
    pub(crate) fn unpack(self, position: &Position) -> Option<FlatMove> {
        let square = |bits: u16| Square::new(u32::from(bits & 63));
        let (from, to, role) =
            (square(self.0 >> 6), square(self.0), Role::try_from(self.0 >> 12 & 7).ok());
        match position {
            _ if self == Self::NONE => None,
            Position::Drops(setup) => role
                .filter(|&role| setup.targets(role).contains(to))
                .map(|role| Move::Put { role, to }.into()),
            Position::Play(chess) if self.0 & Self::SPECIAL != 0 => {
                chess.legal_moves().into_iter().map(FlatMove::from).find(|&mv| Self::of(mv) == self)
            }
            Position::Play(chess) => normal_move(chess, from, to, role),
        }
    }
}

fn normal_move(
    chess: &Chess,
    from: Square,
    to: Square,
    promotion: Option<Role>,
) -> Option<FlatMove> {
    let (board, us) = (chess.board(), chess.turn());
    let role = board.role_at(from).filter(|_| chess.us().contains(from))?;
    let mut reach = attacks::attacks(from, role.of(us), board.occupied()) & !chess.us();
    if role == Role::Pawn {
        reach = (reach & chess.them()) | pawn_pushes(us, from.into(), board.occupied());
    }
    let must_promote = role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
    let promotion_fits = match promotion {
        Some(Role::Pawn | Role::King) => false,
        _ => promotion.is_some() == must_promote,
    };
    (reach.contains(to) && promotion_fits && keeps_king_safe(chess, role, from, to))
        .then(|| FlatMove::onto(board, role, from, to).promoting(promotion))
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::random_positions;

    #[test]
    fn legal_moves_round_trip_and_no_bits_make_an_illegal_one() {
        for (index, position) in random_positions(2).take(5000).enumerate() {
            let legal = position.legal_moves();
            for mv in legal.iter().copied().map(FlatMove::from) {
                assert_eq!(PackedMove::of(mv).unpack(&position), Some(mv));
            }
            if index % 200 == 0 {
                let mut unpacked =
                    (0..=u16::MAX).filter_map(|bits| PackedMove(bits).unpack(&position));
                assert!(unpacked.all(|mv| legal.contains(&mv.into())));
            }
        }
    }
}
