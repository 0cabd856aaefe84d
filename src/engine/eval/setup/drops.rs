//! What the prior sees of each drop.

use shakmaty::{Bitboard, Move, Piece, Role, attacks};

use super::attack_map::{AttackMap, first_holding, membership};
use super::layout::{self, kind};

/// The heads whose sum is the log-odds that a drop is the best. Only the first is its own.
pub type PriorHeads = [u16; 3];

/// Calls `visit` with each legal drop.
#[inline]
pub fn for_each_drop(map: &AttackMap, mut visit: impl FnMut(Move, PriorHeads)) {
    let (board, us) = (map.setup.board(), map.setup.turn());
    let (theirs, threats) = (board.by_color(!us), &map.by[!us]);
    let by_minors = threats.by_role.knight | threats.by_role.bishop;
    let dangers = [threats.by_role.pawn, by_minors, threats.once];
    let ring = |color| board.king_of(color).map_or(Bitboard::EMPTY, attacks::king_attacks);
    let aims = [
        theirs & (board.rooks_and_queens() | board.kings()),
        theirs & (board.knights() | board.bishops()),
        board.by_color(us) & threats.once,
        theirs & board.pawns(),
    ];
    let aims = aims.map(|men| map.attacking_any(us, men));
    let besieges = map.attacking_any(us, ring(!us));
    let defends = map.attacking_any(us, ring(us) & threats.once);
    let shields = shields(map, ring(us));
    for role in Role::ALL {
        let (piece, targets) = (role.of(us), map.setup.targets(role));
        if targets.is_empty() {
            continue;
        }
        let effects = [aims[0][role], aims[1][role], aims[2][role], aims[3][role]];
        let motifs = [
            shields,
            forks(map, piece),
            besieges[role],
            prepared_checks(map, piece),
            defends[role],
        ];
        for to in targets {
            let attacker = (first_holding(dangers, to) + 1) % (dangers.len() + 1);
            let effect = effects.len() - first_holding(effects, to);
            let is_guarded = map.by[us].once.contains(to).into();
            let heads = [
                layout::DROP.at([kind(piece), to.to_usize()]),
                layout::EXCHANGE.at([kind(piece), attacker, is_guarded, effect]),
                layout::MOTIF.at([kind(piece), membership(motifs, to)]),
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
