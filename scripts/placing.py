#!/usr/bin/env python3
"""Measure how far a drop's score can be believed.

last-drops  How much the choice among the last drops loses against a far longer ranking.
mirror      Whether a position and its mirror image get the same answers.
Example: scripts/placing.py last-drops target/release/tabiya --setups 200 --go "nodes 100000"
"""

import argparse
import random
import re
import statistics
from collections.abc import Iterator

from uci_client import Engine, started

RANKING_NODES = 6_000_000
CLOSE_POINTS = 5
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


def self_play(engine: Engine, count: int, limits: str) -> Iterator[list[str]]:
    """The drops of finished setups."""
    rng = random.Random(1)
    while count > 0:
        drops: list[str] = []
        engine.send("ucinewgame")
        while legal := place(engine, drops, "list").split():
            if len(drops) < RANDOM_PLIES:
                drops.append(rng.choice(legal))
            else:
                drops.append(search(engine, after(drops), limits)[0])
        # A side that is stuck still has a hand.
        if "[" not in place(engine, drops, "fen"):
            count -= 1
            yield drops


def last_drops(engine: Engine, setups: int, limits: str) -> None:
    """Compare the choice with three or four drops left to a long ranking."""
    losses = []
    for number, drops in enumerate(self_play(engine, setups, "nodes 3000")):
        position = after(drops[: -3 - number % 2])
        engine.send("ucinewgame")
        choice, _ = search(engine, position, limits)
        engine.send("ucinewgame")
        ranking = "\n".join(engine.ask(f"place rank nodes {RANKING_NODES}", "placeok"))
        ranked = re.findall(r"placerank \d+ (\S+) .* wdl (\d+) (\d+)", ranking)
        chances = {drop: (int(wins) + int(draws) / 2) / 10 for drop, wins, draws in ranked}
        losses.append(max(chances.values()) - chances[choice])
    close = statistics.mean(loss <= CLOSE_POINTS for loss in losses)
    print(f"{len(losses)} positions: the choice is within {CLOSE_POINTS} points in {close:.1%}")
    print(f"it loses {statistics.mean(losses):.1f} on average, and at most {max(losses):.0f}")


def mirror(engine: Engine, setups: int, limits: str) -> None:
    """Compare one position of each setup, with both kings placed, to its image."""
    engine.send("setoption name Castling After Drops value false")
    rng, eval_gaps, close = random.Random(1), [], []
    for drops in self_play(engine, setups, "nodes 2000"):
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
    parser.add_argument("measure", choices=["last-drops", "mirror"])
    parser.add_argument("tabiya")
    parser.add_argument("--variant", default="randomopening")
    parser.add_argument("--setups", type=int, default=200)
    parser.add_argument("--go", help="the limit of each search [nodes 100000, or 200000]")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")
    args = parser.parse_args()
    options = dict(option.split("=", 1) for option in args.option)
    with started(args.tabiya, UCI_Variant=args.variant, **options) as engine:
        if args.measure == "last-drops":
            last_drops(engine, args.setups, args.go or "nodes 100000")
        else:
            mirror(engine, args.setups, args.go or "nodes 200000")


if __name__ == "__main__":
    main()
