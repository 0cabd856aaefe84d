#!/usr/bin/env python3
"""Measures whether Tabiya's verdicts, accuracies and ties can be believed.

Games follow from the seed alone. Each game and report is kept in the cache folder under the
binary's checksum, so a run resumes where it was stopped, and a larger one builds on a smaller. The
exit status is 1 if a target is missed. Needs python-chess.
"""

import argparse
import hashlib
import itertools
import json
import math
import random
import resource
import statistics
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import chess
from targets import Json, Tabiya

VARIANTS = ("randomopening", "equinox")
SKILL_LEVELS = (0, 5, 10, 15, 20)
FULL_SKILL = 20
# The opponent of every placer under test.
SPARRING_NODES = 25_000


class Lab:
    """Makes seeded games and reports on them, each only once."""

    def __init__(self, tabiya: Tabiya, args: argparse.Namespace) -> None:
        self.tabiya, self.args = tabiya, args
        checksum = hashlib.sha256(Path(args.tabiya).read_bytes()).hexdigest()[:16]
        self.folder = Path(args.cache) / checksum
        self.folder.mkdir(parents=True, exist_ok=True)

    def cached(self, key: object, make: Callable[[], Any]) -> Any:
        path = self.folder / hashlib.sha256(repr(key).encode()).hexdigest()[:24]
        if not path.exists():
            draft = path.with_suffix(".part")
            draft.write_text(json.dumps(make()))
            draft.replace(path)
        return json.loads(path.read_text())

    def report(self, *args: str, stdin: str = "") -> Json:
        def run() -> Any:
            return json.loads(self.tabiya.timed(*args, "--format=json", stdin=stdin)[0])

        report: Json = self.cached((args, stdin), run)
        return report

    def review(self, variant: str, drops: list[str], nodes: int) -> Json:
        flags = (f"--variant={variant}", f"--nodes={nodes}")
        game: Json = self.report("review", "-", *flags, stdin=" ".join(drops))["games"][0]
        return game

    def judge(self, variant: str, fen: str, drop: str, *limit: str) -> Json:
        pgn = f'[Variant "{variant}"]\n[FEN "{fen}"]\n{drop} *'
        turn: Json = self.report("review", "-", *limit, stdin=pgn)["games"][0]["drops"][0]
        return turn

    def rng(self, *purpose: object) -> random.Random:
        return random.Random(repr((self.args.seed, *purpose)))

    def game(self, variant: str, number: int, skill: int | None, nodes: int) -> list[str]:
        """The placer under test has White in even games. With no skill it drops at random."""
        key = (self.args.seed, variant, number, skill, nodes)

        def play() -> list[str]:
            rng, tabiya = self.rng(*key), self.tabiya
            tabiya.send(f"setoption name Seed value {rng.randrange(1, 10**9)}\nucinewgame")
            tabiya.set_up(variant, [])
            drops: list[str] = []
            while "[" in tabiya.fen() and (legal := tabiya.place("list")):
                if len(drops) % 2 == number % 2:
                    drop = rng.choice(legal) if skill is None else tabiya.choice(nodes, skill)
                elif len(drops) < 2:
                    # The opponent's first drop makes the games differ.
                    drop = rng.choice([drop for drop in legal if drop[0] == "P"] or legal)
                else:
                    drop = tabiya.choice(SPARRING_NODES, FULL_SKILL)
                drops.append(drop)
                tabiya.place(drop)
            return drops

        drops: list[str] = self.cached(key, play)
        return drops

    def accuracy(self, variant: str, skill: int | None, nodes: int) -> float:
        """The mean over the games, of the placer under test alone."""
        figures = []
        for number in range(self.args.games):
            drops = " ".join(self.game(variant, number, skill, nodes))
            pgn = f'[Variant "{variant}"]\n[{("White", "Black")[number % 2]} "It"]\n{drops} *'
            report = self.report("players", "-", "--player=It", f"--nodes={nodes}", stdin=pgn)
            figures.append(report["players"][0]["placing"]["accuracy"])
        return float(statistics.mean(figures))


def accuracy(lab: Lab, variant: str) -> bool:
    """At 200,000 nodes, the engine gets at least 90% and a random placer at most 55%."""
    nodes = lab.args.nodes or 200_000
    engine, chance = (lab.accuracy(variant, skill, nodes) for skill in (FULL_SKILL, None))
    print(f"{variant}: the engine {engine:.1f}% (target 90), at random {chance:.1f}% (target 55)")
    return engine >= 90 and chance <= 55


def skill(lab: Lab, variant: str) -> bool:
    """Skill levels come out in order."""
    figures = [lab.accuracy(variant, level, lab.args.nodes or 200_000) for level in SKILL_LEVELS]
    print(f"{variant}: levels {SKILL_LEVELS} get", ", ".join(f"{one:.1f}%" for one in figures))
    return all(lower < higher for lower, higher in itertools.pairwise(figures))


def stable(lab: Lab, variant: str) -> bool:
    """Of the mistakes and blunders named at 25,000 nodes, 90% are marked at eight times that."""
    nodes, kept = lab.args.nodes or 25_000, []
    for number in range(lab.args.games):
        for turn in lab.review(variant, lab.game(variant, number, 10, nodes), nodes)["drops"]:
            if turn["verdict"] in ("mistake", "blunder"):
                again = lab.judge(
                    variant, turn["fen"], turn["played"]["drop"], f"--nodes={8 * nodes}"
                )
                kept.append(again["verdict"] is not None)
    print(f"{variant}: {sum(kept)} of {len(kept)} are still marked (target 90%)")
    return bool(kept) and sum(kept) >= 0.9 * len(kept)


def offers(tabiya: Tabiya) -> Iterator[str]:
    """The legal drops that put a queen or rook where an enemy pawn attacks it."""
    placement, turn, *_ = tabiya.fen().split()
    board = chess.BaseBoard(placement.split("[")[0])
    for drop in tabiya.place("list"):
        attackers = board.attackers(turn == "b", chess.parse_square(drop[2:]))
        if drop[0] in "QR" and attackers & board.pawns:
            yield drop


def planted(lab: Lab, variant: str) -> bool:
    """A blunder at a random drop is marked in nine games of ten, at the default effort.

    The blunder is Black's offer of a rook or queen to a pawn: White starts play, and so could take
    its own away again. No game or drop is chosen by its score.
    """
    marked: list[bool] = []
    for number in itertools.count():
        drops, chances = lab.game(variant, number, FULL_SKILL, SPARRING_NODES), []
        for ply in range(1, len(drops), 2):
            lab.tabiya.set_up(variant, drops[:ply])
            if found := list(offers(lab.tabiya)):
                chances.append((lab.tabiya.fen(), found))
        if chances:
            rng = lab.rng("planted", variant, number)
            fen, found = rng.choice(chances)
            drop = rng.choice(found)
            marked.append(lab.judge(variant, fen, drop)["verdict"] is not None)
            if not marked[-1]:
                print(f"not marked: {drop} in {fen}", file=sys.stderr)
        if len(marked) == lab.args.games:
            break
    print(f"{variant}: {sum(marked)} of {len(marked)} planted blunders are marked (target 90%)")
    return sum(marked) >= 0.9 * len(marked)


def ties(lab: Lab, variant: str) -> bool:
    """How often the best drop at four times the nodes was the best, or tied with it, before."""
    nodes, same, tied, sizes = lab.args.nodes or 500_000, 0, 0, []
    for number in range(lab.args.games):
        drops = lab.game(variant, number, FULL_SKILL, SPARRING_NODES)
        moves = " ".join(drops[: lab.rng("ties", variant, number).randrange(len(drops))])
        position = (f"--variant={variant}", f"--moves={moves}")
        first, deeper = (
            lab.report("analyse", *position, f"--nodes={n}")["drops"] for n in (nodes, 4 * nodes)
        )
        leaders = [drop["drop"] for drop in first if drop["tied"]]
        same += deeper[0]["drop"] == leaders[0]
        tied += deeper[0]["drop"] in leaders
        sizes.append(len(leaders))
    print(f"{variant}: of {len(sizes)}, the best stays in {same} and was tied in {tied};", end=" ")
    print(f"{statistics.median(sizes)} drops tie at the median")
    return True


def lead(candidate: Json) -> float:
    """As docs/analysis.md defines it."""
    score = candidate["score"]
    centipawns = math.copysign(1000, score["mate"]) if score["cp"] is None else score["cp"]
    return 300 * math.asinh(max(-1000, min(1000, centipawns)) / 300)


def is_mended(lab: Lab, variant: str, turn: Json) -> bool:
    """Whether a fresh search gives the cause's remedy at least half of the drop's cost back."""
    drops = [turn["played"]["drop"], turn["why"]["cause"]["remedy"], turn["best"]["drop"]]
    position = (f"--variant={variant}", f"--fen={turn['fen']}", f"--only={' '.join(drops)}")
    leads = {one["drop"]: lead(one) for one in lab.report("analyse", *position)["drops"]}
    played, remedy, best = (leads[drop] for drop in drops)
    return remedy > played and remedy - played >= (best - played) / 2


def causes(lab: Lab, variant: str) -> bool:
    """Of a weak placer's marked drops 85% get a cause, and its remedy works in 90% of those."""
    marked: list[Json] = []
    for number in range(lab.args.games):
        drops = lab.game(variant, number, 5, SPARRING_NODES)
        turns = lab.review(variant, drops, lab.args.nodes or 60_000)["drops"]
        marked += [turn for turn in turns[number % 2 :: 2] if turn["verdict"]]
    explained = [turn for turn in marked if turn["why"]["cause"]]
    for turn in explained:
        print(f"{turn['fen']} {turn['played']['drop']}: {turn['why']['cause']['text']}")
    mended = sum(is_mended(lab, variant, turn) for turn in explained)
    print(f"{variant}: {len(explained)} of {len(marked)} have a cause, and {mended} are mended")
    return len(explained) >= 0.85 * len(marked) and mended >= 0.9 * len(explained)


def timed(tabiya: Tabiya, *args: str, stdin: str) -> tuple[float, float]:
    """A command's seconds on the clock, and of processor time."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before, seconds = used(), tabiya.timed(*args, stdin=stdin)[1]
    return seconds, used() - before


def long_game(lab: Lab, variant: str) -> str:
    """The first seeded game of a middling player that lasts 80 moves, cut there."""
    tabiya = lab.tabiya
    for number in itertools.count():
        drops = lab.game(variant, number, FULL_SKILL, SPARRING_NODES)
        tabiya.send(f"setoption name Seed value {number + 1}\nucinewgame")
        tabiya.set_up(variant, drops)
        if "[" in tabiya.fen():
            continue
        board, start = chess.Board(tabiya.fen()), tabiya.fen()
        while len(drops) < 160 and not board.is_game_over(claim_draw=True):
            tabiya.send(f"position fen {start} moves {' '.join(map(str, board.move_stack))}")
            drops.append(tabiya.choice(5000, 12))
            board.push_uci(drops[-1])
        if len(drops) == 160:
            break
    return " ".join(drops)


def speed(lab: Lab, variant: str) -> bool:
    """80 moves are reviewed in 30 s on two threads, and 10,000 such games explored in 10 s."""
    moves = lab.cached((lab.args.seed, variant, "long"), lambda: long_game(lab, variant))
    review = timed(lab.tabiya, "review", "-", f"--variant={variant}", "--threads=2", stdin=moves)
    print(f"{variant}: reviewed in {review[0]:.1f} s (target 30), {review[1]:.1f} s of processor")
    explore = timed(
        lab.tabiya, "explore", "-", stdin=f'[Variant "{variant}"]\n{moves} *\n' * 10_000
    )
    print(f"{variant}: explored in {explore[0]:.1f} s (target 10), {explore[1]:.1f} s of processor")
    return review[0] <= 30 and explore[0] <= 10


MEASUREMENTS = {
    each.__name__: each for each in (accuracy, skill, stable, planted, ties, causes, speed)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurement", choices=MEASUREMENTS)
    parser.add_argument("--games", type=int, default=40, help="for each variant (default 40)")
    parser.add_argument("--nodes", type=int, help="in place of the measurement's own")
    parser.add_argument("--variant", choices=VARIANTS, help="one alone")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tabiya", default="target/release/tabiya")
    parser.add_argument("--cache", default="target/verdicts")
    args = parser.parse_args()
    tabiya = Tabiya(args.tabiya)
    with tabiya.session:
        lab, measure = Lab(tabiya, args), MEASUREMENTS[args.measurement]
        results = [measure(lab, name) for name in ([args.variant] if args.variant else VARIANTS)]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
