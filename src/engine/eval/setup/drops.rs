//! What the prior sees of each drop.

use arrayvec::ArrayVec;
use multiversion::multiversion;
use shakmaty::{Bitboard, Piece, Role, Square, attacks};
use tabiya_rules::MAX_MOVES;

use super::attack_map::{AttackMap, memberships};
use super::layout::{self, EFFECTS, kind};

/// One for each drop, and all that the drops of one side could share.
pub(super) const MOST_HEADS: usize = MAX_MOVES + Role::ALL.len() * (8 * EFFECTS + 32);

/// The places, in a list, of the heads whose sum is the log-odds that a drop is the best. Only the
/// first is its own.
pub type PriorHeads = [u16; 3];

/// The legal drops, and the heads that rate them.
#[derive(Default)]
pub struct DropList {
    pub drops: ArrayVec<(Role, Square, PriorHeads), MAX_MOVES>,
    /// Many drops share a head, which comes once.
    pub heads: ArrayVec<u16, MOST_HEADS>,
}

impl DropList {
    /// Adds the drops of one kind of man, given each square's exchange and motif.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it must take on the instruction set of its caller")]
    fn add(&mut self, piece: Piece, targets: Bitboard, classes: [[u8; 64]; 2]) {
        let (exchanges, motifs) = targets.into_iter().fold((0, 0), |(exchanges, motifs), to| {
            let [exchange, motif] = [0, 1].map(|at| 1_u64 << classes[at][to as usize]);
            (exchanges | exchange, motifs | motif)
        });
        let mut list = |first: u16, wanted: u64| {
            let start = self.heads.len() as u16;
            for bit in Bitboard(wanted) {
                self.heads.push(first + bit as u16);
            }
            move |bit: u8| start + (wanted & !(u64::MAX << bit)).count_ones() as u16
        };
        let own = list(layout::DROP.at([kind(piece), 0]), targets.0);
        let exchange = list(layout::EXCHANGE.at([kind(piece), 0, 0, 0]), exchanges);
        let motif = list(layout::MOTIF.at([kind(piece), 0]), motifs);
        // `extend` would not be inlined, and so would count bits without the instruction.
        for to in targets {
            let at = to as usize;
            let places = [own(to as u8), exchange(classes[0][at]), motif(classes[1][at])];
            self.drops.push((piece.role, to, places));
        }
    }
}

/// Adds every legal drop to the list.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn list_drops(map: &AttackMap, list: &mut DropList) {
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
    let shields = shields(map, ring(us));
    // The cheapest attacker is a number of two bits: none, a pawn, a minor piece or another.
    let by_pawns = threats.by_role.pawn;
    let attacker = [by_pawns | (threats.once & !by_minors), threats.once & !by_pawns];
    let dangers = memberships([map.by[us].once, attacker[0], attacker[1]]);
    for role in Role::ALL {
        let (piece, targets) = (role.of(us), map.setup.targets(role));
        if targets.is_empty() {
            continue;
        }
        let (friends, minors, better) =
            (at_attacked_friends[role], at_minors[role], at_better[role]);
        let traits = memberships([
            // Three bits for the strongest effect,
            (minors | (at_pawns[role] & !friends)) & !better,
            (minors | friends) & !better,
            better,
            // and one for each motif.
            shields,
            forks(map, piece),
            besieges[role],
            prepared_checks(map, piece),
            defends[role],
        ]);
        let exchanges = std::array::from_fn(|at| dangers[at] * EFFECTS as u8 + traits[at] % 8);
        list.add(piece, targets, [exchanges, traits.map(|bits| bits / 8)]);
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
