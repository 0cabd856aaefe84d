#!/usr/bin/env python3
"""Fit the constants of src/eval/score.rs to self-play games written by `tabiya match`.

The model: a score of s centipawns wins with chance 1 / (1 + exp((even - s) / spread)), where the
spread runs evenly from its value on the empty board to that with all 32 men, and on to that with
bare kings.
Example: scripts/fit-wdl.py games/*.pgn
"""

import argparse
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

SCORED_MOVE = re.compile(r"(\.\.\.\s+|\.\s+|\}\s+)([A-Za-z][^\s{]*)\s+(?:\{([+-]?\d+\.\d+)/)?")
POINTS = {"1-0": 1, "0-1": -1, "1/2-1/2": 0}
LARGEST_SCORE = 600
FEWEST_GAMES = 100
# No constant leaves this range, in centipawns.
LEAST, MOST = 5, 1000

# A score in centipawns, the stage of the game, and the mover's result from -1 to 1. The stage is
# the men captured so far, or before play minus the drops left.
Observation = tuple[int, int, int]


def fair_games(path: Path) -> Iterator[tuple[str, int]]:
    """The moves and White's result of each game that ended, and not by a forfeit."""
    for game in path.read_text("utf-8", errors="replace").split("[Event ")[1:]:
        header, _, moves = game.partition("\n\n")
        tags = dict(re.findall(r'\[(\w+) "(.*)"\]', header))
        is_fair = tags.get("Termination", "normal") in ("normal", "adjudication")
        if is_fair and tags.get("Result") in POINTS:
            yield moves, POINTS[tags["Result"]]


def observations(moves: str, result: int) -> Iterator[Observation]:
    """Each scored drop or move of a game that starts with no man captured."""
    plies = SCORED_MOVE.findall(moves)
    stage = -sum("@" in move for _, move, _ in plies)
    for before, move, pawns in plies:
        if pawns and abs(float(pawns)) * 100 <= LARGEST_SCORE:
            side = 1 if before.strip() == "." else -1
            yield round(float(pawns) * 20) * 5, stage, side * result
        stage += "x" in move or "@" in move


def surprise(
    counts: Counter[Observation], even: float, empty: float, full: float, bare: float
) -> float:
    """The mean negative log-likelihood of the results."""
    total = 0.0
    for (score, stage, result), count in counts.items():
        change = (empty - full) * -stage / 32 if stage < 0 else (bare - full) * stage / 30
        spread = max(full + change, LEAST)
        win, loss = (1 / (1 + math.exp((even - lead) / spread)) for lead in (score, -score))
        total -= count * math.log(max((loss, 1 - win - loss, win)[result + 1], 1e-9))
    return total / counts.total()


def fit(counts: Counter[Observation]) -> list[float]:
    """Descend one constant at a time, in ever smaller steps."""
    best = [100.0, 100.0, 100.0, 50.0]
    for step in (32, 8, 2, 0.5):
        while True:
            changes = [(axis, sign * step) for axis in range(len(best)) for sign in (-1, 1)]
            near = [[x + by * (i == axis) for i, x in enumerate(best)] for axis, by in changes]
            near = [each for each in near if min(each) >= LEAST and max(each) <= MOST]
            nearest = min([best, *near], key=lambda constants: surprise(counts, *constants))
            if nearest is best:
                break
            best = nearest
    return best


def main() -> None:
    """Print the fitted constants."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", nargs="+", type=Path)
    try:
        games = [game for path in parser.parse_args().pgn for game in fair_games(path)]
    except OSError as error:
        parser.error(str(error))
    counts = Counter(seen for game in games for seen in observations(*game))
    if len(games) < FEWEST_GAMES or not counts:
        parser.error(f"a fit needs {FEWEST_GAMES} finished games with scores, without forfeits")
    even, *spreads = fit(counts)
    print(f"{counts.total()} moves; multiply EVEN_ODDS_OF_WINNING by {even / 100:.3f}")
    print(f"SPREAD = {[round(spread * 100 / even, 1) for spread in spreads]}")


if __name__ == "__main__":
    main()
