#!/usr/bin/env python3
"""Has Tabiya play itself at each variant and two time controls, and writes docs/fairness.md.

The games are kept in --games-dir. A match that is already whole there is not played again,
so an interrupted run can be resumed; empty that folder to measure a new engine.
"""

import argparse
import math
import os
import platform
import re
import statistics
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PIECES = {"K": "King", "Q": "Queen", "R": "Rooks", "B": "Bishops", "N": "Knights", "P": "Pawns"}
SIDES = ("White", "Black")
POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
# One hue from light to dark, for shares of up to so many percent.
SHADES = ((0, "#f3f4f6"), (5, "#dbe9f6"), (15, "#a6cbe6"), (30, "#5ba3d0"), (50, "#2470b3"))
DARKEST = "#08306b"
SQUARE = 20
COLUMN = 8 * SQUARE + 20
ROW = 8 * SQUARE + 54


@dataclass
class Game:
    points: float
    drops: list[str]
    is_forfeit: bool


@dataclass
class Match:
    variant: str
    time_control: str
    games: list[Game]
    forfeits: int

    def score(self) -> tuple[float, float]:
        """White's score in percent, and the half-width of its 95% interval."""
        points = [100 * game.points for game in self.games]
        # One more win and loss keep a short, one-sided match from looking certain.
        spread = statistics.stdev([*points, 0, 100])
        return statistics.mean(points), 1.96 * spread / math.sqrt(len(points))

    def answer(self) -> str:
        score, margin = self.score()
        if abs(score - 50) <= margin:
            return "no edge shown"
        return f"{SIDES[score < 50]} has the edge"


def read_games(pgn: Path) -> list[Game]:
    games = []
    for text in re.split(r"^(?=\[Event )", pgn.read_text(encoding="utf-8"), flags=re.MULTILINE):
        result = re.search(r'^\[Result "(.*)"\]', text, flags=re.MULTILINE)
        if result and result[1] in POINTS:
            drops = re.findall(r"[KQRBNP]@[a-h][1-8]", re.sub(r"\{[^}]*\}", "", text))
            is_forfeit = re.search(r'^\[Termination "(?!normal|adjudication)', text, re.MULTILINE)
            games.append(Game(POINTS[result[1]], drops, bool(is_forfeit)))
    return games


def play(variant: str, time_control: str, args: argparse.Namespace) -> Match:
    pgn = args.games_dir / f"{variant}-{time_control}-variety{args.variety}.pgn"
    if not pgn.exists() or len(read_games(pgn)) != args.games:
        pgn.unlink(missing_ok=True)
        command = [args.tabiya, "match", "--variant", variant]
        command += ["--engine", "cmd=self", "name=One", "--engine", "cmd=self", "name=Two"]
        command += ["--each", f"tc={time_control}", f"option.Variety={args.variety}"]
        command += ["--random-plies", "0"]
        command += ["--resign", "movecount=4", "score=600", "twosided=true"]
        command += ["--games", str(args.games), "--concurrency", str(args.concurrency)]
        subprocess.run([*command, "--pgnout", str(pgn)], check=True, stdout=sys.stderr)
    games = [game for game in read_games(pgn) if not game.is_forfeit]
    if not games:
        sys.exit(f"every game in {pgn} was forfeited: give more time")
    return Match(variant, time_control, games, args.games - len(games))


def shares(games: list[Game], side: int, piece: str) -> dict[str, float]:
    """For each square, the percentage of games in which the side dropped this piece there."""
    drops = (drop for game in games for drop in game.drops[side::2])
    counts = Counter(drop[2:] for drop in drops if drop[0] == piece)
    return {square: 100 * count / len(games) for square, count in counts.most_common()}


def dropped_pieces(games: list[Game]) -> list[str]:
    return [piece for piece in PIECES if shares(games, 0, piece)]


def colour(share: float) -> str:
    return next((fill for most, fill in SHADES if share <= most), DARKEST)


def small_board(side: int, piece: str, percentages: dict[str, float]) -> str:
    parts = [
        f'<use href="#{"wb"[side]}{piece}" width="24" height="24"/>',
        f'<text x="28" y="18" font-size="13">{PIECES[piece]}</text>',
    ]
    for column, file in enumerate("abcdefgh"):
        x = column * SQUARE
        parts.append(f'<text x="{x + 7}" y="{39 + 8 * SQUARE}">{file}</text>')
        parts.append(f'<text x="-8" y="{42 + x}">{8 - column}</text>')
        for row, rank in enumerate("87654321"):
            share, y = percentages.get(file + rank, 0), 28 + row * SQUARE
            parts.append(f'<path d="M{x} {y}h19v19h-19z" fill="{colour(share)}"/>')
            if share > SHADES[1][0]:
                ink = "#fff" if share > SHADES[3][0] else "#22252a"
                style = f'text-anchor="middle" fill="{ink}"'
                parts.append(f'<text x="{x + 9.5}" y="{y + 13}" {style}>{share:.0f}</text>')
    return "".join(parts)


def picture(variant: str, games: list[Game]) -> str:
    width, height = 24 + len(PIECES) * COLUMN, 48 + len(SIDES) * ROW
    title = f"{variant}: in what percentage of {len(games)} games each piece went on each square"
    parts = [
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="system-ui, Helvetica, Arial, sans-serif" '
            'font-size="10" fill="#22252a"><rect width="100%" height="100%" fill="#fff"/>'
        ),
        (ROOT / "src/analysis/picture/pieces.svg").read_text(encoding="utf-8"),
        f'<text x="24" y="28" font-size="16" font-weight="600">{title} (darker is more)</text>',
    ]
    for side in range(len(SIDES)):
        for column, piece in enumerate(dropped_pieces(games)):
            board = small_board(side, piece, shares(games, side, piece))
            place = f"translate({24 + column * COLUMN} {44 + side * ROW})"
            parts.append(f'<g transform="{place}">{board}</g>')
    return "\n".join([*parts, "</svg>\n"])


def table(headings: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def results(matches: list[Match]) -> str:
    rows = []
    for match in matches:
        score, margin = match.score()
        draws = 100 * statistics.mean(game.points == 0.5 for game in match.games)
        armies = {tuple(frozenset(game.drops[side::2]) for side in (0, 1)) for game in match.games}
        counts = [str(len(match.games)), str(len(armies))]
        figures = [f"{score:.1f}% ± {margin:.1f}", f"{draws:.0f}%", match.answer()]
        rows.append([f"`{match.variant}`", match.time_control, *counts, *figures])
    headings = ["Variant", "Time", "Games", "Different setups", "White's score", "Draws", "Answer"]
    return table(headings, rows)


def favourites(matches: list[Match]) -> str:
    pieces = dropped_pieces(matches[0].games)
    rows = []
    for match in matches:
        for side, name in enumerate(SIDES):
            tops = (list(shares(match.games, side, piece).items())[:2] for piece in pieces)
            cells = [", ".join(f"{square} {share:.0f}%" for square, share in top) for top in tops]
            rows.append([match.time_control, name, *cells])
    return table(["Time", "Side", *(PIECES[piece] for piece in pieces)], rows)


def introduction(matches: list[Match], args: argparse.Namespace) -> str:
    version = subprocess.check_output([args.tabiya, "--version"], text=True).strip()
    version = version.replace("\n", "; ")
    forfeits = sum(match.forfeits for match in matches)
    flags = f"--games {args.games} --tc {' '.join(args.tc)} --variety {args.variety}"
    return f"""# Is the game fair?

Tabiya played itself from the first drop until the game ended, or both sides had seen a lead of
600 cp for four moves. A score of 50% is fair, and ± is a 95% interval.
Time is seconds a game plus seconds a move.

{results(matches)}

These figures describe one engine's play, and a stronger placer may find otherwise. So that the
games differ, each side chose among the drops within {args.variety} cp of its best. Games
lost on time or by another forfeit are left out; there were {forfeits}.

Measured on {os.cpu_count()} {platform.machine()} cores, one thread a side, with
{version}. To repeat it, delete the games kept in `target/fairness` and run:

    scripts/analysis/fairness.py {flags} --variants {" ".join(args.variants)}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    variants = ["randomopening", "equinox", "equinox-g1", "placement"]
    parser.add_argument("--variants", nargs="+", default=variants, choices=variants)
    parser.add_argument("--tc", nargs=2, default=["1+0.01", "4+0.04"], help="two time controls")
    parser.add_argument("--games", type=int, default=100, help="for each variant and time control")
    parser.add_argument("--variety", type=int, default=10, metavar="CP")
    parser.add_argument("--concurrency", type=int, default=os.cpu_count())
    parser.add_argument("--tabiya", default="target/release/tabiya")
    parser.add_argument("--games-dir", type=Path, default=ROOT / "target/fairness")
    parser.add_argument("--out", type=Path, default=ROOT / "docs", help="the folder for the page")
    args = parser.parse_args()
    args.games_dir.mkdir(parents=True, exist_ok=True)
    (args.out / "images").mkdir(parents=True, exist_ok=True)

    played = {variant: [play(variant, tc, args) for tc in args.tc] for variant in args.variants}
    sections = [introduction([match for pair in played.values() for match in pair], args)]
    for variant, matches in played.items():
        image = f"images/squares-{variant}.svg"
        games = [game for match in matches for game in match.games]
        (args.out / image).write_text(picture(variant, games), encoding="utf-8")
        sections.append(f"## Favoured squares in `{variant}`\n\n{favourites(matches)}\n")
        sections.append(f"![Where the pieces went in {variant}]({image})\n")
    (args.out / "fairness.md").write_text("\n".join(sections), encoding="utf-8")
    print(sections[0])


if __name__ == "__main__":
    main()
