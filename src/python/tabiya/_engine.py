"""The engine as a program, for `chess.engine`."""

import contextlib
import importlib.metadata
import os
import tempfile
from pathlib import Path
from typing import Any

import chess.engine

from _tabiya import native
from tabiya._board import Board


def engine_path() -> str:
    """The `tabiya` command that was installed with this package, whether or not it is on PATH."""
    package = importlib.metadata.distribution("tabiya")
    for file in package.files or []:
        if file.name in ("tabiya", "tabiya.exe"):
            recorded = Path(str(file.locate()))
            # `pip install --target` moves the command after it has recorded its place.
            for path in (Path(str(package.locate_file("bin"))) / file.name, recorded):
                if path.is_file():
                    return os.path.abspath(path)
    raise FileNotFoundError("the tabiya command is missing: install the package again")


def open_engine(*boards: Board, **popen_args: Any) -> chess.engine.SimpleEngine:
    """Starts the engine, ready for the built-in games and for those of these boards.

    `popen_uci(engine_path())` does for a built-in game, but python-chess would refuse a rule
    file's, which the engine does not list until it has the file. This engine also castles in
    Placement without first being shown that its client can.
    """
    games = {board._rules for board in boards if board._rules.tag}
    if len({rules.word.lower() for rules in games}) < len(games):
        raise ValueError("an engine knows a game by its name, and two of these have the same")
    engine = chess.engine.SimpleEngine.popen_uci(engine_path(), **popen_args)
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(engine.close)
        engine.configure({"Castling After Drops": "true"})
        for rules in games:
            _give_rules(engine, rules)
        on_failure.pop_all()
    return engine


def _give_rules(engine: chess.engine.SimpleEngine, rules: native.Rules) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = rules.unchanged_path()
        # Rules that came in a PGN tag have no file.
        if path is None:
            path = Path(folder, "rules.toml")
            path.write_text(rules.text, encoding="utf-8")
        engine.configure({"RuleFile": str(path)})
        engine.ping()
    games = engine.protocol.options["UCI_Variant"].var
    assert games is not None
    games.append(rules.word)
