//! The drop rules of Placement chess.

use shakmaty::{Piece, Role};

use super::Setup;
use super::bans::{Bans, Rule, SQUARE_COLOURS, Zone, colours_with_bishop};

/// The pawns fill theirs before the first drop.
pub(super) fn zone(role: Role) -> Zone {
    if role == Role::Pawn { Zone::ranks(2, 2) } else { Zone::ranks(1, 1) }
}

pub(super) fn ban(setup: &Setup, Piece { color, role }: Piece, bans: &mut Bans) {
    let served = colours_with_bishop(setup.board(), color);
    if role == Role::Bishop {
        bans.ban(Rule::BishopColour, served);
        return;
    }
    let open_to_bishops = zone(Role::Bishop).of(color) & !setup.board().occupied() & !served;
    for colour in SQUARE_COLOURS {
        if let Some(last_square) = (open_to_bishops & colour).single_square() {
            bans.ban(Rule::DeadEnd, last_square.into());
        }
    }
}
