//! What the prior sees of each drop.

use shakmaty::{Bitboard, Move, Piece, Role, attacks};

use super::attack_map::{AttackMap, first_holding, membership};
use super::layout::{self, kind};

/// The heads whose sum is the log-odds that a drop is the best. Only the first is its own.
pub(crate) type PriorHeads = [u16; 3];

/// Calls `visit` with each legal drop.
#[inline]
pub(crate) fn for_each_drop(map: &AttackMap, mut visit: impl FnMut(Move, PriorHeads)) {
    let (board, us) = (map.setup.board(), map.setup.turn());
    let (theirs, threats) = (board.by_color(!us), &map.by[!us]);
    let by_minors = threats.by_role.knight | threats.by_role.bishop;
    let dangers = [threats.by_role.pawn, by_minors, threats.once];
    let aims = [
        theirs & (board.rooks_and_queens() | board.kings()),
        theirs & (board.knights() | board.bishops()),
        board.by_color(us) & threats.once,
        theirs & board.pawns(),
    ];
    let shields = shields(map);
    for role in Role::ALL {
        let (piece, targets) = (role.of(us), map.setup.targets(role));
        if targets.is_empty() {
            continue;
        }
        let effects = aims.map(|men| attacking_any(map, piece, men));
        let motifs = motifs(map, piece, shields);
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

/// Where the piece would shield, fork, besiege the enemy king, prepare a safe check, or defend its
/// own king.
#[inline]
fn motifs(map: &AttackMap, piece: Piece, shields: Bitboard) -> [Bitboard; 5] {
    let (board, us) = (map.setup.board(), piece.color);
    let (mut once, mut forks) = (Bitboard::EMPTY, Bitboard::EMPTY);
    for from in map.prey(piece).into_iter().map(|target| map.attacking(piece, target)) {
        (once, forks) = (once | from, forks | (once & from));
    }
    let ring = |color| board.king_of(color).map_or(Bitboard::EMPTY, attacks::king_attacks);
    let safe_checks = board.king_of(!us).map_or(Bitboard::EMPTY, |king| {
        map.attacking(piece, king) & !board.by_color(us) & !map.guarded_against_checks(!us, king)
    });
    let [besieges, prepares_check, defends] = [ring(!us), safe_checks, ring(us) & map.by[!us].once]
        .map(|squares| attacking_any(map, piece, squares));
    [shields, forks, besieges, prepares_check, defends]
}

/// The squares between an enemy slider and a piece of the mover that it attacks, or its king's ring.
fn shields(map: &AttackMap) -> Bitboard {
    let (board, us) = (map.setup.board(), map.setup.turn());
    let ring = board.king_of(us).map_or(Bitboard::EMPTY, attacks::king_attacks);
    let precious = (board.by_color(us) & !board.pawns()) | ring;
    let mut shields = Bitboard::EMPTY;
    for post in map.posts.iter().filter(|post| post.piece.color != us) {
        for target in post.attacks & precious {
            shields |= attacks::between(post.square, target);
        }
    }
    shields
}

#[inline]
fn attacking_any(map: &AttackMap, piece: Piece, targets: Bitboard) -> Bitboard {
    targets.into_iter().fold(Bitboard::EMPTY, |all, target| all | map.attacking(piece, target))
}
