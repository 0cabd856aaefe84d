"""The games that the installed package is tested on, and the engine as a second opinion."""

import random
import subprocess
from collections.abc import Iterable
from pathlib import Path

import tabiya

ENGINE_TESTS = Path(__file__).resolve().parents[2]
SAMPLES = ENGINE_TESTS / "rule_files" / "samples"
BUILT_IN = ["chess", "randomopening", "equinox", "equinox-g1", "placement"]
RULE_FILES = [*SAMPLES.glob("*.toml"), *(ENGINE_TESTS.parent / "examples").glob("*.toml")]
EVERY_GAME = BUILT_IN + sorted(map(str, RULE_FILES))
BLACK_FIRST = SAMPLES / "skirmish.toml"


def cases(name: str) -> list[list[str]]:
    lines = (ENGINE_TESTS / "cases" / name).read_text().splitlines()
    return [line.split(";") for line in lines if not line.startswith("#")]


def played(variant: str | Path, score: str) -> tabiya.Board:
    board = tabiya.Board(variant)
    for word in score.split():
        board.push_san(word)
    return board


def random_game(variant: str | Path, seed: int, moves: int = 0) -> tabiya.Board:
    """Random drops and then so many random moves, unless the game ends sooner."""
    board, rng = tabiya.Board(variant), random.Random(seed)
    while (board.is_drop_phase() or moves) and not board.is_game_over():
        moves -= not board.is_drop_phase()
        board.push(rng.choice(list(board.legal_moves)))
    return board


def prefixes(game: tabiya.Board) -> Iterable[tabiya.Board]:
    board = game.root()
    yield board.copy()
    for move in game.move_stack:
        board.push(move)
        yield board.copy()


def run(*arguments: str, stdin: str = "") -> str:
    """The output of the installed command, which must succeed."""
    command = [tabiya.engine_path(), *arguments]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def ask_engine(variant: str, commands: Iterable[str]) -> list[str]:
    """What the engine answers in this game."""
    board = tabiya.Board(variant)
    options = {} if variant in BUILT_IN else {"RuleFile": variant}
    options |= {"UCI_Variant": str(board.uci_variant), "UCI_Chess960": str(board.chess960)}
    setup = [f"setoption name {name} value {value}" for name, value in options.items()]
    return run(stdin="\n".join([*setup, *commands, ""])).splitlines()


def position(board: tabiya.Board) -> str:
    return " ".join(["position startpos moves", *(move.uci() for move in board.move_stack)])
