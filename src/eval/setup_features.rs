//! What the setup networks see of an unfinished setup.
//!
//! Besides the men on their squares, they are told what a small network could not work out: who
//! attacks and guards whom, what is pinned, and how much room each piece and king has. The colours
//! are not alike in the drop phase, so there is one view, White's.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, ByColor, ByRole, Color, Piece, Role, Square, attacks};

use crate::rules::{Setup, pawn_attacks};

/// A run of inputs, with one for each combination of `N` small numbers.
#[derive(Clone, Copy)]
struct Group<const N: usize> {
    start: usize,
    sizes: [usize; N],
}

impl<const N: usize> Group<N> {
    const fn end(self) -> usize {
        let (mut count, mut index) = (1, 0);
        while index < N {
            count *= self.sizes[index];
            index += 1;
        }
        self.start + count
    }

    const fn then<const M: usize>(self, sizes: [usize; M]) -> Group<M> {
        Group { start: self.end(), sizes }
    }

    /// A number too large for its place counts as the largest that fits.
    #[inline]
    fn input(self, numbers: [usize; N]) -> u16 {
        let places = self.sizes.into_iter().zip(numbers);
        (self.start + places.fold(0, |index, (size, n)| index * size + n.min(size - 1))) as u16
    }
}

const KINDS: usize = 12;
/// A man and its square.
const PLACED: Group<2> = Group { start: 0, sizes: [KINDS, 64] };
/// A kind of man and how many more than one are in hand.
const HELD: Group<2> = PLACED.then([KINDS, 8]);
/// A man, its cheapest attacker, whether it has several, and its guards.
const ATTACKED: Group<4> = HELD.then([KINDS, 6, 2, 3]);
/// A man that is neither attacked nor guarded.
const LOOSE: Group<1> = ATTACKED.then([KINDS]);
/// A piece and how many squares it could safely go to.
const MOBILITY: Group<2> = LOOSE.then([KINDS, 12]);
/// A king's colour, a direction from it, and what is there: our pawn, our piece or an enemy.
const SHELTER: Group<3> = MOBILITY.then([2, 9, 3]);
/// A king's colour and how many squares around it are attacked.
const SIEGE: Group<2> = SHELTER.then([2, 8]);
/// A piece that could check on its first move, and whether safely.
const CHECKER: Group<2> = SIEGE.then([KINDS, 2]);
/// The colour of a king or queen, which of the two, and the lone man between it and an enemy slider.
const SCREEN: Group<3> = CHECKER.then([2, 2, KINDS]);
/// The colour of a king in hand, and the safe squares on its first two ranks.
const HAVENS: Group<2> = SCREEN.then([2, 12]);
/// A colour and how many of its pawns are doubled.
const DOUBLED: Group<2> = HAVENS.then([2, 5]);
/// A colour and a wing on which it could castle.
const CASTLING: Group<2> = DOUBLED.then([2, 2]);
/// The drops left, in pairs.
const STAGE: Group<1> = CASTLING.then([17]);

pub(crate) const INPUTS: usize = STAGE.end();

/// A man to drop; whether nothing, a pawn, a minor piece or else attacks the square; whether it is
/// guarded; and whether from there the man attacks nothing, a pawn, an attacked friend, a minor
/// piece or better.
const DROP_CONTEXT: Group<4> = Group { start: 0, sizes: [KINDS, 4, 2, 5] };
pub(super) const DROP_CONTEXTS: usize = DROP_CONTEXT.end();

pub(crate) type Inputs = ArrayVec<u16, 192>;

pub(super) fn kind(piece: Piece) -> usize {
    6 * piece.color as usize + piece.role as usize - 1
}

/// What one side attacks.
#[derive(Clone, Copy, Default)]
struct Reach {
    by_role: ByRole<Bitboard>,
    once: Bitboard,
    twice: Bitboard,
}

impl Reach {
    fn add(&mut self, role: Role, squares: Bitboard) {
        self.by_role[role] |= squares;
        self.twice |= self.once & squares;
        self.once |= squares;
    }

    fn count(&self, square: Square) -> usize {
        usize::from(self.once.contains(square)) + usize::from(self.twice.contains(square))
    }

    fn cheapest(&self, square: Square) -> Option<Role> {
        Role::ALL.into_iter().find(|&role| self.by_role[role].contains(square))
    }
}

/// A setup with its attacks worked out.
pub(crate) struct Survey<'a> {
    setup: &'a Setup,
    reach: ByColor<Reach>,
    /// Each piece on the board, with the squares that it attacks.
    pieces: ArrayVec<(Piece, Bitboard), 16>,
}

impl<'a> Survey<'a> {
    pub(crate) fn of(setup: &'a Setup) -> Self {
        let board = setup.board();
        let mut survey = Self { setup, reach: ByColor::default(), pieces: ArrayVec::new() };
        for color in Color::ALL {
            for squares in pawn_attacks(color, board.by_piece(color.pawn())) {
                survey.reach[color].add(Role::Pawn, squares);
            }
            for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
                for square in board.by_piece(role.of(color)) {
                    let squares = attacks::attacks(square, role.of(color), board.occupied());
                    survey.reach[color].add(role, squares);
                    survey.pieces.push((role.of(color), squares));
                }
            }
        }
        survey
    }

    pub(crate) fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::new();
        inputs.push(STAGE.input([self.setup.drops_left() / 2]));
        for color in Color::ALL {
            for role in Role::ALL {
                self.describe_men(role.of(color), &mut inputs);
            }
            self.describe_king(color, &mut inputs);
            self.describe_screens(color, &mut inputs);
            let doubled = doubled_pawns(self.setup.board(), color);
            inputs.extend((doubled > 0).then(|| DOUBLED.input([color as usize, doubled])));
        }
        for &(piece, squares) in &self.pieces {
            let theirs = &self.reach[!piece.color];
            let unsafe_squares = match piece.role {
                Role::Queen | Role::King => theirs.once,
                _ => theirs.by_role.pawn | (theirs.once & !self.reach[piece.color].twice),
            };
            let room = squares & !self.setup.board().by_color(piece.color) & !unsafe_squares;
            inputs.push(MOBILITY.input([kind(piece), room.count()]));
        }
        for rook in self.setup.castling_rooks() {
            let is_white = rook.rank() == Color::White.backrank();
            inputs.push(CASTLING.input([is_white.into(), rook.file().to_usize()]));
        }
        inputs
    }

    #[inline]
    fn describe_men(&self, piece: Piece, inputs: &mut Inputs) {
        let (ours, theirs) = (&self.reach[piece.color], &self.reach[!piece.color]);
        if let Some(spares) = self.setup.hand(piece.color).count(piece.role).checked_sub(1) {
            inputs.push(HELD.input([kind(piece), spares.into()]));
        }
        let men = self.setup.board().by_piece(piece);
        men.for_each(|square| inputs.push(PLACED.input([kind(piece), square.to_usize()])));
        (men & !ours.once & !theirs.once).for_each(|_| inputs.push(LOOSE.input([kind(piece)])));
        for square in men & theirs.once {
            let attacker = theirs.cheapest(square).map_or(0, |role| role as usize - 1);
            let several = theirs.twice.contains(square).into();
            inputs.push(ATTACKED.input([kind(piece), attacker, several, ours.count(square)]));
        }
    }

    fn describe_king(&self, color: Color, inputs: &mut Inputs) {
        let (board, theirs) = (self.setup.board(), &self.reach[!color]);
        let Some(king) = board.king_of(color) else {
            let home = color.fold_wb(Bitboard(0xffff), Bitboard(0xffff).flip_vertical());
            let havens = home & !board.occupied() & !theirs.once;
            inputs.push(HAVENS.input([color as usize, havens.count()]));
            return;
        };
        let ring = attacks::king_attacks(king);
        inputs.push(SIEGE.input([color as usize, (ring & theirs.once).count()]));
        for square in ring & board.occupied() {
            let direction =
                3 * (square.rank() - king.rank() + 1) + (square.file() - king.file() + 1);
            let is_ours = board.by_color(color).contains(square);
            let man = if is_ours { usize::from(!board.pawns().contains(square)) } else { 2 };
            inputs.push(SHELTER.input([color as usize, direction as usize, man]));
        }
        let ours = &self.reach[color];
        let guarded = ours.twice | (ours.once & !ring) | (ring & !theirs.twice);
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            let from = attacks::attacks(king, role.of(color), board.occupied());
            let checks = from & theirs.by_role[role] & !board.by_color(!color);
            if checks.any() {
                inputs
                    .push(CHECKER.input([kind(role.of(!color)), (checks & !guarded).any().into()]));
            }
        }
    }

    fn describe_screens(&self, color: Color, inputs: &mut Inputs) {
        let board = self.setup.board();
        for target in (board.kings() | board.queens()) & board.by_color(color) {
            let straight =
                attacks::rook_attacks(target, Bitboard::EMPTY) & board.rooks_and_queens();
            let diagonal =
                attacks::bishop_attacks(target, Bitboard::EMPTY) & board.bishops_and_queens();
            for slider in (straight | diagonal) & board.by_color(!color) {
                let between = attacks::between(target, slider) & board.occupied();
                if let Some(screen) =
                    between.single_square().and_then(|square| board.piece_at(square))
                {
                    let is_king = board.kings().contains(target);
                    inputs.push(SCREEN.input([color as usize, is_king.into(), kind(screen)]));
                }
            }
        }
    }

    /// Calls `visit` with each legal drop and its tactical class, one of [`DROP_CONTEXTS`].
    #[inline]
    pub(super) fn for_each_drop(&self, mut visit: impl FnMut(Piece, Square, usize)) {
        let (board, us) = (self.setup.board(), self.setup.turn());
        let (theirs, threats) = (board.by_color(!us), &self.reach[!us]);
        let by_minors = threats.by_role.knight | threats.by_role.bishop;
        let dangers = [threats.by_role.pawn, by_minors, threats.once];
        let aims = [
            theirs & (board.rooks_and_queens() | board.kings()),
            theirs & (board.knights() | board.bishops()),
            board.by_color(us) & threats.once,
            theirs & board.pawns(),
        ];
        for role in Role::ALL {
            let targets = self.setup.targets(role);
            if targets.is_empty() {
                continue;
            }
            let effects = aims.map(|men| attacking(role.of(us), men, board.occupied()));
            for square in targets {
                let attacker = (first_holding(dangers, square) + 1) % (dangers.len() + 1);
                let effect = effects.len() - first_holding(effects, square);
                let is_guarded = self.reach[us].once.contains(square).into();
                let context = DROP_CONTEXT.input([kind(role.of(us)), attacker, is_guarded, effect]);
                visit(role.of(us), square, context.into());
            }
        }
    }
}

/// The squares from which the piece would attack any of these men.
#[inline]
fn attacking(piece: Piece, men: Bitboard, occupied: Bitboard) -> Bitboard {
    let twin = piece.role.of(!piece.color);
    men.into_iter().fold(Bitboard::EMPTY, |all, man| all | attacks::attacks(man, twin, occupied))
}

/// The index of the first set that holds the square, or `N`. It has no branch to mispredict.
#[inline]
fn first_holding<const N: usize>(sets: [Bitboard; N], square: Square) -> usize {
    let bits = sets
        .into_iter()
        .rev()
        .fold(1, |bits: u32, set| bits << 1 | u32::from(set.contains(square)));
    bits.trailing_zeros() as usize
}

fn doubled_pawns(board: &Board, color: Color) -> usize {
    let pawns = board.by_piece(color.pawn());
    (pawns & (pawns.shift(8) | pawns.shift(16))).count()
}
