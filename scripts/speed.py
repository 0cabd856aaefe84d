#!/usr/bin/env python3
"""Measure Tabiya's speed beside its peers, in one run. Use a quiet machine.

Needs fairy-stockfish on PATH. Example: scripts/speed.py target/release/tabiya --stockfish ./native
"""

import argparse
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from uci_client import HASH_MB, Engine, started

FAIRY_VARIANTS = Path(__file__).with_name("fairy-variants.ini")
DROP_PLIES = (0, 5, 10, 15, 20, 25)
PLAY_FENS = (
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "2r1qrk1/1ppb1pbp/p1nppn2/6p1/2PP4/P1NBPPB1/1P3NPP/3RQRK1 w - - 0 17",
    "1r2rbk1/3q1pp1/1p1pb2p/p1pNpN2/P1PnPn2/1P1PB2P/3Q1PP1/1R1R1BK1 w - - 0 17",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "3rr1k1/pp4p1/6pp/3pP3/3P4/6NP/PP4P1/3R1RK1 w - - 0 26",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
)


def speed(engine: Engine, position: str, milliseconds: int, limits: str = "") -> float:
    """Nodes a second, by the program's own last report, from an empty hash table."""
    engine.ask(f"ucinewgame\nposition {position}\nisready", "readyok")
    lines = engine.ask(f"go movetime {milliseconds} {limits}", "bestmove")
    reports = [line for line in lines if " nps " in line]
    if not reports:
        sys.exit(f"error: {engine.process.args!r} reported no speed: give a longer --movetime")
    words = reports[-1].split()
    return float(words[words.index("nps") + 1])


def peak_megabytes(engine: Engine) -> float | None:
    """The most memory that the process has held, where the system tells."""
    status = Path(f"/proc/{engine.process.pid}/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((int(line.split()[1]) / 1024 for line in lines if "VmHWM" in line), None)


def drop_positions(tabiya: Engine) -> list[tuple[str, str]]:
    """Stages of one of Tabiya's own setups, each with its legal drops."""
    placed = tabiya.ask("place new\nplace auto depth 3\nplace fen", "placefen")
    drops = [line.split()[1] for line in placed if line.startswith("placed")]
    positions = [f"startpos moves {' '.join(drops[:plies])}" for plies in DROP_PLIES]
    lists = [tabiya.ask(f"position {at}\nplace list", "placelist")[-1] for at in positions]
    legal = [line.removeprefix("placelist ") for line in lists]
    return list(zip(positions, legal, strict=True))


def compare(label: str, speeds: list[tuple[float, float]]) -> None:
    """Print the mean speeds and their ratio."""
    ours, theirs = (statistics.mean(column) for column in zip(*speeds, strict=True))
    print(f"{label}: {ours:,.0f} against {theirs:,.0f} nodes a second, {ours / theirs:.2f} times")


def stop_delays(tabiya: Engine, positions: list[str]) -> Iterator[float]:
    """Milliseconds from `stop` to `bestmove`, after searches of several lengths."""
    for position in positions:
        for seconds in (0, 0.002, 0.02, 0.1):
            tabiya.ask(f"position {position}\nisready", "readyok")
            tabiya.send("go infinite")
            time.sleep(seconds)
            before = time.perf_counter()
            tabiya.ask("stop", "bestmove")
            yield (time.perf_counter() - before) * 1000


def measure(program: str, peer_name: str, variant: str, milliseconds: int) -> None:
    """Print every figure for one variant."""
    peer_options = {"VariantPath": FAIRY_VARIANTS, "UCI_Variant": variant}
    with (
        started(program, UCI_Variant=variant) as one,
        started(program, UCI_Variant=variant, Threads=2) as two,
        started(peer_name, **({} if variant == "chess" else peer_options)) as peer,
    ):
        cases = [(f"fen {fen}", "") for fen in PLAY_FENS]
        if variant != "chess":
            cases = [(at, f"searchmoves {legal}") for at, legal in drop_positions(one)]
        rows = [
            [speed(each, at, milliseconds, only) for each in (one, two, peer)] for at, only in cases
        ]
        compare(f"{variant}, one thread against {peer_name}", [(row[0], row[2]) for row in rows])
        compare(f"{variant}, two threads against one", [(row[1], row[0]) for row in rows])
        delays = [ms for each in (one, two) for ms in stop_delays(each, [at for at, _ in cases])]
        print(f"{variant}, slowest of {len(delays)} answers to stop: {max(delays):.1f} ms")
        if peak := peak_megabytes(two):
            print(f"{variant}, peak memory on two threads: Hash + {peak - HASH_MB:.0f} MB")


def main() -> None:
    """Measure both drop phases and play."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tabiya", help="a release build")
    parser.add_argument("--movetime", type=int, default=1000, metavar="MS", help="for each search")
    parser.add_argument(
        "--stockfish", default="stockfish", metavar="PROGRAM", help="the peer in play"
    )
    arguments = parser.parse_args()
    for variant in ("randomopening", "equinox"):
        measure(arguments.tabiya, "fairy-stockfish", variant, arguments.movetime)
    measure(arguments.tabiya, arguments.stockfish, "chess", arguments.movetime)


if __name__ == "__main__":
    main()
