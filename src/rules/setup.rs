//! A position of the drop phase.

use shakmaty::{Bitboard, Board, ByColor, Color, File, Piece, Role, Square};

use super::bans::{Bans, Rule};
use super::{Hand, Position, Quotas, Variant, equinox, placement, play, random_opening};

/// A position of the drop phase: a board that may lack kings, and at least one piece in hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    variant: Variant,
    board: Board,
    hands: ByColor<Hand>,
    drops_left: u8,
    earns_castling: bool,
}

/// Why legal drops cannot have led to a board and its hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetupFault {
    NoDropPhase,
    WrongArmy(Piece),
    PawnsInHand,
    UnevenHands,
    Misplaced(Piece, Square, Rule),
}

impl Setup {
    /// The position before the first drop, if the variant has drops.
    pub fn start(variant: Variant) -> Option<Self> {
        let mut setup = Self::empty(variant);
        if variant == Variant::Placement {
            for color in Color::ALL {
                for square in setup.zone(color.pawn()) {
                    setup.put(color.pawn(), square);
                }
            }
        }
        variant.has_drops().then_some(setup)
    }

    fn empty(variant: Variant) -> Self {
        Self {
            variant,
            board: Board::empty(),
            hands: ByColor::new_with(|_| Hand::ARMY),
            drops_left: 32,
            earns_castling: true,
        }
    }

    /// The setup with a board that legal drops are known to have led to.
    #[cfg(feature = "training")]
    pub(crate) fn with_board(variant: Variant, board: &Board) -> Self {
        let mut setup = Self::empty(variant);
        board.iter().for_each(|(square, piece)| setup.put(piece, square));
        setup
    }

    /// Accepts a board and hands, not both empty, that legal drops could have led to.
    pub(crate) fn validated(
        variant: Variant,
        board: Board,
        hands: ByColor<Hand>,
    ) -> Result<Self, SetupFault> {
        let start = Self::start(variant).ok_or(SetupFault::NoDropPhase)?;
        for piece in Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color))) {
            let held = usize::from(hands[piece.color].count(piece.role));
            if board.by_piece(piece).count() + held != usize::from(Hand::ARMY.count(piece.role)) {
                return Err(SetupFault::WrongArmy(piece));
            }
            if held > start.hand(piece.color).count(piece.role).into() {
                return Err(SetupFault::PawnsInHand);
            }
        }
        let (white, black) = (hands.white.len(), hands.black.len());
        if black != white && black != white + 1 {
            return Err(SetupFault::UnevenHands);
        }
        let setup = Self { board, hands, drops_left: (white + black) as u8, ..start };
        setup.misplaced_piece().map_or(Ok(setup), Err)
    }

    /// Every man must be one that could have been dropped last.
    fn misplaced_piece(&self) -> Option<SetupFault> {
        // The other rules count on everything being in its zone.
        if let Some((square, piece)) =
            self.board.iter().find(|&(at, man)| !self.zone(man).contains(at))
        {
            return Some(SetupFault::Misplaced(piece, square, Rule::Zone));
        }
        let broken = self.board.iter().filter_map(|(square, piece)| {
            let mut before = self.clone();
            before.board.discard_piece_at(square);
            before.hands[piece.color].add(piece.role);
            before.drops_left += 1;
            Some((piece, square, before.bans(piece).rule_against(square)?))
        });
        // A dead end blames every man of the army, so any other rule is the better report.
        let (piece, square, rule) = broken.min_by_key(|&(.., rule)| rule == Rule::DeadEnd)?;
        Some(SetupFault::Misplaced(piece, square, rule))
    }

    /// Where a piece could go if the board were empty.
    #[inline]
    pub(crate) fn zone(&self, piece: Piece) -> Bitboard {
        let zone = match self.variant {
            Variant::RandomOpening | Variant::Chess => random_opening::zone(piece.role),
            Variant::Equinox | Variant::EquinoxG1 => equinox::zone(piece.role),
            Variant::Placement => placement::zone(piece.role),
        };
        zone.of(piece.color)
    }

    /// The rules in force.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// What has been dropped so far.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// What a side has yet to drop.
    pub fn hand(&self, color: Color) -> Hand {
        self.hands[color]
    }

    /// The side to drop.
    pub fn turn(&self) -> Color {
        Color::from_white(self.drops_left.is_multiple_of(2))
    }

    /// How many drops both sides together have yet to make.
    pub fn drops_left(&self) -> usize {
        self.drops_left.into()
    }

    /// The move number, from 1.
    pub fn move_number(&self) -> u32 {
        let drops_in_all = if self.variant == Variant::Placement { 16 } else { 32 };
        u32::from(drops_in_all - self.drops_left) / 2 + 1
    }

    /// What is left of a side's quotas, in the variants that have them.
    pub fn quotas_left(&self, color: Color) -> Option<Quotas> {
        matches!(self.variant, Variant::Equinox | Variant::EquinoxG1)
            .then(|| equinox::quotas_left(self, color))
    }

    /// The squares on which the side to drop may put this kind of piece.
    pub fn targets(&self, role: Role) -> Bitboard {
        self.bans(role.of(self.turn())).allowed()
    }

    /// Whether the side to drop has nowhere to put anything, and so has lost.
    pub(crate) fn is_stuck(&self) -> bool {
        Role::ALL.into_iter().all(|role| self.targets(role).is_empty())
    }

    /// Names the first rule, if any, that refuses this drop by the side to drop.
    pub fn check_drop(&self, role: Role, square: Square) -> Result<(), Rule> {
        self.bans(role.of(self.turn())).rule_against(square).map_or(Ok(()), Err)
    }

    /// The rooks that could castle if play started now.
    pub fn castling_rooks(&self) -> Bitboard {
        let mut rooks = Bitboard::EMPTY;
        for color in Color::ALL.into_iter().filter(|_| self.earns_castling) {
            let home = |file| Square::from_coords(file, color.backrank());
            if self.board.king_of(color) == Some(home(File::E)) {
                let corners = Bitboard::from_iter(self.variant.castling_files().map(home));
                rooks |= corners & self.board.by_piece(color.rook());
            }
        }
        rooks
    }

    /// The corners from which a rook could castle now, or after further drops.
    pub(crate) fn possible_castling_rooks(&self) -> Bitboard {
        let mut corners = Bitboard::EMPTY;
        for color in Color::ALL.into_iter().filter(|_| self.earns_castling) {
            let home = |file| Square::from_coords(file, color.backrank());
            let now_or_later = |role: Role| {
                let is_held = self.hands[color].holds(role);
                let later = if is_held { !self.board.occupied() } else { Bitboard::EMPTY };
                self.board.by_piece(role.of(color)) | later
            };
            if now_or_later(Role::King).contains(home(File::E)) {
                let homes = Bitboard::from_iter(self.variant.castling_files().map(home));
                corners |= homes & now_or_later(Role::Rook);
            }
        }
        corners
    }

    /// The same setup with left and right changing places.
    #[cfg(test)]
    pub(crate) fn mirrored(&self) -> Self {
        let mut image = self.clone();
        image.board.flip_horizontal();
        image
    }

    pub(crate) fn earns_castling(&self) -> bool {
        self.earns_castling
    }

    pub(crate) fn set_earns_castling(&mut self, earns_castling: bool) {
        self.earns_castling = earns_castling;
    }

    /// The position after a legal drop. The last one starts the play phase.
    pub(crate) fn after(&self, role: Role, square: Square) -> Position {
        let mut next = self.clone();
        next.put(role.of(self.turn()), square);
        if next.drops_left > 0 { Position::Drops(next) } else { Position::Play(play::begin(&next)) }
    }

    fn put(&mut self, piece: Piece, square: Square) {
        self.board.set_piece_at(square, piece);
        self.hands[piece.color].remove(piece.role);
        self.drops_left -= 1;
    }

    fn bans(&self, piece: Piece) -> Bans {
        let mut bans = Bans::default();
        if !self.hands[piece.color].holds(piece.role) {
            bans.ban(Rule::NotInHand, Bitboard::FULL);
            return bans;
        }
        bans.ban(Rule::Occupied, self.board.occupied());
        bans.ban(Rule::Zone, !self.zone(piece));
        match self.variant {
            Variant::RandomOpening => random_opening::ban(self, piece, &mut bans),
            Variant::Equinox | Variant::EquinoxG1 => equinox::ban(self, piece, &mut bans),
            Variant::Placement => placement::ban(self, piece, &mut bans),
            Variant::Chess => bans.ban(Rule::Phase, Bitboard::FULL),
        }
        bans
    }
}
