#!/usr/bin/env python3
"""Count the problems in which each engine finds a mate, and time Tabiya's `go mate`.

The problems are EPD lines with `bm #N` or `dm N`.
Example: scripts/mates.py problems.epd target/release/tabiya stockfish --every 20
"""

import argparse
import re
import sys
import time
from pathlib import Path

from uci_client import Engine, started

PROBLEM = re.compile(r"((?:\S+ ){4}).*?\b(?:bm #|dm )(\d+)")
MATE = re.compile(r" score mate (\d+)")


def mate_found(engine: Engine, fen: str, limit: str) -> int | None:
    """The length of the mate in the last score, from an empty hash table."""
    engine.ask(f"ucinewgame\nposition fen {fen}0 1\nisready", "readyok")
    scored = [line for line in engine.ask(f"go {limit}", "bestmove") if " score " in line]
    mate = MATE.search(scored[-1]) if scored else None
    return int(mate[1]) if mate else None


def search(engine: Engine, problems: list[tuple[str, int]], nodes: int) -> str:
    """What an ordinary search finds."""
    found = [(mate_found(engine, fen, f"nodes {nodes}"), moves) for fen, moves in problems]
    mates = [(mate, moves) for mate, moves in found if mate]
    return (
        f"{len(mates)} mates in {len(problems)} problems, "
        f"{sum(mate == moves for mate, moves in mates)} of them the shortest, "
        f"{sum(mate < moves for mate, moves in mates)} shorter than stated"
    )


def prove(engine: Engine, problems: list[tuple[str, int]]) -> str:
    """Whether `go mate` finds each mate, and none a move shorter."""
    proved, shorter, slowest = 0, 0, 0.0
    for fen, moves in problems:
        before = time.perf_counter()
        proved += mate_found(engine, fen, f"mate {moves}") == moves
        slowest = max(slowest, time.perf_counter() - before)
        shorter += moves > 1 and mate_found(engine, fen, f"mate {moves - 1}") in range(moves)
    return (
        f"{proved} of {len(problems)} proved, {shorter} too short, the slowest in {slowest:.2f} s"
    )


def main() -> None:
    """Print a line for each engine."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("problems", type=Path)
    parser.add_argument("engines", nargs="+")
    parser.add_argument("--nodes", type=int, default=200_000, help="for mates in 4 or more")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="skip so many at first")
    parser.add_argument("--prove", action="store_true", help="`go mate` on mates in 3 or less")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")
    args = parser.parse_args()

    lines = map(PROBLEM.match, args.problems.read_text("utf-8-sig").splitlines())
    stated = [(line[1], int(line[2])) for line in lines if line]
    problems = [it for it in stated if (it[1] <= 3) == args.prove][args.first :: args.every]
    if not problems:
        sys.exit(f"error: {args.problems} has no such problems")
    for program in args.engines:
        with started(program, **dict(option.split("=", 1) for option in args.option)) as engine:
            found = prove(engine, problems) if args.prove else search(engine, problems, args.nodes)
        print(f"{program}: {found}")


if __name__ == "__main__":
    main()
