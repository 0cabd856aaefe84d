"""A `chess.Board` with a drop phase. Every question about a drop goes to the engine's rules."""

from __future__ import annotations

import itertools
import re
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

import chess
import chess.svg

from _tabiya import native
from tabiya._games import START, BoardType, Variant

if TYPE_CHECKING:
    from typing_extensions import Self

# python-chess 1 has no flag for a variant's own rules.
_STATUS_UNREACHABLE = getattr(chess, "STATUS_VARIANT", chess.STATUS_IMPOSSIBLE_CHECK)


class RefusedDropError(chess.IllegalMoveError):
    """A rule refuses the drop."""

    def __init__(self, token: str, reason: str, rule: str) -> None:
        super().__init__(token, reason, rule)
        self.rule = rule
        """The rule's code, such as `pawn-quota`."""

    def __str__(self) -> str:
        return "{}: {} ({})".format(*self.args)


def _refusal(token: str, error: native.MoveError) -> ValueError:
    reason, code = error.args
    if code == "syntax":
        return chess.InvalidMoveError(f"{token!r} is {reason}")
    return RefusedDropError(token, reason, code)


class Board(chess.Board, metaclass=BoardType):
    """A position of one of Tabiya's games, with the drops and moves that led to it.

    `variant` is a built-in game's name or a rule file's path. Each game has a class of its own,
    `type(board)`, which takes a FEN first, as python-chess's variants do.

    While drops remain, the hands follow from the board. So it can be edited, but must be one that
    legal drops could have led to before its drops are asked for, or that raises `ValueError`.
    """

    _rules: ClassVar[native.Rules]
    _is_placing = False
    _known: tuple[Hashable, native.Position] | None = None

    def __init__(
        self, variant: Variant, fen: str | None = START, *, chess960: bool = False
    ) -> None:
        # The metaclass has already turned `variant` into the class.
        fen = self.starting_fen if fen is START else fen
        super().__init__(fen, chess960=chess960 or self._rules.is_chess960)

    @property
    def variant(self) -> str:
        """The game's name."""
        return self._rules.name

    def is_drop_phase(self) -> bool:
        """Whether a hand still holds a man."""
        return self._is_placing

    def hand(self, color: chess.Color) -> list[chess.PieceType]:
        """What a side has yet to drop, the king first."""
        pieces = map(chess.Piece.from_symbol, self._hands())
        return [piece.piece_type for piece in pieces if piece.color == color]

    # The position, as the engine's rules hold it

    def _men(self) -> tuple[int, int, int, int, int, int, int]:
        white = self.occupied_co[chess.WHITE]
        return self.pawns, self.knights, self.bishops, self.rooks, self.queens, self.kings, white

    def _hands(self) -> str:
        return self._rules.hands(self._men()) if self._is_placing else ""

    def _position(self) -> native.Position:
        if not self._is_placing:
            return self._rules.position(self.fen(), self.chess960)
        key = (self._men(), self.turn)
        if self._known is None or self._known[0] != key:
            self._known = (key, self._rules.setup(*key))
        return self._known[1]

    # Drops

    def generate_legal_moves(
        self, from_mask: chess.Bitboard = chess.BB_ALL, to_mask: chess.Bitboard = chess.BB_ALL
    ) -> Iterator[chess.Move]:
        if not self._is_placing:
            return super().generate_legal_moves(from_mask, to_mask)
        drops = self._position().drops(from_mask & to_mask & chess.BB_ALL)
        return itertools.starmap(chess.Move, drops)

    def generate_pseudo_legal_moves(
        self, from_mask: chess.Bitboard = chess.BB_ALL, to_mask: chess.Bitboard = chess.BB_ALL
    ) -> Iterator[chess.Move]:
        if self._is_placing:
            return self.generate_legal_moves(from_mask, to_mask)
        return super().generate_pseudo_legal_moves(from_mask, to_mask)

    def is_pseudo_legal(self, move: chess.Move) -> bool:
        if not self._is_placing:
            return super().is_pseudo_legal(move)
        is_drop = move.from_square == move.to_square and not move.promotion
        return is_drop and self._position().allows(move.drop or 0, move.to_square)

    def push(self, move: chess.Move) -> None:
        """Makes a drop, which must be legal, or a move, which python-chess does not check."""
        if not self._is_placing and not move.drop:
            return super().push(move)
        try:
            after = self._position().after_drop(move.uci())
        except native.MoveError as error:
            raise _refusal(move.uci(), error) from None
        super().push(move)
        # The sides need not take turns.
        self.turn, self.fullmove_number, self.halfmove_clock = after.turn, after.move_number, 0
        self.castling_rights, self._is_placing = after.castling_rights, after.is_drop_phase
        self._known = ((self._men(), self.turn), after) if self._is_placing else None

    def pop(self) -> chess.Move:
        move = super().pop()
        self._is_placing = bool(move.drop)
        return move

    def is_zeroing(self, move: chess.Move) -> bool:
        return bool(move.drop) or super().is_zeroing(move)

    # Checks and endings: while drops remain there is only the want of a legal one

    def checkers_mask(self) -> chess.Bitboard:
        return chess.BB_EMPTY if self._is_placing else super().checkers_mask()

    def is_into_check(self, move: chess.Move) -> bool:
        return not self._is_placing and super().is_into_check(move)

    def was_into_check(self) -> bool:
        return not self._is_placing and super().was_into_check()

    def is_variant_end(self) -> bool:
        return self._is_placing and not self._position().has_legal_drop

    def is_variant_loss(self) -> bool:
        return self.is_variant_end()

    def has_insufficient_material(self, color: chess.Color) -> bool:
        return not self._is_placing and super().has_insufficient_material(color)

    def can_claim_threefold_repetition(self) -> bool:
        return not self._is_placing and super().can_claim_threefold_repetition()

    def status(self) -> chess.Status:
        if not self._rules.has_drops:
            return super().status()
        # Drops reach positions that chess does not, such as a triple check.
        try:
            self._position()
        except ValueError:
            return super().status() or _STATUS_UNREACHABLE
        return chess.STATUS_VALID

    # Notation

    def parse_san(self, san: str) -> chess.Move:
        """Reads a move, or a drop as `N@f3`, `Nf3`, `@e4` or `e4`."""
        return self._parse_drop(san) if self._means_drop(san) else super().parse_san(san)

    def parse_uci(self, uci: str) -> chess.Move:
        if self._means_drop(uci) and (move := chess.Move.from_uci(uci)):
            return self._parse_drop(move.uci())
        return super().parse_uci(uci)

    def _means_drop(self, token: str) -> bool:
        return self._is_placing or (token.count("@") == 1 and self._rules.has_drops)

    def _parse_drop(self, token: str) -> chess.Move:
        try:
            return chess.Move(*self._position().parse_drop(token))
        except native.MoveError as error:
            raise _refusal(token, error) from None

    def _algebraic_and_push(self, move: chess.Move, *, long: bool = False) -> str:
        if not move.drop:
            return super()._algebraic_and_push(move, long=long)
        self.push(move)
        return move.uci()

    def castling_xfen(self) -> str:
        is_lettered = self._rules.is_chess960
        return self.castling_shredder_fen() if is_lettered else super().castling_xfen()

    def epd(self, *args: Any, **kwargs: Any) -> str:
        epd = super().epd(*args, **kwargs)
        return epd.replace(" ", f"[{self._hands()}] ", 1) if self._is_placing else epd

    def set_fen(self, fen: str) -> None:
        """Reads a FEN, whose hands stand in brackets. If it is refused, nothing changes."""
        is_placing = False
        if "[" in fen or fen.count("/") == 8:
            position = self._rules.position(fen, self.chess960)
            fen, is_placing = re.sub(r"\[.*\]", "", position.fen), position.is_drop_phase
        super().set_fen(fen)
        self._is_placing = is_placing

    def __repr__(self) -> str:
        is_asked = self.chess960 and not self._rules.is_chess960
        variant, more = str(self._rules.path or self.variant), ", chess960=True" * is_asked
        return f"tabiya.Board({variant!r}, fen={self.fen()!r}{more})"

    def _repr_svg_(self) -> str:
        board = super()._repr_svg_()
        return _with_hands(board, self._hands()) if self._is_placing else board

    # Editing and copying

    def reset(self) -> None:
        self.set_fen(self.starting_fen)

    def reset_board(self) -> None:
        self._is_placing = self._rules.has_drops
        self.set_board_fen(re.split(r"[\[ ]", self.starting_fen)[0])

    def clear_board(self) -> None:
        self._is_placing = False
        super().clear_board()

    def clear_stack(self) -> None:
        super().clear_stack()
        # Every edit ends here, and may have put the last man on the board.
        self._is_placing = bool(self._hands())

    def apply_mirror(self) -> None:
        """Swaps the colours. While drops remain, the hands still say whose turn it is."""
        was_placing, turn = self._is_placing, self.turn
        super().apply_mirror()
        if was_placing:
            self._is_placing, self.turn = True, turn

    def root(self) -> Self:
        board = super().root()
        board._is_placing = bool(self.move_stack[0].drop) if self.move_stack else self._is_placing
        return board

    def copy(self, *, stack: bool | int = True) -> Self:
        board = super().copy(stack=stack)
        board._is_placing, board._known = self._is_placing, self._known
        return board

    def _transposition_key(self) -> Hashable:
        key = super()._transposition_key()
        return (key, "placing") if self._is_placing else key

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_known": None}


def _with_hands(board: str, hands: str) -> str:
    """Draws the hands above and below python-chess's picture of a board."""

    def moved(picture: str, x: int, y: int) -> str:
        return f'<g transform="translate({x} {y})">{picture}</g>'

    side, man, margin = 390, 24, 3
    strip = man + 2 * margin
    height = side + 2 * strip
    # Black men would be lost on a dark page.
    parts = [f'<rect width="{side}" height="{height}" fill="#efe2c8"/>', moved(board, 0, strip)]
    for is_held, top in [(str.islower, margin), (str.isupper, strip + side + margin)]:
        for place, letter in enumerate(filter(is_held, hands)):
            picture = chess.svg.piece(chess.Piece.from_symbol(letter), man)
            parts.append(moved(picture, margin + man * place, top))
    size = f'width="{side}" height="{height}" viewBox="0 0 {side} {height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(parts)}</svg>'
