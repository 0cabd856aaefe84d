#!/usr/bin/env python3
"""Play many fast games in every variant, and check the engine and the referee.

It takes about ten minutes, at 0.2 s + 0.002 s without adjudication. It fails on any forfeit, if
memory peaks 5% higher in a match's second half, or if the games do not read back from their PGN.
With two threads on busy cores, a game at that speed can be lost on time.
Use a quiet machine with two cores. Example: scripts/soak.py target/release/tabiya
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path

VARIANTS = ("randomopening", "equinox", "equinox-g1", "placement", "chess", "chess960")
SAMPLE_SECONDS = 0.25
# Stacks and buffers grow a little with the deepest search and the longest game so far.
ALLOWED_GROWTH = 1.05


@dataclass(frozen=True)
class Mode:
    """A way to run the engines, and how many games of each variant are played so."""

    keys: str
    games: int
    concurrency: int


MODES = {
    "one-thread": Mode("option.Threads=1", games=168, concurrency=2),
    "two-threads": Mode("option.Threads=2", games=168, concurrency=1),
    "pondering": Mode("ponder", games=34, concurrency=1),
    "many-threads": Mode("option.Threads=16", games=24, concurrency=1),
    "smallest-hash": Mode("option.Hash=1", games=8, concurrency=2),
}


def resident_megabytes(referee: int) -> float:
    """The memory of the referee and of the programs that it has started."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
    rows = [[int(word) for word in line.split()] for line in table.splitlines()]
    return sum(kilobytes for pid, parent, kilobytes in rows if referee in (pid, parent)) / 1024


def soak(tabiya: str, variant: str, name: str, clock: list[str], pgn: Path) -> bool:
    """Play one match, print how it went, and say whether it went well."""
    mode = MODES[name]
    command = [tabiya, "match", "--variant", variant, "--format", "json", "--seed", "1"]
    command += ["--games", str(mode.games), "--concurrency", str(mode.concurrency)]
    command += ["--engine", "cmd=self", "--engine", "cmd=self", "--each", mode.keys, *clock]
    samples = []
    with subprocess.Popen([*command, "--pgnout", pgn], stdout=subprocess.PIPE) as referee:
        while True:
            try:
                output, _ = referee.communicate(timeout=SAMPLE_SECONDS)
                break
            except subprocess.TimeoutExpired:
                samples.append(resident_megabytes(referee.pid))
    if referee.returncode != 0:
        sys.exit(f"error: the {variant} match failed")
    if subprocess.check_output([tabiya, "merge", pgn, "--format", "json"]) != output:
        sys.exit(f"error: the PGN of the {variant} match gives another result")
    result = json.loads(output)
    forfeits = sum(count for player in result["forfeits"] for count in player.values())
    half = len(samples) // 2
    early, late = max(samples[:half], default=0), max(samples[half:], default=0)
    print(
        f"{name:14} {variant:14} {result['games']:4} games {result['plies']:6} plies "
        f"{forfeits} forfeits, at most {early:.1f} MB in the first half and {late:.1f} MB after",
        flush=True,
    )
    return forfeits == 0 and late <= early * ALLOWED_GROWTH


def main() -> None:
    """Run each mode in each variant."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tabiya", help="a release build")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    parser.add_argument("--clock", nargs="+", default=["tc=0.2+0.002"], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="tabiya-soak-"))
    passed = [
        soak(arguments.tabiya, variant, mode, arguments.clock, folder / f"{mode}-{variant}.pgn")
        for mode, variant in product(arguments.modes, VARIANTS)
    ]
    if not all(passed):
        sys.exit(f"error: a match went wrong; the games are in {folder}")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
