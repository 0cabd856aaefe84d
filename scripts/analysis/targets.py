#!/usr/bin/env python3
"""Measures how fast and how right `tabiya analyse` is.

Each measurement prints its figures, and the exit status is 1 if it misses its target.
Needs python-chess, and for `last-drop` Stockfish. Run it on an otherwise idle machine.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import chess
import chess.engine

Json = dict[str, Any]
MATE_CP = 1000


class Tabiya:
    """The command line, and one `place` session for the rules."""

    def __init__(self, binary: str) -> None:
        self.binary = binary
        self.session = subprocess.Popen(
            [binary], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def timed(self, *args: str, stdin: str = "") -> tuple[str, float]:
        """What a subcommand prints, and the seconds from its start to its exit."""
        start = time.perf_counter()
        done = subprocess.run(
            [self.binary, *args], input=stdin, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            sys.exit(done.stderr)
        return done.stdout, time.perf_counter() - start

    def analyse(self, variant: str, drops: list[str], *args: str) -> Json:
        position = ("--variant", variant, "--moves", " ".join(drops))
        analysis: Json = json.loads(self.timed("analyse", *position, "--format=json", *args)[0])
        return analysis

    def place(self, command: str) -> list[str]:
        """The words of the reply, without each line's keyword."""
        self.send(f"place {command}")
        words: list[str] = []
        for line in self.session.stdout or ():
            keyword, *rest = line.split() or [""]
            if keyword == "placeok":
                return words
            if keyword == "placeerror":
                sys.exit(line)
            if keyword.startswith("place"):
                words += rest
        sys.exit("tabiya exited early")

    def send(self, commands: str) -> None:
        print(commands, file=self.session.stdin, flush=True)

    def choice(self, nodes: int, skill: int) -> str:
        """The drop or move that the engine would play."""
        self.send(f"setoption name Skill Level value {skill}\ngo nodes {nodes}")
        for line in self.session.stdout or ():
            if line.startswith("bestmove"):
                return line.split()[1]
        sys.exit("tabiya exited early")

    def set_up(self, variant: str, drops: list[str]) -> None:
        self.place(f"new {variant}")
        if drops:
            self.place(" ".join(drops))

    def fen(self) -> str:
        return " ".join(self.place("fen"))


def time_to_depth(tabiya: Tabiya, depth: int, threads: int) -> float:
    tabiya.send(f"setoption name Threads value {threads}\nucinewgame")
    tabiya.set_up("randomopening", [])
    start = time.perf_counter()
    tabiya.place(f"rank depth {depth}")
    return time.perf_counter() - start


def speed(tabiya: Tabiya, args: argparse.Namespace) -> bool:
    """The empty Random Opening board: on screen in 1 s, and 1.7 times as fast on two threads."""
    command = ("analyse", "--variant", "randomopening")
    on_screen = max(tabiya.timed(*command)[1] for _ in range(args.samples))
    print(f"default analysis, one thread: {on_screen:.2f} s at worst (target 1 s)")

    # A depth that takes a few seconds.
    depth = args.depth or tabiya.analyse("randomopening", [], "--movetime=10000")["depth"]
    seconds: dict[int, list[float]] = {1: [], 2: []}
    for _ in range(args.samples):
        for threads, times in seconds.items():
            times.append(time_to_depth(tabiya, depth, threads))
    one, two = (statistics.median(times) for times in seconds.values())
    print(f"depth {depth}: {one:.2f} s on one thread, {two:.2f} s on two")
    print(f"speed-up: {one / two:.2f} (target 1.7)")
    return on_screen <= 1 and one / two >= 1.7


def before_last_drop(tabiya: Tabiya, rng: random.Random) -> list[str]:
    """Thirty-one random Equinox drops that leave Black a choice."""
    while True:
        tabiya.set_up("equinox", [])
        drops: list[str] = []
        while len(drops) < 31:
            drops.append(rng.choice(tabiya.place("list")))
            tabiya.place(drops[-1])
        if len(tabiya.place("list")) > 1:
            return drops


def last_drop(tabiya: Tabiya, args: argparse.Namespace) -> bool:
    """At 300 ms, the top-ranked last drop loses 40 cp or less on average, says Stockfish."""
    rng = random.Random(args.seed)
    losses = []
    with chess.engine.SimpleEngine.popen_uci(args.stockfish) as judge:

        def worth(drop: str) -> int:
            tabiya.place(drop)
            board = chess.Board(tabiya.fen())
            tabiya.place("undo")
            limit = chess.engine.Limit(depth=args.depth or 14)
            score = judge.analyse(board, limit, game=object())["score"].black()
            return max(-MATE_CP, min(MATE_CP, score.score(mate_score=100 * MATE_CP)))

        for _ in range(args.samples):
            ranking = tabiya.analyse("equinox", before_last_drop(tabiya, rng), "--movetime=300")
            scores = [worth(candidate["drop"]) for candidate in ranking["drops"]]
            losses.append(max(scores) - scores[0])
    mean = statistics.mean(losses)
    error = statistics.pstdev(losses) / len(losses) ** 0.5
    print(f"{len(losses)} games: {mean:.1f} ± {error:.1f} cp lost on average (target 40)")
    print(f"the very best drop in {losses.count(0)}, and {max(losses)} cp lost at worst")
    return mean <= 40


MEASUREMENTS: dict[str, tuple[Callable[[Tabiya, argparse.Namespace], bool], int]] = {
    "speed": (speed, 5),
    "last-drop": (last_drop, 100),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurement", choices=MEASUREMENTS)
    parser.add_argument("--tabiya", default="target/release/tabiya")
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--samples", type=int, help="runs or games: 5, or 100 for last-drop")
    parser.add_argument("--depth", type=int, help="Tabiya's for speed, Stockfish's for last-drop")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    measure, samples = MEASUREMENTS[args.measurement]
    args.samples = args.samples or samples
    tabiya = Tabiya(args.tabiya)
    with tabiya.session:
        is_met = measure(tabiya, args)
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    main()
