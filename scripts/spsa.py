#!/usr/bin/env python3
"""Tune the search by SPSA, with a build that has the `tuning` feature. Run it again to resume.

Each step nudges every chosen tunable up or down at random, plays the result against the opposite
nudge, and moves toward the winner. What follows `--` goes to `tabiya match`.
Example: scripts/spsa.py target/release/tabiya run.json --only 'futility|razor' -- \\
    --variant equinox --each tc=1+0.01 --concurrency 2
"""

import argparse
import json
import random
import re
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

TUNABLE = re.compile(r"info string (\w+), int, (-?\d+), (-?\d+), (-?\d+), (\d+), ([\d.]+)")
# Spall's exponents for how the steps and the nudges shrink, and the share of the run that damps
# the first steps.
STEP_DECAY, NUDGE_DECAY, STABILITY = 0.602, 0.101, 0.1


@dataclass
class Tunable:
    """One of the engine's, with the nudge and the learning rate for the end of the run."""

    name: str
    value: float
    least: int
    most: int
    nudge: float
    rate: float

    def clamped(self, value: float) -> float:
        """The nearest value in range."""
        return min(max(value, self.least), self.most)


@dataclass
class Run:
    """All that is needed to go on."""

    match: list[str]
    steps: int
    games: int
    done: int
    tunables: list[Tunable]


def announced(engine: Path, only: str, rate: float | None) -> list[Tunable]:
    """The engine's tunables whose names match."""
    reply = subprocess.run([engine], input="uci\n", capture_output=True, text=True, check=True)
    return [
        Tunable(name, int(value), int(least), int(most), int(nudge), rate or float(own_rate))
        for name, value, least, most, nudge, own_rate in TUNABLE.findall(reply.stdout)
        if re.search(only, name)
    ]


def net_wins(engine: Path, run: Run, sides: list[dict[str, int]]) -> float:
    """The first side's points less the second's."""
    command = [str(engine), "match", "--format", "json", *run.match]
    command += ["--games", str(run.games), "--seed", str(run.done + 1)]
    for side in sides:
        command += ["--engine", "cmd=self", *(f"option.{name}={n}" for name, n in side.items())]
    match = subprocess.run(command, capture_output=True, text=True, check=False)
    if match.returncode != 0:
        sys.exit(match.stderr.strip())
    return run.games * (2 * float(json.loads(match.stdout)["score"]) - 1)


def step(engine: Path, run: Run) -> None:
    """Play one small match, and move every tunable."""
    rng, number, offset = random.Random(run.done), run.done + 1, STABILITY * run.steps
    widening = (run.steps / number) ** NUDGE_DECAY
    gain = ((offset + run.steps) / (offset + number)) ** STEP_DECAY / widening
    signs = [(tunable, rng.choice((-1, 1))) for tunable in run.tunables]

    def nudged(direction: int) -> dict[str, int]:
        # Rounding at random lets a value between two integers feel both.
        return {
            it.name: int(
                it.clamped(it.value + direction * sign * it.nudge * widening + rng.random()) // 1
            )
            for it, sign in signs
        }

    result = net_wins(engine, run, [nudged(1), nudged(-1)])
    for it, sign in signs:
        it.value = it.clamped(it.value + it.rate * it.nudge * gain * result * sign)
    run.done += 1


def main() -> None:
    """Tune, and print the values."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("engine", type=Path)
    parser.add_argument("state", type=Path, help="the file in which the run is kept")
    parser.add_argument("--only", default="", help="a pattern for the names to tune")
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--games", type=int, default=16, help="in each step")
    parser.add_argument("--rate", type=float, help="the last learning rate; short runs need more")
    own = sys.argv[1 : sys.argv.index("--")] if "--" in sys.argv else sys.argv[1:]
    args, match = parser.parse_args(own), sys.argv[len(own) + 2 :]

    if "--openings" in match and "order=random" not in match:
        parser.error("--openings needs order=random, or every step plays the same few")
    run = Run(match, args.steps, args.games, 0, announced(args.engine, args.only, args.rate))
    if not run.tunables:
        parser.error("no tunable matches: is the engine built with --features tuning?")
    if args.state.exists():
        saved = json.loads(args.state.read_text("utf-8"))
        old = Run(**saved | {"tunables": [Tunable(**it) for it in saved["tunables"]]})
        names = [[it.name for it in each.tunables] for each in (old, run)]
        if (old.match, old.steps, old.games, names[0]) != (match, run.steps, run.games, names[1]):
            parser.error(f"{args.state} holds a run with other settings")
        run = old
    draft = args.state.with_name(args.state.name + ".part")
    while run.done < run.steps:
        step(args.engine, run)
        draft.write_text(json.dumps(asdict(run), indent=1), "utf-8")
        draft.replace(args.state)
    for tunable in run.tunables:
        print(f"{tunable.name} = {round(tunable.value)}")


if __name__ == "__main__":
    main()
