"""Rankings and reviews are the command line's, and give way to other threads and to Ctrl-C."""

import io
import json
import signal
import threading
import unittest
from collections.abc import Callable
from typing import Any

import chess
import chess.pgn
import chess.variant
import tabiya
from chess.engine import Limit, MateGiven
from games import BLACK_FIRST, played, random_game, run

ENDLESS = Limit(depth=100)


class Watched(threading.Event):
    """Another thread acts once a search has been asking this event for a while. It can only do so
    if the search has released the interpreter's lock."""

    def __init__(self, act: Callable[[threading.Event], None]) -> None:
        super().__init__()
        self.questions = threading.Semaphore(0)
        threading.Thread(target=self.await_search, args=[act], daemon=True).start()

    def await_search(self, act: Callable[[threading.Event], None]) -> None:
        for _ in range(3):
            self.questions.acquire()
        act(self)

    def is_set(self) -> bool:
        self.questions.release()
        return super().is_set()


class Ranking(unittest.TestCase):
    def test_it_is_the_command_lines(self) -> None:
        for variant in ["equinox", str(BLACK_FIRST)]:
            board = random_game(variant, seed=5)
            for _ in range(4):
                board.pop()
            ranking = tabiya.rank(board, Limit(nodes=3000))
            flags = ["--variant", variant, "--fen", board.fen(), "--nodes=3000", "--format=json"]
            theirs = json.loads(run("analyse", *flags))
            self.assertEqual(
                [(it.move.uci(), it.score.relative.score(), it.line) for it in ranking.candidates],
                [(it["drop"], it["score"]["cp"], tuple(it["line"])) for it in theirs["drops"]],
            )
            self.assertEqual({it.move for it in ranking.candidates}, set(board.legal_moves))
            self.assertEqual((ranking.best.score.turn, ranking.best.cost.cp), (board.turn, 0))
            self.assertEqual(ranking.finish and ranking.finish.fen, theirs["finish"]["fen"])
            self.assertTrue(ranking._repr_svg_().startswith("<svg"))

    def test_chosen_moves_of_a_plain_board_come_back_in_its_spelling(self) -> None:
        for is_960, castling in [(False, "e1g1"), (True, "e1h1")]:
            board = chess.Board("4k3/8/8/8/8/8/8/4K2R w K - 0 1", chess960=is_960)
            moves = {board.parse_uci(castling), board.parse_uci("h1h8")}
            ranking = tabiya.rank(board, Limit(depth=2), moves=moves)
            self.assertEqual({it.move for it in ranking.candidates}, moves)

    def test_bad_requests_are_named(self) -> None:
        board, zone = tabiya.Board("equinox"), [chess.Move.from_uci("K@e4")]
        requests: list[tuple[str, Callable[[], object]]] = [
            ("only time, depth and nodes", lambda: tabiya.rank(board, Limit(white_clock=1))),
            ("nodes must be above 0", lambda: tabiya.rank(board, Limit(nodes=0))),
            ("threads must be from 1 to 256", lambda: tabiya.review(board, threads=999)),
            ("king goes on", lambda: tabiya.rank(board, moves=zone)),
            ("nothing to rank", lambda: tabiya.rank(board, moves=[])),
            ("the game is over", lambda: tabiya.rank(played("chess", "f3 e5 g4 Qh4"))),
            ("does not play atomic", lambda: tabiya.rank(chess.variant.AtomicBoard())),
        ]
        for cause, request in requests:
            with self.assertRaisesRegex(ValueError, cause):
                request()

    def test_an_argument_of_the_wrong_type_is_named(self) -> None:
        board = tabiya.Board("equinox")
        text: Any = "P@e4"
        requests: list[tuple[str, Callable[[], object]]] = [
            ("board must be a Board, not str", lambda: tabiya.rank(text)),
            ("game must be a Game or a Board, not str", lambda: tabiya.review(text)),
            ("limit must be a chess.engine.Limit, not str", lambda: tabiya.rank(board, text)),
            ("each move must be a chess.Move, not str", lambda: tabiya.rank(board, moves=[text])),
        ]
        for cause, request in requests:
            with self.assertRaisesRegex(TypeError, cause):
                request()


class Review(unittest.TestCase):
    def test_it_finds_the_blunder_and_the_mate(self) -> None:
        game = chess.pgn.read_game(io.StringIO("1. f3 e5 2. g4 Qh4# 0-1"))
        assert game is not None
        review = tabiya.review(game, Limit(nodes=2000), threads=2)
        blunder, mate = review.turns[2:]
        self.assertEqual((blunder.verdict, blunder.side), ("blunder", chess.WHITE))
        self.assertEqual(blunder.why and blunder.why.answer, "Qh4#")
        self.assertEqual(mate.score.black(), MateGiven)
        self.assertEqual(review.play[chess.BLACK].blunders, 0)
        self.assertTrue(review.is_complete)

    def test_drops_are_judged_as_by_the_command_line(self) -> None:
        board = played("equinox", "Qa1 Nc6 Kh1 d5")
        review = tabiya.review(board, Limit(nodes=500))
        text = str(chess.pgn.Game.from_board(board))
        theirs = json.loads(run("review", "-", "--nodes=500", "--format=json", stdin=text))
        game = theirs["games"][0]
        self.assertEqual([it.played.move for it in review.turns], board.move_stack)
        self.assertEqual(
            [(it.best.move.uci(), it.played.cost.cp, it.verdict) for it in review.turns],
            [
                (it["best"]["drop"], it["played"]["cost"]["cp"], it["verdict"])
                for it in game["drops"]
            ],
        )
        self.assertEqual(vars(review.placing[chess.WHITE]), game["white"])
        self.assertEqual(review.decided, game["decided"]["text"])


class Interrupting(unittest.TestCase):
    def test_another_thread_stops_a_review(self) -> None:
        review = tabiya.review(played("equinox", "d4"), ENDLESS, stop=Watched(threading.Event.set))
        self.assertEqual((review.turns, review.is_complete), ((), False))

    def test_ctrl_c(self) -> None:
        earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, earlier)
        for search in (tabiya.rank, tabiya.review):
            ctrl_c = Watched(lambda _: signal.raise_signal(signal.SIGINT))
            with self.assertRaises(KeyboardInterrupt):
                search(played("equinox", "d4"), ENDLESS, threads=2, stop=ctrl_c)
