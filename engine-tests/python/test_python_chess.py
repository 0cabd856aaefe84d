"""python-chess drives the binary named by the environment variable TABIYA."""

import os
import time
import unittest

import chess
import chess.engine
from chess.engine import Limit


class PythonChess(unittest.TestCase):
    def setUp(self):
        self.engine = chess.engine.SimpleEngine.popen_uci(os.environ["TABIYA"], timeout=60)
        self.addCleanup(self.engine.quit)

    def test_whole_games_of_chess_chess960_and_a_finished_setup(self):
        setup = "2r1qrk1/1ppb1pbp/p1nppn2/6p1/2PP4/P1NBPPB1/1P3NPP/3RQRK1 w - - 0 17"
        for board in [chess.Board(), chess.Board.from_chess960_pos(77), chess.Board(setup)]:
            while not board.is_game_over(claim_draw=True):
                played = self.engine.play(board, Limit(depth=4), info=chess.engine.INFO_ALL)
                self.assertIn(played.move, board.legal_moves)
                self.assertEqual(played.info["pv"][0], played.move)
                board.push(played.move)

    def test_pondering_through_hits_and_misses(self):
        self.engine.configure({"Threads": 2})
        board, hits = chess.Board(), 0
        clock = Limit(white_clock=1, black_clock=1, white_inc=0.01, black_inc=0.01)
        for turn in range(12):
            played = self.engine.play(board, clock, ponder=True)
            self.assertIn(played.move, board.legal_moves)
            board.push(played.move)
            if board.is_game_over():
                break
            time.sleep(0.02)
            others = [move for move in board.legal_moves if move != played.ponder]
            is_hit = played.ponder is not None and (turn % 3 != 2 or not others)
            board.push(played.ponder if is_hit else others[0])
            hits += is_hit
        self.assertGreater(hits, 0)

    def test_analysis_with_several_lines_and_chances(self):
        self.engine.configure({"UCI_ShowWDL": True})
        lines = self.engine.analyse(chess.Board(), Limit(depth=5), multipv=3)
        self.assertEqual([line["multipv"] for line in lines], [1, 2, 3])
        self.assertEqual(lines[0]["wdl"].white().total(), 1000)

    def test_endless_analysis_stops(self):
        with self.engine.analysis(chess.Board()) as analysis:
            next(info for info in analysis if info.get("depth", 0) >= 6)
        self.assertIn(analysis.wait().move, chess.Board().legal_moves)
