//! Which positions from outside can be played on, in each phase.

use shakmaty::{Bitboard, Board, ByColor, CastlingMode, Chess, Color, Piece, PositionError};
use shakmaty::{PositionErrorKinds, Square};

use super::bans::Bans;
use super::drop_rules::pieces;
use super::{Hand, Rule, RuleSet, Setup};

/// Any position that can be played on, whether or not a game could reach it. Rights that nothing
/// backs are dropped.
///
/// The limit on men is also what keeps the moves within shakmaty's list of 270: a king and fifteen
/// queens have about 250 at most, and it takes more queens to overflow it.
pub(crate) fn validated_chess(
    mut setup: shakmaty::Setup,
    mode: CastlingMode,
) -> Result<Chess, PositionErrorKinds> {
    if Color::ALL.into_iter().any(|color| setup.board.by_color(color).count() > Hand::ARMY.len()) {
        return Err(PositionErrorKinds::TOO_MUCH_MATERIAL);
    }
    // Such a check shows that no pawn has just advanced, and shakmaty's en passant would ignore it.
    let faults = setup.clone().position::<Chess>(mode).err().map(|error| error.kinds());
    if faults.is_some_and(|kinds| kinds.contains(PositionErrorKinds::IMPOSSIBLE_CHECK)) {
        setup.ep_square = None;
    }
    setup
        .position(mode)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|error| error.kinds())
}

/// Why legal drops cannot have led to a board and its hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetupFault {
    /// The game has no drops.
    NoDropPhase,
    /// Board and hand hold too many or too few of this man.
    WrongArmy(Piece),
    /// This man starts on this square, and is not there.
    StarterMissing(Piece, Square),
    /// The sides cannot have dropped in their order.
    UnevenHands,
    /// This man breaks this rule.
    Misplaced(Piece, Square, Rule),
}

impl Setup {
    /// Accepts a board and hands, not both empty, that legal drops could have led to.
    #[doc(hidden)]
    pub fn validated(
        rules: RuleSet,
        board: &Board,
        hands: ByColor<Hand>,
    ) -> Result<Self, SetupFault> {
        let start = Self::start(rules).ok_or(SetupFault::NoDropPhase)?;
        let men = rules.drops().sides.map(|side| side.men());
        for piece @ Piece { color, role } in pieces() {
            let held = usize::from(hands[color].count(role));
            if board.by_piece(piece).count() + held != usize::from(men[color].count(role)) {
                return Err(SetupFault::WrongArmy(piece));
            }
        }
        let mut starters = start.board().iter();
        if let Some((square, piece)) = starters.find(|&(at, it)| board.piece_at(at) != Some(it)) {
            return Err(SetupFault::StarterMissing(piece, square));
        }
        let setup = Self::with_board(rules, board);
        if hands.white.len() != rules.schedule().white_drops(setup.drops_left() as u8) {
            return Err(SetupFault::UnevenHands);
        }
        let dropped = board.occupied() & !start.board().occupied();
        let fault = setup.misplaced(dropped).and_then(|(square, rule)| {
            Some(SetupFault::Misplaced(board.piece_at(square)?, square, rule))
        });
        fault.map_or(Ok(setup), Err)
    }

    /// Every man must be one that could have been dropped last, but for what later drops may have
    /// walked into.
    fn misplaced(&self, dropped: Bitboard) -> Option<(Square, Rule)> {
        let men = || self.board().iter().filter(|&(square, _)| dropped.contains(square));
        // The other rules count on everything being in its zone.
        if let Some((square, _)) = men().find(|&(at, it)| !self.zone(it).contains(at)) {
            return Some((square, Rule::Zone));
        }
        let broken = men().filter_map(|(square, piece)| {
            let mut earlier = self.board().clone();
            earlier.discard_piece_at(square);
            let before = Self::with_board(*self.rules(), &earlier);
            let rule = Bans::among(square.into(), &before, piece).first?;
            (rule != Rule::Attacks).then_some((square, rule))
        });
        // A dead end blames every man of the army, so any other rule is the better report.
        broken.min_by_key(|&(_, rule)| rule == Rule::DeadEnd).or_else(|| {
            let attacker = unavoidable_attacker(self.board(), dropped)?;
            (!self.rules().drops().allow.attacking_drops).then_some((attacker, Rule::Attacks))
        })
    }
}

/// If in every order of these drops one attacks an enemy, a man that may be to blame. Sliders are
/// taken to have been blocked by all that blocks them now.
fn unavoidable_attacker(board: &Board, dropped: Bitboard) -> Option<Square> {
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
