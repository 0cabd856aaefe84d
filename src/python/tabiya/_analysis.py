"""Ranking and review, inside this process."""

import dataclasses
import json
from collections.abc import Iterable
from threading import Event
from types import UnionType
from typing import Any, TypeAlias, TypeVar

import chess
import chess.pgn
from chess.engine import Cp, Limit, Mate, MateGiven, PovScore, PovWdl, Wdl

from _tabiya import native
from tabiya._board import Board
from tabiya._results import Candidate, Cost, Finish, Ranking, Review, Tally, Turn, Why

_Json: TypeAlias = dict[str, Any]
_Flat = TypeVar("_Flat", Cost, Tally)


def rank(
    board: chess.Board,
    limit: Limit | None = None,
    *,
    moves: Iterable[chess.Move] | None = None,
    threads: int = 1,
    hash_mb: int = 16,
    stop: Event | None = None,
) -> Ranking:
    """Ranks every legal drop or move, or only `moves`, as `tabiya analyse` does.

    `limit` is in time, depth or nodes: by default 200,000 nodes. Other threads run meanwhile.
    Ctrl-C raises `KeyboardInterrupt`. Setting `stop` gives the last whole ranking, or
    `RuntimeError` if there is none yet.
    """
    _require(board, chess.Board, "board", "a Board")
    among = [] if moves is None else list(moves)
    for move in among:
        _require(move, chess.Move, "each move", "a chess.Move")
    if moves is not None and not among:
        raise ValueError("`moves` is empty, so there is nothing to rank")
    # A null move cuts the history, as it does in `chess.engine`.
    game = _game(board if all(board.move_stack) else board.copy(stack=False))
    text, svg = _search(limit, threads, hash_mb, stop).rank(game, _spelt(among))
    found = json.loads(text)
    candidates = tuple(_candidate(it, board) for it in found["drops"] + found["moves"])
    finish = _finish(found["finish"])
    return Ranking(candidates, found["depth"], found["nodes"], found["tie_margin"], finish, svg)


def review(
    game: chess.pgn.Game | chess.Board,
    limit: Limit | None = None,
    *,
    threads: int = 1,
    hash_mb: int = 16,
    stop: Event | None = None,
) -> Review:
    """Judges a game's main line, or the drops and moves of a board, as `tabiya review` does.

    `limit` is that of a first look: by default 60,000 nodes. Other threads run meanwhile.
    Ctrl-C raises `KeyboardInterrupt`. Setting `stop` gives the review that far.
    """
    _require(game, chess.pgn.Game | chess.Board, "game", "a Game or a Board")
    if isinstance(game, chess.Board):
        end, result = game, "*"
    elif game.errors:
        raise ValueError(f"the game was not read in full: {game.errors[0]}")
    else:
        end, result = game.end().board(), game.headers.get("Result", "*")
    found = json.loads(_search(limit, threads, hash_mb, stop).review(_game(end), result))
    board, turns = end.root(), []
    for turn, move in zip(found["drops"] + found["moves"], end.move_stack, strict=False):
        turns.append(_turn(turn, board))
        board.push(move)
    return Review(
        turns=tuple(turns),
        is_complete=len(turns) == len(end.move_stack),
        placing=_tallies(found),
        play=_tallies(found["play"]),
        decided=found["decided"]["text"],
        decided_ply=found["decided"]["ply"],
    )


def _require(value: object, kind: type | UnionType, name: str, wanted: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def _search(limit: Limit | None, threads: int, hash_mb: int, stop: Event | None) -> native.Search:
    _require(limit, Limit | None, "limit", "a chess.engine.Limit")
    limit = limit or Limit()
    if limit != Limit(time=limit.time, depth=limit.depth, nodes=limit.nodes):
        raise ValueError(f"only time, depth and nodes can limit an analysis, not {limit}")
    numbers = {**vars(limit), "threads": threads, "hash_mb": hash_mb}
    for name, number in numbers.items():
        if number is not None and not number > 0:
            raise ValueError(f"{name} must be above 0, not {number}")
    # Nodes are often written as 1e6, which python-chess takes.
    nodes = None if limit.nodes is None else int(limit.nodes)
    return native.Search(limit.time, limit.depth, nodes, threads, hash_mb, stop)


def _game(board: chess.Board) -> native.Game:
    if isinstance(board, Board):
        rules = board._rules
    elif board.uci_variant == "chess":
        rules = native.Rules.load("chess")
    else:
        raise ValueError(f"Tabiya does not play {board.uci_variant}")
    return native.Game(rules, board.root().fen(), board.chess960, _spelt(board.move_stack))


def _spelt(moves: Iterable[chess.Move]) -> str:
    return " ".join(move.uci() for move in moves)


def _flat(kind: type[_Flat], found: _Json) -> _Flat:
    return kind(*(found[field.name] for field in dataclasses.fields(kind)))


def _score(found: _Json, view: chess.Color) -> PovScore:
    return PovScore(Cp(found["cp"]) if found["mate"] is None else Mate(found["mate"]), view)


def _candidate(found: _Json, board: chess.Board) -> Candidate:
    score = found["score"]
    # The board knows how it spells castling.
    move = chess.Move.from_uci(found["drop"]) if "drop" in found else board.parse_uci(found["move"])
    return Candidate(
        move=move,
        score=_score(score, board.turn),
        wdl=PovWdl(Wdl(*score["wdl"]), board.turn),
        chances=score["chances"],
        cost=_flat(Cost, found["cost"]),
        tied=found["tied"],
        line=tuple(found["line"]),
    )


def _finish(found: _Json | None) -> Finish | None:
    if found is None:
        return None
    score = found["score"] and _score(found["score"], chess.WHITE)
    return Finish(found["fen"], tuple(found["drops"]), score, found["ending"])


def _why(found: _Json | None) -> Why | None:
    if found is None:
        return None
    facts, cause = tuple(fact["text"] for fact in found["facts"]), found.get("cause")
    finish = _finish(found["finish"])
    return Why(found["summary"], found["answer"], cause and cause["text"], facts, finish)


def _turn(found: _Json, board: chess.Board) -> Turn:
    score = _score(found["white_score"], chess.WHITE)
    if found["white_score"]["mate"] == 0:
        # Zero has no sign to say who has won.
        score = PovScore(MateGiven, found["white_score"]["chances"] > 50)
    return Turn(
        ply=found["ply"],
        side=board.turn,
        fen=found["fen"],
        played=_candidate(found["played"], board),
        best=_candidate(found["best"], board),
        depth=found["depth"],
        score=score,
        verdict=found["verdict"],
        why=_why(found["why"]),
    )


def _tallies(found: _Json) -> dict[chess.Color, Tally]:
    return {color: _flat(Tally, found[chess.COLOR_NAMES[color]]) for color in chess.COLORS}
