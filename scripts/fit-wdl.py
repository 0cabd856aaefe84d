#!/usr/bin/env python3
"""Fit the winning chances to self-play games written by `tabiya match`, or check them on others.

The model: a score of s centipawns wins with chance 1 / (1 + exp((even - s) / spread)). Each game
has the two constants for each of a few stages, and between stages they change evenly. A rule file's
drops take those of its base, with a wider spread. The late stages, which all games share, change
only if all are given.
Example: scripts/fit-wdl.py games/*.pgn && cargo fmt
"""

import argparse
import bisect
import json
import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

TABLE = Path(__file__).parents[1] / "src/engine/eval/wdl_fit.rs"
# The men captured so far or, before play, minus the drops left. They are closest where play
# begins, since the first captures soon show what a setup is worth.
STAGES = (-24, -12, -4, -1, 0, 3, 12, 24)
# White is to drop at each.
CHECKED_STAGES = (-32, -16, -8, -4)
# In the order of the networks' purposes. From this stage on they are all just chess.
GAMES, SHARED_STAGE = ("chess", "randomopening", "equinox", "placement"), 12
OWN_RULES = "a rule file on "
SCORED_MOVE = re.compile(r"(\.\.\.\s+|\.\s+|\}\s+)([A-Za-z][^\s{]*)\s+(?:\{([+-]?\d+\.\d+)/)?")
POINTS = {"1-0": 1, "0-1": -1, "1/2-1/2": 0}
LARGEST_SCORE = 800
FEWEST_GAMES = 100
# No constant leaves this range, in centipawns.
LEAST, MOST = 5, 1000

# A score in centipawns, and the mover's result from -1 to 1.
Observation = tuple[int, int]
# Where half of the games are won, and the spread.
Curve = tuple[int, int]
# For each game and stage.
Counts = defaultdict[tuple[str, int], Counter[Observation]]


def fair_games(path: Path) -> Iterator[tuple[str, str, int]]:
    """The variant, moves and White's result of each game that ended, and not by a forfeit."""
    for game in path.read_text("utf-8", errors="replace").split("[Event ")[1:]:
        header, _, moves = game.partition("\n\n")
        tags = dict(re.findall(r'\[(\w+) "(.*)"\]', header))
        is_fair = tags.get("Termination", "normal") in ("normal", "adjudication")
        variant = tags.get("Variant", "chess").removesuffix("-g1")
        if base := re.search(r"base='(\w+)", tags.get("VariantRules", "")):
            variant = OWN_RULES + base[1]
        elif variant not in GAMES:
            variant = "chess"
        if is_fair and tags.get("Result") in POINTS:
            yield variant, moves, POINTS[tags["Result"]]


def observations(moves: str, result: int) -> Iterator[tuple[int, Observation]]:
    """Each scored drop or move, with its stage, of a game that starts with no man captured."""
    plies = SCORED_MOVE.findall(moves)
    stage = -sum("@" in move for _, move, _ in plies)
    for before, move, pawns in plies:
        if pawns and abs(float(pawns)) * 100 <= LARGEST_SCORE:
            side = 1 if before.strip() == "." else -1
            yield stage, (round(float(pawns) * 20) * 5, side * result)
        stage += "x" in move or "@" in move


def chances(curve: Curve, score: int) -> tuple[float, float, float]:
    """Of a loss, a draw and a win."""
    even, spread = curve
    win, loss = (1 / (1 + math.exp((even - lead) / spread)) for lead in (score, -score))
    return loss, 1 - win - loss, win


def surprise(curve: Curve, counts: Counter[Observation]) -> float:
    """The negative log-likelihood."""
    likelihoods = ((chances(curve, s)[result + 1], n) for (s, result), n in counts.items())
    return -sum(n * math.log(max(likelihood, 1e-9)) for likelihood, n in likelihoods)


def fit(counts: Counter[Observation]) -> Curve:
    """The likeliest curve, by descent in ever smaller steps."""
    best = (100, 100)
    for step in (32, 8, 2, 1):
        while True:
            near = [(best[0] + a, best[1] + b) for a in (0, -step, step) for b in (0, -step, step)]
            allowed = (it for it in near if min(it) >= LEAST and max(it) <= MOST)
            nearest = min(allowed, key=lambda curve: surprise(curve, counts))
            if nearest == best:
                break
            best = nearest
    return best


def fit_own_rules(counts: Counts, table: dict[str, list[Curve]]) -> int:
    """The likeliest spread among a rule file's drops, in hundredths of its base's."""
    found = [
        (table[name.removeprefix(OWN_RULES)][STAGES.index(stage)], seen)
        for (name, stage), seen in counts.items()
        if name.startswith(OWN_RULES) and stage < 0
    ]
    if not found:
        return int(re.findall(r"SPREAD: i32 = (\d+)", TABLE.read_text("utf-8"))[0])

    def total(percent: int) -> float:
        return sum(surprise((even, spread * percent // 100), it) for (even, spread), it in found)

    return min(range(50, 400, 5), key=total)


def read_table() -> dict[str, list[Curve]]:
    """Each game's curves, as they stand."""
    rows = re.findall(r"// (\w+)\n(.*),", TABLE.read_text("utf-8"))
    return {game: list(map(tuple, json.loads(row))) for game, row in rows}


def write_table(games: list[tuple[str, str, int]]) -> None:
    """Fit each stage to the moves that are nearest to it. One with none keeps its curve."""
    counts: Counts = defaultdict(Counter)
    # Some games alone must not change the chances of the others.
    has_every_game = {variant for variant, _, _ in games}.issuperset(GAMES)
    for variant, moves, result in games:
        for stage, seen in observations(moves, result):
            nearest = min(STAGES, key=lambda it: abs(it - stage))
            is_shared = nearest >= SHARED_STAGE and variant in GAMES
            if has_every_game or not is_shared:
                counts["" if is_shared else variant, nearest][seen] += 1
    curves = {key: fit(found) for key, found in counts.items()}
    table = read_table()
    for game, old in table.items():
        new = {stage: curve for (name, stage), curve in curves.items() if name in (game, "")}
        table[game] = [new.get(stage, curve) for stage, curve in zip(STAGES, old, strict=True)]
    rows = [f"    // {game}\n    {json.dumps(row)},\n" for game, row in table.items()]
    TABLE.write_text(
        "//! Written by `scripts/fit-wdl.py`.\n\n"
        "/// The men captured so far or, before play, minus the drops left.\n"
        f"pub(super) const STAGES: [i32; {len(STAGES)}] = {list(STAGES)};\n"
        "/// For each game and stage, in centipawns: the score that wins half of the games, and\n"
        "/// the spread.\n"
        f"pub(super) const CURVES: [[[i32; 2]; STAGES.len()]; {len(GAMES)}] = [\n"
        f"{''.join(rows)}];\n"
        "/// The spread among a rule file's drops, in hundredths of the nearest game's.\n"
        f"pub(super) const OWN_RULES_SPREAD: i32 = {fit_own_rules(counts, table)};\n"
    )


def check(games: list[tuple[str, str, int]]) -> None:
    """Print the mean chances that the table gives White at a few stages, beside White's score."""
    table = read_table()
    found: defaultdict[tuple[str, int], list[tuple[float, float]]] = defaultdict(list)
    for variant, moves, result in games:
        for stage, (score, _) in observations(moves, result):
            if stage in CHECKED_STAGES and variant in table:
                _, draw, win = chances(interpolated(table[variant], stage), score)
                found[variant, -stage].append((win + draw / 2, (result + 1) / 2))
    for (variant, left), points in sorted(found.items()):
        shown, scored = (statistics.mean(column) for column in zip(*points, strict=True))
        print(f"{variant}, {left} left: {shown:.1%} shown, {scored:.1%} in {len(points)} games")


def interpolated(curves: list[Curve], stage: int) -> Curve:
    """The curve of a stage before play, as the engine takes it."""
    later = max(bisect.bisect_left(STAGES, stage), 1)
    share = max(stage - STAGES[later - 1], 0) / (STAGES[later] - STAGES[later - 1])
    ends = zip(curves[later - 1], curves[later], strict=True)
    even, spread = (round(start + share * (end - start)) for start, end in ends)
    return even, spread


def main() -> None:
    """Fit or check."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", nargs="+", type=Path)
    parser.add_argument("--check", action="store_true", help="leave the table as it is")
    args = parser.parse_args()
    try:
        games = [game for path in args.pgn for game in fair_games(path)]
    except OSError as error:
        parser.error(str(error))
    if args.check:
        return check(games)
    for name, count in Counter(variant for variant, _, _ in games).items():
        if count < FEWEST_GAMES:
            parser.error(f"a fit needs {FEWEST_GAMES} finished games of {name}, without forfeits")
    return write_table(games)


if __name__ == "__main__":
    main()
