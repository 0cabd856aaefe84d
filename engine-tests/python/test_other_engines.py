"""The example engine, `check-engine`, and a tournament of five that is killed twice."""

import collections
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

TABIYA = os.environ["TABIYA"]
ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "scripts/example_engine.py"


def keys(script=EXAMPLE):
    return [f"cmd={sys.executable}", f"arg={script}"]


def tabiya(*arguments):
    return subprocess.run([TABIYA, *arguments], capture_output=True, text=True, check=False)


class InAFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


class CheckEngine(InAFolder):
    def check(self, *arguments, margin=20_000):
        return tabiya("check-engine", *arguments, f"timemargin={margin}")

    def check_changed(self, old, new, variant="placement", **more):
        """The report on the example engine with one slip in it."""
        source = EXAMPLE.read_text()
        self.assertIn(old, source)
        (self.folder / "changed.py").write_text(source.replace(old, new))
        done = self.check("--variant", variant, *keys(self.folder / "changed.py"), **more)
        self.assertEqual(done.returncode, 1, done.stdout)
        return done.stdout

    def test_the_example_engine_passes_every_check(self):
        done = self.check(*keys())
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertEqual([line.split()[0] for line in done.stdout.splitlines()], ["ok"] * 8)
        self.assertIn("randomopening, placement; not equinox, equinox-g1", done.stdout)

    def test_with_the_legal_drops_it_plays_a_variant_that_it_does_not_know(self):
        done = self.check("--variant", "equinox-g1", *keys())
        self.assertRegex(done.stdout, "FAILED +variants: it cannot make drops in equinox-g1")
        done = self.check("--variant", "equinox-g1", *keys(), "searchmoves")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertRegex(done.stdout, "ok +equinox-g1 games")

    def test_a_forgotten_rule_is_named(self):
        report = self.check_changed("> 1 for shade", "> 2 for shade", "randomopening")
        self.assertRegex(report, r"FAILED +randomopening perft: it allows 'B@..'.*bishop-colour")

    def test_an_illegal_drop_is_shown_with_its_position(self):
        report = self.check_changed("own_rank(us, square) == 1", "own_rank(us, square) == 3")
        self.assertRegex(report, r"FAILED +placement games: it makes an illegal move.*\n +In 8/pp")

    def test_lost_castling_rights_are_found(self):
        report = self.check_changed("chess.BB_CORNERS", "chess.BB_EMPTY")
        self.assertRegex(report, "FAILED +placement perft: it leaves out e[18][cg][18]")

    def test_a_search_that_cannot_be_stopped_is_found(self):
        report = self.check_changed('case ["stop"]', 'case ["halt"]', margin=3000)
        self.assertRegex(report, "FAILED +stop: it does not answer `stop`")
        report = self.check_changed('"infinite" in limits', "False")
        self.assertRegex(report, "FAILED +stop: it sends `bestmove` during `go infinite`")

    def test_an_engine_that_ignores_its_clock_is_found(self):
        old = "        if not moves:\n"
        slow = '        __import__("time").sleep(7 * ("wtime" in limits))\n'
        report = self.check_changed(old, slow + old, margin=3000)
        self.assertRegex(report, "FAILED +clock: it loses on time")

    def test_the_perft_figures_for_authors_are_right(self):
        page = (ROOT / "docs/engine-authors.md").read_text()
        rows = re.findall(r"^\| `([\w-]+)` \| `(.+)` \|((?: [\d,]+ \|)+)$", page, re.MULTILINE)
        self.assertGreaterEqual(len(rows), 10)
        for variant, position, figures in rows:
            expected = figures.replace(",", "").replace("|", "").split()[:3]
            lines = [f"setoption name UCI_Variant value {variant}", f"position {position}"]
            lines += [f"go perft {depth}" for depth in (1, 2, 3)]
            said = subprocess.check_output([TABIYA], input="\n".join([*lines, ""]), text=True)
            self.assertEqual(re.findall(r"Nodes searched: (\d+)", said), expected, position)


class Tournament(InAFolder):
    def test_five_kinds_of_player_killed_twice_meet_as_often_as_asked(self):
        pgn = self.folder / "games.pgn"
        engines = {
            "Tabiya": ["cmd=self"],
            "Novice": ["cmd=self", "option.Skill Level=0"],
            "Fairy": [
                "cmd=fairy-stockfish",
                f"option.VariantPath={ROOT}/scripts/fairy-variants.ini",
            ],
            "Army": ["cmd=stockfish", f"placer=fixed:{ROOT}/scripts/setups/classical.txt"],
            "Example": keys(),
        }
        command = ["match", "--variant", "randomopening", "--tournament", "round-robin"]
        for name, own in engines.items():
            command += ["--engine", f"name={name}", *own]
        command += ["--nodes", "200", "--maxmoves", "15", "--games", "4", "--concurrency", "2"]
        command += ["--pgnout", str(pgn), "--resume", "--format", "json"]

        for written in (5, 18):
            # The pause keeps the referee from finishing before it is killed.
            with subprocess.Popen([TABIYA, *command, "--wait", "100"]) as referee:
                while not pgn.exists() or pgn.read_text().count("[Run ") < written:
                    self.assertIsNone(referee.poll())
                    time.sleep(0.01)
                referee.kill()
            self.assertLess(pgn.read_text().count("[Run "), 40)
        done = tabiya(*command)
        self.assertEqual(done.returncode, 0, done.stderr)

        met = re.findall(r'\[White "(.*)"\]\n\[Black "(.*)"\]', pgn.read_text())
        expected = {(white, black): 2 for white in engines for black in engines if white != black}
        self.assertEqual(collections.Counter(met), expected)
        result = json.loads(done.stdout)
        self.assertEqual(
            [(it["games"], it["forfeits"]) for it in result["players"]], [(16, {})] * 5
        )
        self.assertEqual(json.loads(tabiya("merge", str(pgn), "--format", "json").stdout), result)
