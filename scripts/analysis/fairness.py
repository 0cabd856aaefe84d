#!/usr/bin/env python3
"""Runs the study of fairness: each built-in game, and small changes to two of them.

The games, the pages and summary.md go to FOLDER. The same command goes on where it stopped, and
larger numbers of games add to those that are there. Another engine needs another folder.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CHANGES = Path(__file__).resolve().parent / "rule-changes"
BUILT_IN = ("randomopening", "equinox", "equinox-g1", "placement")
# The games that are studied further, each with the start of its changes' file names.
STUDIED = {"randomopening": "ro", "equinox": "equinox"}
DEEPER = 4
WIDER_VARIETY = 30
EVEN_OPENINGS = 50
# A game that is often lost for want of a drop is no better for being level.
MOST_OUT_OF_DROPS = 0.05
HEADINGS = ("Rules", "Nodes", "Games", "White's score", "Draws", "Moves", "Out of drops", "Setups")

Json = dict[str, Any]


@dataclass
class Study:
    tabiya: str
    folder: Path
    nodes: int
    games: int
    trial_games: int
    flags: list[str]

    def fairness(self, *flags: object) -> Json:
        command = [self.tabiya, "fairness", "--format", "json", *map(str, flags)]
        finished = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        if finished.returncode != 0:
            sys.exit(finished.returncode)
        report: Json = json.loads(finished.stdout)
        return report

    def run(self, name: str, variant: object, games: int, nodes: int, *flags: object) -> Json:
        """Each file takes a fresh seed and keeps it, so no two share a game."""
        print(f"{name}: {games} games at {nodes} nodes", file=sys.stderr)
        pgn = self.pgn(name, nodes)
        return self.fairness(
            *("--variant", variant, "--games", games, "--nodes", nodes),
            *("--learn", 0, "--pgnout", pgn, "--resume", *self.flags, *flags),
        )

    def play(self, name: str, variant: object, games: int, nodes: int, *flags: object) -> Path:
        self.run(name, variant, games, nodes, *flags)
        return self.pgn(name, nodes)

    def pgn(self, name: str, nodes: int) -> Path:
        return self.folder / f"{name}-{nodes}.pgn"

    def report(self, name: str, files: Sequence[Path]) -> list[Json]:
        """Writes the page, and gives the rule sets in the order of the files."""
        page = self.folder / f"{name}.html"
        subprocess.run([self.tabiya, "fairness", "--out", page, "--from", *files], check=True)
        rule_sets: list[Json] = self.fairness("--from", *files)["rule_sets"]
        return rule_sets


def score(figures: Json) -> str:
    return f"{100 * figures['white_score']:.1f}% ± {100 * figures['margin']:.1f}"


def out_of_drops(level: Json) -> float:
    return float(sum(level["out_of_drops"].values()))


def table(rule_sets: Iterable[Json]) -> str:
    rows = [HEADINGS, ("---",) * len(HEADINGS)]
    lines = [" | ".join(row) for row in rows]
    for rule_set in rule_sets:
        lines += [
            f"`{rule_set['name']}` | {level['thinking']['amount']} | {level['games']} | "
            f"{score(level)} | {level['draws']:.0%} | {level['length']['mean']:.0f} | "
            f"{out_of_drops(level):.1%} | {level['variety']['setups']}"
            for level in rule_set["levels"]
        ]
    return "\n".join(f"| {line} |" for line in lines)


def built_in_games(study: Study) -> str:
    nodes = study.nodes
    files = [study.play(variant, variant, study.games, nodes) for variant in BUILT_IN]
    fewer = max(1, study.games // DEEPER)
    files += [study.play(variant, variant, fewer, DEEPER * nodes) for variant in STUDIED]
    rule_sets = study.report("built-in", files)
    return f"{table(rule_sets)}\n\nMethod: {rule_sets[0]['method']}."


def changes(study: Study) -> str:
    """The fairest of many owes some of that to luck, so fresh games measure it again."""

    def unfairness(rule_set: Json) -> tuple[bool, float]:
        level = rule_set["levels"][0]
        return out_of_drops(level) > MOST_OUT_OF_DROPS, abs(level["white_score"] - 0.5)

    nodes, parts = study.nodes, []
    for base, prefix in STUDIED.items():
        paths = sorted(CHANGES.glob(f"{prefix}-*.toml"))
        usual = study.play(base, base, study.games, nodes)
        tried = [study.play(path.stem, path, study.trial_games, nodes) for path in paths]
        rule_sets = study.report(f"changes-to-{base}", [usual, *tried])
        path, _ = min(zip(paths, rule_sets[1:], strict=True), key=lambda it: unfairness(it[1]))
        fresh = study.play(f"{path.stem}-again", path, study.games, nodes)
        again = study.report(f"fairest-of-{base}", [usual, fresh])[1:]
        parts += [table(rule_sets), f"The fairest, `{path.name}`, in fresh games:", table(again)]
    return "\n\n".join(parts)


def wider_variety(study: Study) -> str:
    """If the way in which games are made to differ favoured a colour, more of it would show."""
    flags, games, nodes = ("--variety", WIDER_VARIETY), study.trial_games, study.nodes
    files = [study.play(f"{name}-variety", name, games, nodes, *flags) for name in STUDIED]
    return f"With `--variety {WIDER_VARIETY}`:\n\n{table(study.report('variety', files))}"


def even_openings(study: Study) -> str:
    lines, games = [], study.trial_games
    for name in STUDIED:
        flags = ("--even", EVEN_OPENINGS, "--book", study.folder / f"{name}-book.pgn", "--force")
        book = study.run(f"{name}-even-{games}", name, games, study.nodes, *flags)
        count = len(book["openings"])
        lines.append(
            f"- `{name}`: White scores {score(book)} in {games} games from {count} openings."
        )
    return "\n".join(lines)


PARTS = {
    "built-in": built_in_games,
    "changes": changes,
    "variety": wider_variety,
    "even": even_openings,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--nodes", type=int, default=5000, help="for each drop and move")
    parser.add_argument("--games", type=int, default=1000, help="for each figure that is final")
    parser.add_argument("--trial-games", type=int, default=400, help="for each change and check")
    parser.add_argument("--concurrency", help="games at once; by default one for each core")
    parser.add_argument("--tabiya", default="target/release/tabiya")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    flags = ["--concurrency", args.concurrency] if args.concurrency else []
    study = Study(args.tabiya, args.folder, args.nodes, args.games, args.trial_games, flags)

    summary = ""
    for part in args.parts:
        summary += f"## {part}\n\n{PARTS[part](study)}\n\n"
        (args.folder / "summary.md").write_text(summary, encoding="utf-8")
    print(summary, end="")


if __name__ == "__main__":
    main()
