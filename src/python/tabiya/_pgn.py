"""Teaches `chess.pgn` Tabiya's games.

A built-in game needs only its entry in `chess.variant.VARIANTS`. A rule file's game travels in the
tag `VariantRules`, and its sides need not take turns. python-chess has no hook for either, so
three of its methods are wrapped. For any other game they do what they did.
"""

import contextlib
import functools

import chess
import chess.pgn

from _tabiya import native
from tabiya._board import Board
from tabiya._games import board_class, register

_RULES = "VariantRules"

_variant = chess.pgn.Headers.variant
_setup = chess.pgn.Game.setup
_turn = chess.pgn.GameNode.turn


def teach_python_chess() -> None:
    for rules in native.Rules.built_in():
        if rules.has_drops:
            register(board_class(rules))
    chess.pgn.Headers.variant = variant  # type: ignore[method-assign]
    chess.pgn.Game.setup = setup  # type: ignore[method-assign]
    chess.pgn.GameNode.turn = turn  # type: ignore[method-assign]


@functools.wraps(_variant)
def variant(self: chess.pgn.Headers) -> type[chess.Board]:
    name = self.get("Variant", "")
    if _RULES in self:
        return board_class(native.Rules.of_tags(name, self[_RULES]))
    try:
        return _variant(self)
    except ValueError:
        # Tabiya knows more spellings, such as "Random Opening Chess".
        with contextlib.suppress(ValueError):
            return board_class(native.Rules.of_tags(name, None))
        raise


@functools.wraps(_setup)
def setup(self: chess.pgn.Game, board: chess.Board | str) -> None:
    _setup(self, board)
    self.headers.pop(_RULES, None)
    if isinstance(board, Board) and board._rules.has_drops:
        self.headers["SetUp"] = "1"
        if board._rules.tag:
            self.headers[_RULES] = board._rules.tag


@functools.wraps(_turn)
def turn(self: chess.pgn.GameNode) -> chess.Color:
    root = self.root()
    has_own_order = isinstance(root, chess.pgn.Game) and _RULES in root.headers
    return self.board().turn if has_own_order else _turn(self)
