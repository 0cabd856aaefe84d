#!/usr/bin/env python3
"""Measures the general network on rule files that its training never draws.

For each, it gives White's chances at the start beside its score in self-play, or a judged match
against another build, or the default fairness beside the fairness after longer learning.
The games go to FOLDER, and the same command goes on where it stopped.
"""

import argparse
import json
import subprocess
import time
from pathlib import Path
from statistics import mean
from typing import Any

OPENING, EQUINOX = "base = 'randomopening'", "base = 'equinox'"
BLACK_FIRST = "play.first = 'black'"
GAMES = {
    "black-first": [
        OPENING,
        BLACK_FIRST,
        "zones.king = [1, 2, 3, 4, 5, 6, 7]",
        "zones.pawn = [3, 4]",
    ],
    "quiet-black": [
        OPENING,
        BLACK_FIRST,
        "allow.attacking-drops = false",
        "zones.rook = [1, 2, 4]",
    ],
    "small-raid": [OPENING, "army = 'KRBNPPP'", "zones.king = [1, 2]", "zones.rook = [1, 3]"],
    "own-half": [
        OPENING,
        *(f"zones.{it} = [1, 2, 4]" for it in ("queen", "rook", "bishop", "knight")),
    ],
    "horde": [
        OPENING,
        "army = 'KQRRBBNNPPPP'",
        "black.army = 'KRRBNNNPPPPPPPP'",
        "zones.king = [2]",
    ],
    "snake": [OPENING, "order = 'WBBW'", "army = 'KRRBBNNPPPPPPPP'", "zones.knight = [1, 3, 4, 5]"],
    "black-equinox": [EQUINOX, BLACK_FIRST, "zones.queen = [1, 3]"],
    "pawn-odds": [EQUINOX, "white.army = 'KQRRBBNNPPPPPPP'", "zones.rook = [1, 3]"],
    "minor-for-rook": [
        EQUINOX,
        "black.army = 'KQRBBNNNPPPPPPPP'",
        "zones.knight = [2, 3]",
        BLACK_FIRST,
    ],
    "small-equinox": [EQUINOX, "army = 'KRNPPPP'", "zones.knight = [1, 3]"],
    "free-queen": [EQUINOX, "zones.queen = [1, 2, 4]", "quotas = []", "play.castling = 'any'"],
    "pawn-wall": ["base = 'placement'", "army = 'KQRBNN'", "zones.knight = [1, 3]", BLACK_FIRST],
}


def report(tabiya: str, *words: object) -> Any:
    command = [tabiya, *map(str, words), "--format", "json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def chances(args: argparse.Namespace, rules: Path) -> tuple[float, float]:
    """What the analysis of the start gives White, and what White then scores."""
    shown = report(args.tabiya, "analyse", "--variant", rules, "--nodes", 200_000)
    study = report(
        *(args.tabiya, "fairness", "--variant", rules, "--learn", 0, "--nodes", args.nodes),
        *("--games", args.games, "--seed", 1, "--pgnout", rules.with_suffix(".pgn"), "--resume"),
    )
    for_mover = shown["drops"][0]["score"]["chances"] / 100
    return for_mover if shown["turn"] == "white" else 1 - for_mover, study["white_score"]


def strength(args: argparse.Namespace, rules: Path) -> float:
    match = report(
        *(args.tabiya, "match", "--variant", rules, "--games", args.games, "--seed", 1),
        *("--engine", "cmd=self", "--engine", f"cmd={args.baseline}", "--random-plies", 2),
        *("--each", f"drop.nodes={args.nodes}", "--judge", "cmd=stockfish", "nodes=20000"),
        *("--pgnout", rules.with_suffix(".match.pgn"), "--resume", "--concurrency", 2),
    )
    return float(match["score"])


def fairness(args: argparse.Namespace, rules: Path) -> tuple[float, float]:
    """White's score in the default study, and after that study's learning has gone on."""

    def study(suffix: str, *flags: object) -> float:
        figures = report(
            *(args.tabiya, "fairness", "--variant", rules, "--concurrency", 1),
            *("--pgnout", rules.with_suffix(suffix), "--resume", *flags),
        )
        return float(figures["white_score"])

    first = rules.with_suffix(".default.txt")
    if not first.exists():
        started = time.time()
        score = study(".default.pgn", "--seed", 1)
        first.write_text(f"{score} {rules.with_suffix('.tnn').stat().st_mtime - started}")
    score, seconds = map(float, first.read_text().split())
    if not rules.with_suffix(".learned.pgn").exists():
        minutes = str(args.learn - max(seconds, 0) / 60)
        learn = [args.tabiya, "learn", rules, "--threads", "1", "--minutes", minutes]
        subprocess.run(learn, stdout=subprocess.DEVNULL, check=True)
    return score, study(".learned.pgn", "--seed", 2, "--games", args.games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    measure = parser.add_mutually_exclusive_group()
    measure.add_argument("--baseline", help="the other build; with it, the matches are played")
    measure.add_argument("--learn", type=float, metavar="MINUTES", help="in all, on one core")
    parser.add_argument("--files", nargs="+", choices=GAMES, default=GAMES, help="not all of them")
    parser.add_argument("--games", type=int, default=400, help="for each file")
    parser.add_argument("--nodes", type=int, default=2000, help="for each drop and move")
    parser.add_argument("--tabiya", default="target/release/tabiya")
    args = parser.parse_args()
    # A learned network would spoil the other measures.
    folder = args.folder / "learned" if args.learn else args.folder
    folder.mkdir(parents=True, exist_ok=True)
    figures = []
    for name in args.files:
        rules = folder / f"{name}.toml"
        rules.write_text("\n".join([f"name = '{name}'", *GAMES[name], ""]), encoding="utf-8")
        if args.baseline:
            figures.append(strength(args, rules))
            print(f"{name}: scores {figures[-1]:.1%}", flush=True)
        elif args.learn:
            default, learned = fairness(args, rules)
            figures.append(abs(default - learned))
            print(f"{name}: White scores {default:.1%}, and later {learned:.1%}", flush=True)
        else:
            shown, scored = chances(args, rules)
            figures.append(abs(shown - scored))
            print(f"{name}: shows {shown:.1%}, and White scores {scored:.1%}", flush=True)
    print(f"mean {mean(figures):.1%}, from {min(figures):.1%} to {max(figures):.1%}")


if __name__ == "__main__":
    main()
