"""Whole games through `chess.engine` and `chess.pgn`, and the installed command."""

import io
import json
import os
import signal
import subprocess
import sys
import unittest

import chess
import chess.engine
import chess.pgn
import chess.variant
import tabiya
from chess.engine import Limit, SimpleEngine
from games import BLACK_FIRST, BUILT_IN, EVERY_GAME, played, prefixes, random_game, run


def read(text: str) -> chess.pgn.Game:
    game = chess.pgn.read_game(io.StringIO(text))
    assert game is not None
    return game


class WholeGames(unittest.TestCase):
    def play_write_and_read(self, engine: SimpleEngine, variant: str) -> None:
        board = tabiya.Board(variant)
        while not board.is_game_over():
            answer = engine.play(board, Limit(nodes=300), info=chess.engine.INFO_PV)
            assert answer.move is not None
            self.assertEqual(answer.info["pv"][0], answer.move)
            board.push(answer.move)
        text = str(chess.pgn.Game.from_board(board))
        game = read(text)
        self.assertEqual((game.errors, str(game)), ([], text))
        self.assertEqual(list(game.mainline_moves()), board.move_stack)
        self.assertEqual(game.end().board(), board)
        # Tabiya reads it too, with no rule file.
        reviewed = json.loads(run("review", "-", "--depth=1", "--format=json", stdin=text))
        turns = reviewed["games"][0]["drops"] + reviewed["games"][0]["moves"]
        self.assertEqual([it["fen"] for it in turns], [it.fen() for it in prefixes(board)][:-1])

    def test_each_built_in_game_with_python_chess_alone(self) -> None:
        with SimpleEngine.popen_uci(tabiya.engine_path(), timeout=60) as engine:
            for variant in BUILT_IN:
                with self.subTest(variant):
                    self.play_write_and_read(engine, variant)

    def test_each_rule_file(self) -> None:
        files = EVERY_GAME[len(BUILT_IN) :]
        with tabiya.open_engine(*map(tabiya.Board, files), timeout=60) as engine:
            for variant in files:
                with self.subTest(variant):
                    self.play_write_and_read(engine, variant)

    def test_xboards_protocol(self) -> None:
        board = tabiya.Board("equinox")
        with SimpleEngine.popen_xboard(tabiya.engine_path(), timeout=60) as engine:
            for _ in range(34):
                move = engine.play(board, Limit(depth=1)).move
                assert move is not None
                board.push(move)
        self.assertFalse(board.is_drop_phase())


class Pgn(unittest.TestCase):
    def test_a_game_of_tabiyas_brings_its_rules_and_its_order(self) -> None:
        game = read(run("selfplay", "--variant", str(BLACK_FIRST), "--depth=1", "--seed=1"))
        self.assertEqual(game.errors, [])
        turns = [node.turn() for node in game.mainline()]
        self.assertEqual(turns[17:21], [chess.WHITE, chess.BLACK, chess.BLACK, chess.WHITE])
        board = game.board()
        assert isinstance(board, tabiya.Board)
        with tabiya.open_engine(board, timeout=60) as engine:
            self.assertIn(engine.play(board, Limit(depth=2)).move, board.legal_moves)

    def test_typed_drops_variations_and_other_spellings(self) -> None:
        game = read('[Variant "Random Opening Chess"]\n\n1. d4 Nc6 (1... Na1) 2. Qh8 *')
        self.assertEqual(game.end().board(), played("randomopening", "d4 Nc6 Qh8"))
        self.assertIn("1. P@d4 N@c6 ( 1... N@a1 ) 2. Q@h8", str(game))

    def test_a_refused_drop_or_bad_rules_are_the_games_errors(self) -> None:
        with self.assertLogs("chess.pgn"):
            refused = read('[Variant "equinox"]\n\n1. d4 Ke4 *')
            unknown = read('[Variant "shogi"]\n\n*')
            bad = read('[Variant "mine"]\n[VariantRules "{base=1}"]\n\n*')
        self.assertIn("(zone)", str(refused.errors[0]))
        self.assertIn("unsupported variant", str(unknown.errors[0]))
        self.assertIn("base", str(bad.errors[0]))

    def test_other_games_are_as_they_were(self) -> None:
        self.assertIs(type(read("1. e4 *").board()), chess.Board)
        zh = read('[Variant "Crazyhouse"]\n\n1. e4 *')
        self.assertIs(type(zh.board()), chess.variant.CrazyhouseBoard)
        game = chess.pgn.Game.from_board(random_game(BLACK_FIRST, seed=1))
        game.setup(chess.Board())
        self.assertIs(type(game.board()), chess.Board)


class Command(unittest.TestCase):
    def test_statuses(self) -> None:
        self.assertIn(tabiya.__version__, run("--version"))
        for arguments, status in [(["review", "missing.pgn"], 1), (["--no-such-flag"], 2)]:
            command = [sys.executable, "-m", "tabiya", *arguments]
            self.assertEqual(subprocess.run(command, capture_output=True).returncode, status)

    def test_a_match_against_itself(self) -> None:
        engines = ["--engine", "cmd=self", "--engine", "cmd=self", "placer=random"]
        flags = ["--variant=placement", "--depth=1", "--games=2", "--seed=1", "--format=json"]
        self.assertEqual(json.loads(run("match", *engines, *flags))["games"], 2)

    @unittest.skipUnless(os.name == "posix", "it sends a signal")
    def test_ctrl_c_ends_it(self) -> None:
        def as_in_a_terminal() -> None:
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        with subprocess.Popen(
            tabiya.engine_path(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            preexec_fn=as_in_a_terminal,
        ) as engine:
            assert engine.stdin and engine.stdout
            engine.stdin.write(b"isready\n")
            engine.stdin.flush()
            self.assertEqual(engine.stdout.readline(), b"readyok\n")
            engine.send_signal(signal.SIGINT)
            self.assertEqual(engine.wait(60), -signal.SIGINT)
