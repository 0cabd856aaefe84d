//! The drop rules of Random Opening Chess.

use shakmaty::{Bitboard, Piece, Role, attacks};

use super::bans::{Bans, Rule, Zone, colours_with_bishop};
use super::{Setup, attacked_by};

pub(super) fn zone(role: Role) -> Zone {
    if role == Role::Pawn { Zone::ranks(2, 4) } else { Zone::ranks(1, 8) }
}

pub(super) fn ban(setup: &Setup, Piece { color, role }: Piece, bans: &mut Bans) {
    let board = setup.board();
    match role {
        Role::Bishop => bans.ban(Rule::BishopColour, colours_with_bishop(board, color)),
        Role::King => bans.ban(Rule::KingAttacked, attacked_by(board, !color)),
        _ => {}
    }
    // A piece attacks the king from just those squares that its enemy twin would attack from there.
    let checks = board
        .king_of(!color)
        .map_or(Bitboard::EMPTY, |king| attacks::attacks(king, role.of(!color), board.occupied()));
    bans.ban(Rule::GivesCheck, checks);
}
