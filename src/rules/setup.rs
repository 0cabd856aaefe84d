//! A position of the drop phase.

use shakmaty::{Bitboard, Board, ByColor, Color, File, Piece, Square};

use super::{Castling, Hand, Quota, RuleSet, Variant};

/// A position of the drop phase: a board that may lack kings, and at least one piece in hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    board: Board,
    hands: ByColor<Hand>,
    drops_left: u8,
    earns_castling: bool,
    rules: RuleSet,
}

/// What tells setups apart, cheap to copy and compare. The hands follow from it.
#[derive(PartialEq, Eq)]
pub struct SetupIdentity {
    board: Board,
    earns_castling: bool,
    fingerprint: u64,
}

impl Setup {
    /// The position before the first drop, if the rules have drops.
    pub fn start(rules: impl Into<RuleSet>) -> Option<Self> {
        let rules = rules.into();
        rules.has_drops().then(|| Self::with_board(rules, &rules.drops().start()))
    }

    #[inline]
    #[doc(hidden)]
    pub fn identity(&self) -> SetupIdentity {
        let (board, earns_castling) = (self.board.clone(), self.earns_castling);
        SetupIdentity { board, earns_castling, fingerprint: self.rules.fingerprint() }
    }

    /// The setup with a board that legal drops are known to have led to.
    #[doc(hidden)]
    pub fn with_board(rules: RuleSet, board: &Board) -> Self {
        let mut hands = rules.drops().sides.map(|side| side.men());
        board.iter().for_each(|(_, piece)| hands[piece.color].remove(piece.role));
        let drops_left = (hands.white.len() + hands.black.len()) as u8;
        Self { board: board.clone(), hands, drops_left, earns_castling: true, rules }
    }

    /// Where a piece could go if the board were empty.
    #[inline]
    #[doc(hidden)]
    pub fn zone(&self, piece: Piece) -> Bitboard {
        self.rules.drops().zone(piece)
    }

    /// The built-in game, or the base of a rule file's.
    pub fn variant(&self) -> Variant {
        self.rules.base()
    }

    /// The rules in force.
    pub fn rules(&self) -> &RuleSet {
        &self.rules
    }

    /// The men that started on the board, and those dropped so far.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// What a side has yet to drop.
    pub fn hand(&self, color: Color) -> Hand {
        self.hands[color]
    }

    /// The side to drop.
    #[inline]
    pub fn turn(&self) -> Color {
        self.rules.schedule().turn(self.drops_left)
    }

    /// Whether the side to drop also made the drop before.
    pub(crate) fn repeats_turn(&self) -> bool {
        let schedule = self.rules.schedule();
        self.drops_left < schedule.drops && schedule.turn(self.drops_left + 1) == self.turn()
    }

    /// Whether the sides take turns from here on, into play.
    #[doc(hidden)]
    pub fn alternates(&self) -> bool {
        self.rules.schedule().alternates(self.drops_left)
    }

    /// How many drops both sides together have yet to make.
    pub fn drops_left(&self) -> usize {
        self.drops_left.into()
    }

    /// The move number, from 1.
    pub fn move_number(&self) -> u32 {
        self.rules.schedule().move_number(self.drops_left)
    }

    /// Each quota, with how many more men it takes of this side's. A `least` comes as the `most`
    /// that it leaves to the other ranks.
    pub fn quotas(&self, color: Color) -> impl Iterator<Item = (Quota, u8)> {
        self.rules.drops().sides[color]
            .caps()
            .map(move |quota| (quota, quota.left(&self.board, color)))
    }

    /// Whether the side is known to be unable to finish its army, which only a rule file allows.
    #[inline]
    #[doc(hidden)]
    pub fn is_doomed(&self, color: Color) -> bool {
        self.rules.look_ahead(color).is_doomed(
            self.rules.drops(),
            &self.board,
            color,
            self.hands[color],
        )
    }

    /// The rooks that could castle if play started now.
    pub fn castling_rooks(&self) -> Bitboard {
        if self.earns_castling && self.rules.drops().castling == Castling::Any {
            return Color::ALL.into_iter().flat_map(|color| self.outermost_rooks(color)).collect();
        }
        self.castling_corners(|piece| self.board.by_piece(piece))
    }

    fn outermost_rooks(&self, color: Color) -> impl Iterator<Item = Square> {
        let king = self.board.king_of(color).filter(|king| king.rank() == color.backrank());
        let rooks = self.board.by_piece(color.rook()) & color.backrank();
        let wings = king.map(|king| {
            [rooks.first().filter(|&rook| rook < king), rooks.last().filter(|&rook| rook > king)]
        });
        wings.into_iter().flatten().flatten()
    }

    /// The fixed squares from which a rook could castle now, or after further drops.
    #[doc(hidden)]
    pub fn possible_castling_rooks(&self) -> Bitboard {
        self.castling_corners(|piece| {
            let is_held = self.hands[piece.color].holds(piece.role);
            let later = if is_held { self.zone(piece) } else { Bitboard::EMPTY };
            self.board.by_piece(piece) | (later & !self.board.occupied())
        })
    }

    #[inline]
    fn castling_corners(&self, squares_of: impl Fn(Piece) -> Bitboard) -> Bitboard {
        let files = self.rules.drops().castling.rook_files().filter(|_| self.earns_castling);
        let Some(files) = files else { return Bitboard::EMPTY };
        let mut corners = Bitboard::EMPTY;
        for color in Color::ALL {
            let home = |file| Square::from_coords(file, color.backrank());
            if squares_of(color.king()).contains(home(File::E)) {
                corners |= Bitboard::from_iter(files.map(home)) & squares_of(color.rook());
            }
        }
        corners
    }

    /// The same setup with left and right changing places.
    #[doc(hidden)]
    pub fn mirrored(&self) -> Self {
        let mut image = self.clone();
        image.board.flip_horizontal();
        image
    }

    pub(crate) fn earns_castling(&self) -> bool {
        self.earns_castling
    }

    #[doc(hidden)]
    pub fn set_earns_castling(&mut self, earns_castling: bool) {
        self.earns_castling = earns_castling;
    }

    pub(crate) fn put(&mut self, piece: Piece, square: Square) {
        self.board.set_piece_at(square, piece);
        self.hands[piece.color].remove(piece.role);
        self.drops_left -= 1;
    }
}
