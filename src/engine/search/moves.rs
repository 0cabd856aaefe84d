//! What the search needs to know about moves, faster than a full legal list could tell it.

use bytemuck::{Pod, Zeroable};
use shakmaty::{Bitboard, CastlingSide, Chess, Move, Position as _, Rank, Role, Square, attacks};
use tabiya_rules::{FlatMove, Position, pawn_pushes};

/// Runs the body for each of the mover's men but pawns, with the squares that it attacks. Each role
/// gets its own copy, as a jump by role would be mispredicted.
macro_rules! for_each_piece {
    ($chess:ident, |$role:ident, $from:ident, $reach:ident| $body:block) => {
        for_each_piece!([Knight, Bishop, Rook, Queen, King] $chess $role $from $reach $body)
    };
    ([$($each:ident),*] $chess:ident $role:ident $from:ident $reach:ident $body:block) => {$(
        let $role = Role::$each;
        for $from in $chess.our($role) {
            let $reach = attacks::attacks($from, $role.of($chess.turn()), $chess.board().occupied());
            $body
        }
    )*};
}

/// Calls `visit` with each legal capture and queen promotion. Most nodes need nothing else.
#[inline]
pub fn for_each_noisy(chess: &Chess, is_check: bool, mut visit: impl FnMut(FlatMove)) {
    let (board, us, theirs) = (chess.board(), chess.turn(), chess.them());
    let mut pins = None;
    let mut offer = |role, from, to: Square| {
        let is_legal = if is_check || role == Role::King {
            keeps_king_safe(chess, role, from, to)
        } else {
            pins.get_or_insert_with(|| Pins::of(chess)).pin_ray(from).contains(to)
        };
        if is_legal {
            let promotes = role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
            visit(FlatMove::onto(board, role, from, to).promoting(promotes.then_some(Role::Queen)));
        }
    };
    let (pawns, forward) = (chess.our(Role::Pawn), us.fold_wb(8, -8));
    let beside_enemies = theirs.shift(-forward - 1) | theirs.shift(-forward + 1);
    for from in pawns & beside_enemies {
        (attacks::pawn_attacks(us, from) & theirs).for_each(|to| offer(Role::Pawn, from, to));
    }
    let promoting = pawns.shift(forward) & Bitboard::BACKRANKS & !board.occupied();
    for (from, to) in promoting.shift(-forward).into_iter().zip(promoting) {
        offer(Role::Pawn, from, to);
    }
    for_each_piece!(chess, |role, from, reach| {
        (reach & theirs).for_each(|to| offer(role, from, to));
    });
    if chess.maybe_ep_square().is_some() {
        chess.en_passant_moves().into_iter().map(FlatMove::from).for_each(visit);
    }
}

/// Calls `visit` with each legal quiet move. `attacked` is all that the opponent attacks.
///
/// Unlike shakmaty's generator it fills no list, and the caller's work for each man is done once.
#[inline]
pub fn for_each_quiet(chess: &Chess, attacked: Bitboard, mut visit: impl FnMut(FlatMove)) {
    let (board, us) = (chess.board(), chess.turn());
    let empty = !board.occupied();
    if chess.our(Role::Pawn).intersects(us.relative_rank(Rank::Seventh)) {
        return for_each_listed(chess, &mut visit);
    }
    let king = board.king_of(us).expect("legal chess has both kings");
    let (mut for_king, mut for_others) = (empty & !attacked, empty);
    if attacked.contains(king) {
        for checker in chess.checkers() {
            for_others &= attacks::between(king, checker);
            if board.sliders().contains(checker) {
                for_king &= !attacks::ray(king, checker);
            }
        }
    }
    let pins = Pins::of(chess);
    let free = chess.our(Role::Pawn).without(pins.pinned.without(king.file()));
    for to in pawn_pushes(us, free, !empty) & for_others {
        let behind = |ranks: i32| Square::new((to as i32 - ranks * us.fold_wb(8, -8)) as u32 % 64);
        visit(FlatMove::step(Role::Pawn, behind(2 - i32::from(free.contains(behind(1)))), to));
    }
    for_each_piece!(chess, |role, from, reach| {
        let allowed = if role == Role::King { for_king } else { for_others & pins.pin_ray(from) };
        for to in reach & allowed {
            visit(FlatMove::step(role, from, to));
        }
    });
    for wing in CastlingSide::ALL {
        if chess.castles().has(us, wing) && chess.castles().path(us, wing).is_subset(empty) {
            chess.castling_moves(wing).into_iter().map(FlatMove::from).for_each(&mut visit);
        }
    }
}

/// Its list takes much of the stack, which the usual case should not pay for.
#[inline(never)]
fn for_each_listed(chess: &Chess, visit: &mut impl FnMut(FlatMove)) {
    chess.legal_moves().into_iter().map(FlatMove::from).filter(|mv| !mv.is_noisy()).for_each(visit);
}

/// The mover's men that stand alone between their king and an enemy slider.
struct Pins {
    king: Square,
    pinned: Bitboard,
}

impl Pins {
    #[inline]
    fn of(chess: &Chess) -> Self {
        let board = chess.board();
        let king = board.king_of(chess.turn()).expect("legal chess has both kings");
        let straight = attacks::rook_attacks(king, Bitboard::EMPTY) & board.rooks_and_queens();
        let diagonal = attacks::bishop_attacks(king, Bitboard::EMPTY) & board.bishops_and_queens();
        let mut pinned = Bitboard::EMPTY;
        for slider in (straight | diagonal) & chess.them() {
            let between = attacks::between(king, slider) & board.occupied();
            pinned |= if between.more_than_one() { Bitboard::EMPTY } else { between };
        }
        Self { king, pinned }
    }

    /// Where a man other than the king may go, unless the mover is in check.
    #[inline]
    fn pin_ray(&self, from: Square) -> Bitboard {
        if self.pinned.contains(from) { attacks::ray(self.king, from) } else { Bitboard::FULL }
    }
}

/// For any move but castling and en passant, in check or not.
#[inline]
fn keeps_king_safe(chess: &Chess, role: Role, from: Square, to: Square) -> bool {
    let board = chess.board();
    let king = if role == Role::King { Some(to) } else { board.king_of(chess.turn()) };
    let occupied = board.occupied().without(from).with(to);
    king.is_some_and(|king| board.attacks_to(king, !chess.turn(), occupied).without(to).is_empty())
}

/// A drop or move for the hash table: six bits for each square, three for the role that is dropped
/// or promoted to, and one for castling and en passant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PackedMove(u16);

impl PackedMove {
    pub const NONE: Self = Self(0);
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
    pub fn unpack(self, position: &Position) -> Option<FlatMove> {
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
    use std::collections::HashSet;

    use tabiya_rules::{attacked_by, random_positions};

    use super::*;

    #[test]
    fn noisy_and_quiet_moves_are_exactly_the_legal_ones() {
        for position in random_positions(1).take(60_000) {
            let Some(chess) = position.chess() else { continue };
            let mut generated = HashSet::<Move>::new();
            for_each_noisy(chess, chess.is_check(), |mv| {
                assert!(mv.is_noisy() && generated.insert(mv.into()));
            });
            for_each_quiet(chess, attacked_by(chess.board(), !chess.turn()), |mv| {
                assert!(!mv.is_noisy() && generated.insert(mv.into()));
            });
            assert_eq!(generated, chess.legal_moves().into_iter().collect());
        }
    }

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
