//! Drop rules as sets of banned squares.
//!
//! Each rule is written once, as the squares that it bans. The generator takes what no rule bans,
//! and a refusal names the first rule that bans the square, so the two cannot disagree.

use shakmaty::{Bitboard, Board, Color, Piece, Role, Square, attacks};

use super::{Allow, Setup, attacked_by};

/// A rule that refuses a drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Drops happen in the drop phase alone, and nothing else does.
    Phase,
    /// The piece must be in the dropping side's hand.
    NotInHand,
    /// The square must be empty.
    Occupied,
    /// Each kind of piece keeps to its ranks.
    Zone,
    /// A side's bishops stand on different colours.
    BishopColour,
    /// One pawn a file.
    DoubledPawn,
    /// Some ranks take only so many pawns.
    PawnQuota,
    /// Some ranks take only so many men of some kinds, not all of them pawns.
    PieceQuota,
    /// Only so many pieces stand off the first rank.
    FirstRank,
    /// A side's rooks never see each other.
    RooksConnected,
    /// The side must still be able to finish its army.
    DeadEnd,
    /// A king may not be dropped into an attack, nor be left in one as play starts against it.
    KingAttacked,
    /// A drop may not attack the opponent's king.
    GivesCheck,
    /// A drop may not attack any of the opponent's men.
    Attacks,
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
        for quota in rules.quotas() {
            if quota.men.contains(role) && quota.left(board, color) == 0 {
                bans.ban(quota.rule, quota.ranks.of(color));
            }
        }
        if role == Role::Rook
            && !connected_rooks
            && let Some(first_rook) = its_like.first()
        {
            bans.ban(Rule::RooksConnected, attacks::rook_attacks(first_rook, board.occupied()));
        }
        bans.ban(Rule::DeadEnd, setup.rules().look_ahead().dead_ends(setup, piece, bans.allowed));
        if setup.drops_left() <= 2 && setup.hand(color).len() == 1 {
            bans.ban(Rule::KingAttacked, spoiling_the_start(board, piece, rules.first));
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

/// Where a side's last drop would let play start with the waiting side's king attacked.
fn spoiling_the_start(board: &Board, piece: Piece, first: Color) -> Bitboard {
    match (piece.color, first) {
        // Black's last drop is yet to come, and must see to it.
        (Color::White, Color::White) => Bitboard::EMPTY,
        (Color::Black, Color::Black) => attacking(board, piece, board.kings()),
        (waiting, _) => leaving_king_attacked(board, waiting),
    }
}

fn leaving_king_attacked(board: &Board, color: Color) -> Bitboard {
    let Some(king) = board.king_of(color) else { return attacked_by(board, !color) };
    let checkers = board.attacks_to(king, !color, board.occupied());
    checkers.into_iter().fold(Bitboard::EMPTY, |bans, from| bans | !attacks::between(king, from))
}

pub(super) const SQUARE_COLOURS: [Bitboard; 2] = [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES];

/// The squares whose colour one of these men has.
pub(super) fn whole_colours(men: Bitboard) -> Bitboard {
    let taken = SQUARE_COLOURS.into_iter().filter(|squares| squares.intersects(men));
    taken.fold(Bitboard::EMPTY, Bitboard::with)
}

/// The squares whose file one of these men has.
pub(super) fn whole_files(men: Bitboard) -> Bitboard {
    let files = [32, 16, 8].into_iter().fold(men.0, |folded, shift| folded | folded >> shift);
    Bitboard((files & 0xff) * 0x0101_0101_0101_0101)
}

/// If in every order of these drops one attacks an enemy, a man that may be to blame. Sliders are
/// taken to have been blocked by all that blocks them now.
pub(super) fn unavoidable_attacker(board: &Board, dropped: Bitboard) -> Option<Square> {
    let (mut unexplained, mut earlier) = (dropped, board.occupied());
    loop {
        let could_be_last = |&square: &Square| {
            let enemies = board.by_color(!Color::from_white(board.white().contains(square)));
            board.attacks_from(square).is_disjoint(enemies & earlier)
        };
        let Some(last) = unexplained.into_iter().find(could_be_last) else {
            return unexplained.first();
        };
        unexplained.discard(last);
        earlier.discard(last);
    }
}
