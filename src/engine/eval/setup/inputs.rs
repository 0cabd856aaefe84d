//! What the setup networks see of an unfinished setup.
//!
//! Besides the men on their squares, they are told what a small network could not work out: who
//! attacks and guards whom, what is pinned, how much room each piece and king has, and what the men
//! still in hand could do. The colours are not alike in the drop phase, so all is as White sees it.

#![expect(clippy::inline_always, reason = "it must take on the instruction set of its caller")]

use arrayvec::ArrayVec;
use multiversion::multiversion;
use shakmaty::{Bitboard, Color, File, Piece, Role, Square, attacks};

use super::attack_map::{AttackMap, OFFICERS, Post, first_holding};
use super::layout::{self, kind};

/// Enough for armies with no pawns.
const MOST_INPUTS: usize = 288;

pub type Inputs = ArrayVec<u16, MOST_INPUTS>;

/// The active inputs. One may come several times.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn inputs(map: &AttackMap) -> Inputs {
    let mut inputs = Inputs::new();
    inputs.push(layout::STAGE.at([map.setup.drops_left() / 2]));
    for color in Color::ALL {
        for role in Role::ALL {
            men(map, role.of(color), &mut inputs);
        }
        match map.setup.board().king_of(color) {
            Some(square) => king(map, color, square, &mut inputs),
            None => havens(map, color, &mut inputs),
        }
        screens(map, color, &mut inputs);
        doubled_pawns(map, color, &mut inputs);
        if map.setup.rules().drops().allow.attacking_drops {
            threats_in_hand(map, color, &mut inputs);
        }
    }
    pieces(map, &mut inputs);
    castling(map, &mut inputs);
    melee(map, &mut inputs);
    inputs
}

#[inline(always)]
fn men(map: &AttackMap, piece: Piece, inputs: &mut Inputs) {
    let (ours, theirs) = (&map.by[piece.color], &map.by[!piece.color]);
    if let Some(spares) = map.setup.hand(piece.color).count(piece.role).checked_sub(1) {
        inputs.push(layout::HELD.at([kind(piece), spares.into()]));
    }
    let men = map.setup.board().by_piece(piece);
    men.for_each(|square| inputs.push(layout::PLACED.at([kind(piece), square.to_usize()])));
    (men & !ours.once & !theirs.once).for_each(|_| inputs.push(layout::LOOSE.at([kind(piece)])));
    for square in men & theirs.once {
        let (attacker, several) = (theirs.cheapest(square), theirs.twice.contains(square).into());
        inputs.push(layout::ATTACKED.at([kind(piece), attacker, several, ours.count(square)]));
    }
}

#[inline(always)]
fn pieces(map: &AttackMap, inputs: &mut Inputs) {
    let board = map.setup.board();
    for &Post { piece, square, attacks } in &map.posts {
        let theirs = &map.by[!piece.color];
        let unsafe_squares = match piece.role {
            Role::Queen | Role::King => theirs.once,
            _ => theirs.by_role.pawn | (theirs.once & !map.by[piece.color].twice),
        };
        let room = attacks & !board.by_color(piece.color) & !unsafe_squares;
        inputs.push(layout::MOBILITY.at([kind(piece), room.count()]));
        if let Some(king) = board.king_of(!piece.color).filter(|_| piece.role != Role::King) {
            let files = square.file().distance(king.file()) as usize;
            let ranks = (square.rank() - king.rank() + 4).max(0) as usize;
            let officer = piece.role as usize - Role::Knight as usize;
            inputs.push(layout::TROPISM.at([piece.color as usize, officer, files, ranks]));
        }
    }
}

#[inline(always)]
fn havens(map: &AttackMap, color: Color, inputs: &mut Inputs) {
    let home = color.fold_wb(Bitboard(0xffff), Bitboard(0xffff).flip_vertical());
    let havens = home & !map.setup.board().occupied() & !map.by[!color].once;
    inputs.push(layout::HAVENS.at([color as usize, havens.count()]));
}

#[inline(always)]
fn king(map: &AttackMap, color: Color, king: Square, inputs: &mut Inputs) {
    let (board, theirs) = (map.setup.board(), &map.by[!color]);
    let ring = attacks::king_attacks(king);
    inputs.push(layout::SIEGE.at([color as usize, (ring & theirs.once).count()]));
    for square in ring & board.occupied() {
        let direction = 3 * (square.rank() - king.rank() + 1) + (square.file() - king.file() + 1);
        let is_ours = board.by_color(color).contains(square);
        let man = if is_ours { usize::from(!board.pawns().contains(square)) } else { 2 };
        inputs.push(layout::SHELTER.at([color as usize, direction as usize, man]));
    }
    let unguarded = !map.guarded_against_checks(color, king);
    let flights = ring & !board.by_color(color) & !theirs.once;
    for enemy in OFFICERS.map(|role| role.of(!color)) {
        let checking = map.attacking(enemy, king) & !board.by_color(!color);
        let checks = checking & theirs.by_role[enemy.role];
        if checks.any() {
            inputs.push(layout::CHECKER.at([kind(enemy), checks.intersects(unguarded).into()]));
        }
        if checks.intersects(unguarded) {
            inputs.push(layout::MATING_NET.at([kind(enemy), flights.count()]));
        }
        if map.setup.hand(!color).holds(enemy.role) {
            inputs.push(layout::OPEN_CHECKS.at([kind(enemy), (checking & unguarded).count()]));
        }
    }
}

#[inline(always)]
fn screens(map: &AttackMap, color: Color, inputs: &mut Inputs) {
    let board = map.setup.board();
    // No one of several queens is as precious as a lone one.
    let queen = board.by_piece(color.queen()).single_square();
    for target in board.king_of(color).into_iter().chain(queen) {
        let straight = attacks::rook_attacks(target, Bitboard::EMPTY) & board.rooks_and_queens();
        let diagonal =
            attacks::bishop_attacks(target, Bitboard::EMPTY) & board.bishops_and_queens();
        for slider in (straight | diagonal) & board.by_color(!color) {
            let between = attacks::between(target, slider) & board.occupied();
            if let Some(screen) = between.single_square().and_then(|at| board.piece_at(at)) {
                let is_king = board.kings().contains(target);
                inputs.push(layout::SCREEN.at([color as usize, is_king.into(), kind(screen)]));
            }
        }
    }
}

#[inline(always)]
fn doubled_pawns(map: &AttackMap, color: Color, inputs: &mut Inputs) {
    let pawns = map.setup.board().by_piece(color.pawn());
    let doubled = (pawns & (pawns.shift(8) | pawns.shift(16))).count();
    inputs.extend((doubled > 0).then(|| layout::DOUBLED.at([color as usize, doubled])));
}

#[inline(always)]
fn castling(map: &AttackMap, inputs: &mut Inputs) {
    let (earned, board) = (map.setup.castling_rooks(), map.setup.board());
    for corner in earned | map.setup.possible_castling_rooks() {
        let color = Color::from_white(corner.rank() == Color::White.backrank());
        let king = board.king_of(color);
        let (side, wing) =
            (color as usize, (corner.file() > king.map_or(File::E, Square::file)).into());
        inputs.push(if earned.contains(corner) {
            layout::CASTLING.at([side, wing])
        } else {
            layout::CASTLING_HOPE.at([side, wing, king.is_some().into()])
        });
    }
}

/// Nothing can step aside before play starts, so a piece that a drop threatens is as good as lost.
#[inline(always)]
fn threats_in_hand(map: &AttackMap, color: Color, inputs: &mut Inputs) {
    let (board, theirs) = (map.setup.board(), &map.by[!color]);
    let free = !board.occupied() & !theirs.by_role.pawn & (!theirs.once | map.by[color].once);
    let mut described = Bitboard::EMPTY;
    for role in [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        if !map.setup.hand(color).holds(role) {
            continue;
        }
        let man = role.of(color);
        let landings =
            map.setup.zone(man) & if role == Role::Pawn { !board.occupied() } else { free };
        let (mut once, mut twice, mut exposed) =
            (Bitboard::EMPTY, Bitboard::EMPTY, Bitboard::EMPTY);
        for target in map.prey(man) {
            let from = map.attacking(man, target) & landings;
            (once, twice) = (once | from, twice | (once & from));
            exposed.set(target, from.any());
        }
        for victim in (exposed & !described).into_iter().filter_map(|at| board.piece_at(at)) {
            inputs.push(layout::EXPOSED.at([kind(victim), role as usize - 1]));
        }
        described |= exposed;
        inputs.extend(twice.any().then(|| layout::FORK.at([kind(man)])));
    }
}

/// The first captures of play. One layer is poor at finding the largest of several losses.
#[inline(always)]
fn melee(map: &AttackMap, inputs: &mut Inputs) {
    let white = largest_losses(map, Color::White, inputs);
    let black = largest_losses(map, Color::Black, inputs);
    inputs.push(layout::MELEE.at([black[0], white[0], black[1]]));
    if map.setup.rules().drops().first.is_black() {
        inputs.push(layout::BLACKS_MELEE.at([white[0], black[0], white[1]]));
    }
}

/// The classes of a side's three largest losses to a capture, from 0 for none.
#[inline(always)]
fn largest_losses(map: &AttackMap, color: Color, inputs: &mut Inputs) -> [usize; 3] {
    /// In pawns, by place in [`Role::ALL`]. A king takes nothing that is guarded.
    const WORTH: [usize; 6] = [1, 3, 3, 5, 9, 9];
    const CLASS_OF_LOSS: [usize; 10] = [0, 1, 2, 3, 3, 4, 4, 5, 5, 5];
    let (board, ours, theirs) = (map.setup.board(), &map.by[color], &map.by[!color]);
    let by_role = Role::ALL.map(|role| board.by_role(role));
    let (mut largest, mut en_prise) = ([0; 3], Bitboard::EMPTY);
    for square in board.by_color(color) & !board.kings() & theirs.once {
        let recaptured =
            if ours.once.contains(square) { WORTH[theirs.cheapest(square)] } else { 0 };
        let mut class =
            CLASS_OF_LOSS[WORTH[first_holding(by_role, square)].saturating_sub(recaptured)];
        en_prise.set(square, class > 0);
        for kept in &mut largest {
            (*kept, class) = (class.max(*kept), class.min(*kept));
        }
    }
    for (rank, &class) in largest.iter().enumerate().take_while(|&(_, &class)| class > 0) {
        inputs.push(layout::EN_PRISE.at([color as usize, rank, class]));
    }
    for post in map.posts.iter().filter(|post| en_prise.contains(post.square)) {
        let victims = post.attacks & board.by_color(!color);
        if let Some(dearest) = by_role[..5].iter().rposition(|men| men.intersects(victims)) {
            inputs.push(layout::DESPERADO.at([kind(post.piece), dearest]));
        }
    }
    largest
}
