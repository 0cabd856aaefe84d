#!/usr/bin/env python3
"""Measure how far a drop's score can be believed.

foresight  How far the score with few drops left is from Stockfish's verdict on the finished setup.
mirror     Whether a position and its mirror image get the same answers.
Example: scripts/placing.py foresight target/release/tabiya --setups 200 --go "movetime 100"
"""

import argparse
import random
import re
import statistics
from collections.abc import Iterator

from uci_client import Engine, started

FORESIGHT_DROPS_LEFT = (12, 8, 4, 2, 1)
JUDGE_NODES = 200_000
MATE = 30_000
RANDOM_PLIES = 2
CLOSE_CENTIPAWNS = 5
MIRROR = str.maketrans("abcdefgh", "hgfedcba")


def search(engine: Engine, position: str, limits: str) -> tuple[str, int]:
    """The best move, and its score in centipawns for the mover."""
    lines = engine.ask(f"position {position}\ngo {limits}", "bestmove")
    unit, number = re.findall(r"score (cp|mate) (-?\d+)", "\n".join(lines))[-1]
    mate = MATE if int(number) > 0 else -MATE
    return lines[-1].split()[1], int(number) if unit == "cp" else mate


def after(drops: list[str]) -> str:
    """The argument of `position`."""
    return " ".join(["startpos moves", *drops])


def place(engine: Engine, drops: list[str], command: str) -> str:
    """The one-line answer of a `place` command."""
    answer = engine.ask(f"position {after(drops)}\nplace {command}", "placeok")[-2]
    return answer.removeprefix(f"place{command}").strip()


def self_play(engine: Engine, count: int, limits: str) -> Iterator[tuple[list[str], list[int]]]:
    """Finished setups, with White's score before each drop that was searched."""
    rng = random.Random(1)
    while count > 0:
        drops: list[str] = []
        scores: list[int] = []
        engine.send("ucinewgame")
        while legal := place(engine, drops, "list").split():
            if len(drops) < RANDOM_PLIES:
                drops.append(rng.choice(legal))
            else:
                drop, score = search(engine, after(drops), limits)
                scores.append(score if len(drops) % 2 == 0 else -score)
                drops.append(drop)
        # A side that is stuck still has a hand.
        if "[" not in place(engine, drops, "fen"):
            count -= 1
            yield drops, scores


def points(centipawns: int) -> float:
    """The judge's formula, from 0 to 100."""
    return 100 / (1 + 10 ** (-centipawns / 400))


def foresight(engine: Engine, setups: int, limits: str) -> None:
    """Print the mean gap at each of a few stages."""
    gaps: dict[int, list[float]] = {left: [] for left in FORESIGHT_DROPS_LEFT}
    with started("stockfish") as judge:
        for drops, scores in self_play(engine, setups, limits):
            fen = place(engine, drops, "fen")
            judge.send("ucinewgame")
            _, verdict = search(judge, f"fen {fen}", f"nodes {JUDGE_NODES}")
            for left, found in gaps.items():
                found.append(abs(points(scores[-left]) - points(verdict)))
    for left, found in gaps.items():
        margin = 1.96 * statistics.stdev(found) / len(found) ** 0.5
        print(f"{left} left: a mean gap of {statistics.mean(found):.1f} +/- {margin:.1f} points")


def mirror(engine: Engine, setups: int, limits: str) -> None:
    """Compare one position of each setup, with both kings placed, to its image."""
    engine.send("setoption name Castling After Drops value false")
    rng, eval_gaps, close = random.Random(1), [], []
    for drops, _ in self_play(engine, setups, "nodes 2000"):
        kings_placed = 1 + max(index for index, drop in enumerate(drops) if drop[0] == "K")
        if kings_placed == len(drops):
            continue
        plain = drops[: rng.randrange(kings_placed, len(drops))]
        sides = [after(plain), after([drop.translate(MIRROR) for drop in plain])]
        evals = [engine.ask(f"position {side}\neval", "info")[-1].split()[5] for side in sides]
        eval_gaps.append(abs(int(evals[0]) - int(evals[1])))

        def afresh(side: str, among: str = "") -> tuple[str, int]:
            engine.send("ucinewgame")
            return search(engine, side, f"{limits} {among}")

        best, images_best = afresh(sides[0])[0], afresh(sides[1])[0].translate(MIRROR)
        if best == images_best:
            close.append(True)
        else:
            values = [afresh(sides[0], f"searchmoves {drop}")[1] for drop in (best, images_best)]
            close.append(values[0] - values[1] <= CLOSE_CENTIPAWNS)
    print(f"{len(close)} positions: `eval` differs by at most {max(eval_gaps)} cp")
    print(f"the image's top drop is within {CLOSE_CENTIPAWNS} cp in {statistics.mean(close):.0%}")


def main() -> None:
    """Run one measurement."""
    formatter = argparse.RawTextHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("measure", choices=["foresight", "mirror"])
    parser.add_argument("tabiya")
    parser.add_argument("--variant", default="randomopening")
    parser.add_argument("--setups", type=int, default=200)
    parser.add_argument("--go", help="the limit of each search [movetime 100, or nodes 200000]")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")
    args = parser.parse_args()
    options = dict(option.split("=", 1) for option in args.option)
    with started(args.tabiya, UCI_Variant=args.variant, **options) as engine:
        if args.measure == "foresight":
            foresight(engine, args.setups, args.go or "movetime 100")
        else:
            mirror(engine, args.setups, args.go or "nodes 200000")


if __name__ == "__main__":
    main()
