//! What the prior sees of each drop.

use multiversion::multiversion;
use shakmaty::{Bitboard, Move, Piece, Role, attacks};

use super::attack_map::{AttackMap, memberships};
use super::layout::{self, kind};

/// The heads whose sum is the log-odds that a drop is the best. Only the first is its own.
pub type PriorHeads = [u16; 3];

/// Calls `visit` with each legal drop.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn for_each_drop(map: &AttackMap, mut visit: impl FnMut(Move, PriorHeads)) {
    let (board, us) = (map.setup.board(), map.setup.turn());
    let (theirs, threats) = (board.by_color(!us), &map.by[!us]);
    let by_minors = threats.by_role.knight | threats.by_role.bishop;
    let ring = |color| board.king_of(color).map_or(Bitboard::EMPTY, attacks::king_attacks);
    let at_pawns = map.attacking_any(us, theirs & board.pawns());
    let at_attacked_friends = map.attacking_any(us, board.by_color(us) & threats.once);
    let at_minors = map.attacking_any(us, theirs & (board.knights() | board.bishops()));
    let at_better = map.attacking_any(us, theirs & (board.rooks_and_queens() | board.kings()));
    let besieges = map.attacking_any(us, ring(!us));
    let defends = map.attacking_any(us, ring(us) & threats.once);
    let (shields, guarded) = (shields(map, ring(us)), map.by[us].once);
    let for_all = memberships([shields, guarded, threats.by_role.pawn, by_minors, threats.once]);
    for role in Role::ALL {
        let (piece, targets) = (role.of(us), map.setup.targets(role));
        if targets.is_empty() {
            continue;
        }
        let for_role = memberships([
            at_pawns[role],
            at_attacked_friends[role],
            at_minors[role],
            at_better[role],
            forks(map, piece),
            besieges[role],
            prepared_checks(map, piece),
            defends[role],
        ]);
        for to in targets {
            let (common, own) =
                (usize::from(for_all[to as usize]), usize::from(for_role[to as usize]));
            // The cheapest attacker: none, a pawn, a minor piece or another.
            let attacker = ((common >> 2 | 0b1000).trailing_zeros() as usize + 1) % 4;
            // The last of the first four sets that holds the square, counted from 1.
            let effect = ((own & 0b1111) << 1 | 1).ilog2() as usize;
            // A bit for each of the other four, and one for a shield.
            let (is_guarded, motifs) = (common >> 1 & 1, own >> 4 << 1 | common & 1);
            let heads = [
                layout::DROP.at([kind(piece), to.to_usize()]),
                layout::EXCHANGE.at([kind(piece), attacker, is_guarded, effect]),
                layout::MOTIF.at([kind(piece), motifs]),
            ];
            visit(Move::Put { role, to }, heads);
        }
    }
}

#[inline]
fn forks(map: &AttackMap, piece: Piece) -> Bitboard {
    let (mut once, mut twice) = (Bitboard::EMPTY, Bitboard::EMPTY);
    for from in map.prey(piece).into_iter().map(|target| map.attacking(piece, target)) {
        (once, twice) = (once | from, twice | (once & from));
    }
    twice
}

/// The squares from which the piece could give a safe check with its first move.
#[inline]
fn prepared_checks(map: &AttackMap, piece: Piece) -> Bitboard {
    let (board, us) = (map.setup.board(), piece.color);
    let Some(king) = board.king_of(!us) else { return Bitboard::EMPTY };
    let unsafe_squares = board.by_color(us) | map.guarded_against_checks(!us, king);
    let checks = map.attacking(piece, king) & !unsafe_squares;
    checks.into_iter().fold(Bitboard::EMPTY, |all, check| all | map.attacking(piece, check))
}

/// The squares between an enemy slider and a piece of the mover that it attacks, or its king's ring.
fn shields(map: &AttackMap, ring: Bitboard) -> Bitboard {
    let (board, us) = (map.setup.board(), map.setup.turn());
    let precious = (board.by_color(us) & !board.pawns()) | ring;
    let mut shields = Bitboard::EMPTY;
    for post in map.posts.iter().filter(|post| post.piece.color != us) {
        for target in post.attacks & precious {
            shields |= attacks::between(post.square, target);
        }
    }
    shields
}
