#!/usr/bin/env python3
"""Measures the general network on rule files that its training never draws.

For each: White's chances at the start beside its score in self-play, and a judged match against
another build. The games go to FOLDER, and the same command goes on where it stopped.
"""

import argparse
import json
import subprocess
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--baseline", help="the other build; with it, the matches are played")
    parser.add_argument("--games", type=int, default=400, help="for each file")
    parser.add_argument("--nodes", type=int, default=2000, help="for each drop and move")
    parser.add_argument("--tabiya", default="target/release/tabiya")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    figures = []
    for name, keys in GAMES.items():
        rules = args.folder / f"{name}.toml"
        rules.write_text("\n".join([f"name = '{name}'", *keys, ""]), encoding="utf-8")
        if args.baseline:
            figures.append(strength(args, rules))
            print(f"{name}: scores {figures[-1]:.1%}", flush=True)
        else:
            shown, scored = chances(args, rules)
            figures.append(abs(shown - scored))
            print(f"{name}: shows {shown:.1%}, and White scores {scored:.1%}", flush=True)
    print(f"mean {mean(figures):.1%}, from {min(figures):.1%} to {max(figures):.1%}")


if __name__ == "__main__":
    main()
