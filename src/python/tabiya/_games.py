"""A class of board for each game, since python-chess asks a board's class what game it is."""

from __future__ import annotations

import contextlib
import copyreg
import functools
import os
import warnings
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import chess
import chess.variant

from _tabiya import native

if TYPE_CHECKING:
    from tabiya._board import Board

Variant: TypeAlias = "str | os.PathLike[str]"

START = "the start"
"""Stands for a game's first position, since to python-chess `None` is an empty board."""


class BoardType(type):
    """Makes `Board(variant, fen)` an instance of that game's class, which is called with the FEN
    alone."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        if own := getattr(cls, "_rules", None):
            return super().__call__(own.name, *args, **kwargs)
        if args:
            variant, args = args[0], args[1:]
        else:
            variant = kwargs.pop("variant", None)
        if variant is None:
            raise TypeError('name the game or its rule file, as in Board("equinox")')
        rules = load(variant)
        game = _derive(cls, rules)
        if rules.path:
            register(_derive(_base(), rules))
        return game(*args, **kwargs)


def load(variant: Variant) -> native.Rules:
    """The built-in game of this name, or else the game of this file."""
    rules = native.Rules.load(os.fspath(variant))
    if rules.unused_network:
        cause = f"{rules.unused_network} does not fit, and is not used"
        warnings.warn(f"{cause}: `tabiya learn` trains a new one", stacklevel=3)
    return rules


def board_class(rules: native.Rules) -> type[Board]:
    """The same class each time for the same rules."""
    return _derive(_base(), rules)


def register(game: type[Board]) -> None:
    """Lets `chess.variant.find_variant` find it, in place of an earlier game of Tabiya's with its
    name."""
    known = chess.variant.VARIANTS
    others = [it for it in known if not isinstance(it, BoardType) or it.aliases != game.aliases]
    known[:] = [*others, game]


def _base() -> type[Board]:
    from tabiya._board import Board

    return Board


@functools.cache
def _derive(base: type, rules: native.Rules) -> type[Board]:
    attributes: dict[str, object] = {"_rules": rules, "__module__": base.__module__}
    if rules.has_drops:
        attributes |= {
            "aliases": [rules.name],
            "uci_variant": rules.word,
            "xboard_variant": rules.word,
            "starting_fen": rules.starting_fen,
            "has_drops": True,
            # That format has no place for the hands.
            "packed_variants": [],
        }
    return cast("type[Board]", BoardType(base.__name__, (base,), attributes))


def _pickled(cls: BoardType) -> str | tuple[Any, ...]:
    """A game's class has no name to be found by, so it travels as its rules."""
    rules = vars(cls).get("_rules")
    if rules is None:
        return cls.__qualname__
    return _unpickled, (cls.__base__, rules.name, rules.tag, rules.path)


def _unpickled(base: type, name: str, tag: str | None, path: Variant | None) -> type[Board]:
    # Only the file leads to the network that was learned, but it may be gone or changed.
    with contextlib.suppress(OSError, ValueError):
        if path and ((rules := load(path)).name, rules.tag) == (name, tag):
            return _derive(base, rules)
    return _derive(base, native.Rules.of_tags(name, tag))


copyreg.pickle(BoardType, _pickled)
