#!/usr/bin/env python3
"""Fit the constants of src/eval/score.rs to self-play games written by `tabiya match`.

The model: a score of s centipawns wins with chance 1 / (1 + exp((even - s) / spread)), where the
spread runs evenly from its value with bare kings to its value with all 32 men.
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

# A score in centipawns, the men on the board, and the mover's result from -1 to 1.
Observation = tuple[int, int, int]


def observations(pgn: str) -> Iterator[Observation]:
    """Each scored move of play, in games that start with all 32 men."""
    for game in pgn.split("[Event ")[1:]:
        tags, _, moves = game.partition("\n\n")
        result = re.search(r'\[Result "(.*)"\]', tags)
        if not result or result[1] not in POINTS:
            continue
        men = 32
        for before, move, pawns in SCORED_MOVE.findall(moves):
            if pawns and "@" not in move and abs(float(pawns)) * 100 <= LARGEST_SCORE:
                side = 1 if before.strip() == "." else -1
                yield round(float(pawns) * 20) * 5, men, side * POINTS[result[1]]
            men -= "x" in move


def surprise(counts: Counter[Observation], even: float, bare: float, full: float) -> float:
    """The mean negative log-likelihood of the results."""
    total = 0.0
    for (score, men, result), count in counts.items():
        spread = max(bare + (full - bare) * (men - 2) / 30, 5)
        win, loss = (1 / (1 + math.exp((even - lead) / spread)) for lead in (score, -score))
        total -= count * math.log(max((loss, 1 - win - loss, win)[result + 1], 1e-9))
    return total / counts.total()


def fit(counts: Counter[Observation]) -> list[float]:
    """Descend one constant at a time, in ever smaller steps."""
    best = [100.0, 50.0, 80.0]
    for step in (32, 8, 2, 0.5):
        while True:
            changes = [(axis, sign * step) for axis in range(3) for sign in (-1, 1)]
            near = [[x + by * (i == axis) for i, x in enumerate(best)] for axis, by in changes]
            nearest = min([best, *near], key=lambda constants: surprise(counts, *constants))
            if nearest is best:
                break
            best = nearest
    return best


def main() -> None:
    """Print the fitted constants."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", nargs="+", type=Path)
    paths = parser.parse_args().pgn
    counts = Counter(seen for path in paths for seen in observations(path.read_text("utf-8")))
    if not counts:
        parser.error("the files hold no scored moves of finished games")
    even, bare, full = fit(counts)
    print(f"{counts.total()} moves; multiply EVEN_ODDS_OF_WINNING by {even / 100:.3f}")
    print(f"SPREAD = [{bare * 100 / even:.1f}, {full * 100 / even:.1f}]")


if __name__ == "__main__":
    main()
