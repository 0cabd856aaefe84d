//! Drop rules as sets of banned squares.
//!
//! Each rule is written once, as the squares that it bans. The generator takes what no rule bans,
//! and a refusal names the first rule that bans the square, so the two cannot disagree.

use shakmaty::{Bitboard, Board, Color, Piece, Role, Square, attacks};

use super::threats::{whole_colours, whole_files};
use super::{Allow, Rule, Setup, attacked_by};

impl Setup {
    /// The squares on which the side to drop may put this kind of piece.
    pub fn targets(&self, role: Role) -> Bitboard {
        Bans::among(Bitboard::FULL, self, role.of(self.turn())).allowed
    }

    /// Whether the side to drop has nowhere to put anything, and so has lost.
    #[doc(hidden)]
    pub fn is_stuck(&self) -> bool {
        Role::ALL.into_iter().all(|role| self.targets(role).is_empty())
    }

    /// Whether the side to drop can leave the enemy king attacked so that its owner's last drop cannot shield it.
    #[doc(hidden)]
    pub fn has_mating_drop(&self) -> bool {
        let (board, us) = (self.board(), self.turn());
        let mates = |piece: Piece, square| {
            let mut next = self.clone();
            next.put(piece, square);
            next.turn() != us && next.is_stuck()
        };
        let attackers = |king| board.attacks_to(king, us, board.occupied());
        let is_attacked = || board.king_of(!us).is_some_and(|king| attackers(king).any());
        self.hand(!us).len() == 1
            && self.hand(us).pieces().map(|role| role.of(us)).any(|piece| {
                let checks = if is_attacked() {
                    Bitboard::FULL
                } else {
                    attacking(board, piece, board.kings())
                };
                Bans::among(checks, self, piece).allowed.into_iter().any(|to| mates(piece, to))
            })
    }

    /// Whether this side must have its king safe when play starts, and yet holds no man that could
    /// shield it from some attacker, on the board or in hand.
    #[doc(hidden)]
    pub fn cannot_shield_king(&self, color: Color) -> bool {
        let (board, first) = (self.board(), self.rules().drops().first);
        let Some(king) = board.king_of(color).filter(|_| color != first) else { return false };
        let held = |side| self.hand(side).pieces().map(move |role| role.of(side));
        let landings = |piece, squares| Bans::among(squares, self, piece).allowed;
        let checks = held(first).map(|it| landings(it, attacking(board, it, king.into())));
        let attackers =
            checks.fold(board.attacks_to(king, first, board.occupied()), Bitboard::with);
        let is_unanswered =
            |from| held(color).all(|it| landings(it, attacks::between(king, from)).is_empty());
        attackers.into_iter().any(is_unanswered)
    }

    /// Names the first rule, if any, that refuses this drop by the side to drop.
    pub fn check_drop(&self, role: Role, square: Square) -> Result<(), Rule> {
        Bans::among(square.into(), self, role.of(self.turn())).first.map_or(Ok(()), Err)
    }
}

/// What the rules leave of some squares for one piece.
pub(super) struct Bans {
    pub allowed: Bitboard,
    /// The first rule that banned any of them.
    pub first: Option<Rule>,
}

impl Bans {
    /// Applies every rule, in the order in which refusals are reported.
    #[inline]
    pub(super) fn among(squares: Bitboard, setup: &Setup, piece: Piece) -> Self {
        let mut bans = Self { allowed: squares, first: None };
        let Piece { color, role } = piece;
        if !setup.hand(color).holds(role) {
            bans.ban(Rule::NotInHand, Bitboard::FULL);
            return bans;
        }
        let (board, rules) = (setup.board(), setup.rules().drops());
        let Allow { doubled_pawns, connected_rooks, same_colour_bishops, .. } = rules.allow;
        let its_like = board.by_piece(piece);

        bans.ban(Rule::Occupied, board.occupied());
        bans.ban(Rule::Zone, !setup.zone(piece));
        if role == Role::Bishop && !same_colour_bishops {
            bans.ban(Rule::BishopColour, whole_colours(its_like));
        }
        if !rules.allow.attacks_on_kings {
            if role == Role::King {
                bans.ban(Rule::KingAttacked, attacked_by(board, !color));
            }
            bans.ban(Rule::GivesCheck, attacking(board, piece, board.kings()));
        }
        if role == Role::Pawn && !doubled_pawns {
            bans.ban(Rule::DoubledPawn, whole_files(its_like));
        }
        for quota in rules.sides[color].quotas() {
            if quota.men.contains(role) && quota.left(board, color) == 0 {
                bans.ban(quota.rule, quota.ranks.of(color));
            }
        }
        if role == Role::Rook && !connected_rooks {
            for rook in its_like {
                bans.ban(Rule::RooksConnected, attacks::rook_attacks(rook, board.occupied()));
            }
        }
        let (look_ahead, hand) = (setup.rules().look_ahead(color), setup.hand(color));
        bans.ban(Rule::DeadEnd, look_ahead.dead_ends(rules, board, hand, piece, bans.allowed));
        // Play may not start with the waiting side's king attacked. Its last drop sees to that, and
        // no later drop may undo it.
        let waiting = !rules.first;
        match setup.hand(waiting).len() {
            1 if color == waiting => {
                bans.ban(Rule::KingAttacked, leaving_king_attacked(board, color));
            }
            0 => bans.ban(Rule::KingAttacked, attacking(board, piece, board.kings())),
            _ => {}
        }
        if !rules.allow.attacking_drops {
            bans.ban(Rule::Attacks, attacking(board, piece, Bitboard::FULL));
        }
        bans
    }

    #[inline]
    fn ban(&mut self, rule: Rule, squares: Bitboard) {
        self.first = self.first.or(self.allowed.intersects(squares).then_some(rule));
        self.allowed &= !squares;
    }
}

/// Where the piece would attack an enemy among these men: just the squares that its enemy twin
/// would attack from there.
#[inline]
fn attacking(board: &Board, Piece { color, role }: Piece, men: Bitboard) -> Bitboard {
    let from = |target| attacks::attacks(target, role.of(!color), board.occupied());
    (men & board.by_color(!color)).into_iter().map(from).fold(Bitboard::EMPTY, Bitboard::with)
}

/// Where a side's last drop would leave its king attacked.
fn leaving_king_attacked(board: &Board, color: Color) -> Bitboard {
    let Some(king) = board.king_of(color) else { return attacked_by(board, !color) };
    let checkers = board.attacks_to(king, !color, board.occupied());
    checkers.into_iter().fold(Bitboard::EMPTY, |bans, from| bans | !attacks::between(king, from))
}
