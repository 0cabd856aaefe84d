"""`tabiya.Board` keeps the engine's rules, and does what a `chess.Board` does."""

import copy
import pickle
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import chess
import chess.svg
import tabiya
from games import (
    BLACK_FIRST,
    EVERY_GAME,
    ask_engine,
    cases,
    played,
    position,
    prefixes,
    random_game,
)


def perft(board: chess.Board, depth: int) -> int:
    if depth == 1:
        return board.legal_moves.count()
    total = 0
    for move in board.legal_moves:
        board.push(move)
        total += perft(board, depth - 1)
        board.pop()
    return total


def refusal(board: tabiya.Board, drop: str) -> str:
    """As `place` words it."""
    try:
        board.parse_san(drop)
    except tabiya.RefusedDropError as error:
        return f"placeerror {error.rule} {error.args[1]}"
    return "placeok"


class Rules(unittest.TestCase):
    def test_perft_is_the_engines_through_both_phases(self) -> None:
        for variant in EVERY_GAME:
            boards = list(prefixes(random_game(variant, seed=1, moves=6)))
            # The last ones see across the change of phase.
            asked = [(it, 2) for it in boards[::8] + boards[-9:]] + [(boards[-8:][0], 3)]
            commands = [f"{position(board)}\ngo perft {depth}" for board, depth in asked]
            answers = [it for it in ask_engine(variant, commands) if it.startswith("Nodes")]
            ours = [f"Nodes searched: {perft(board, depth)}" for board, depth in asked]
            self.assertEqual(ours, answers, variant)

    def test_every_drop_is_taken_or_refused_as_the_engine_does(self) -> None:
        drops = [f"{man}@{square}" for man in "KQRBNP" for square in chess.SQUARE_NAMES]
        for variant in EVERY_GAME[1:]:
            boards = list(prefixes(random_game(variant, seed=2)))
            asked = [(it, drop) for it in [*boards[5::7], *boards[-2:]] for drop in drops]
            commands = [f"{position(board)}\nplace {drop}" for board, drop in asked]
            for (board, drop), answer in zip(asked, ask_engine(variant, commands), strict=True):
                ours = refusal(board, drop)
                # The engine puts the drop before the sentence.
                self.assertEqual(ours.split()[:2], answer.split()[:2], (board, drop))
                self.assertTrue(answer.endswith(ours.split(" ", 2)[-1]), (ours, answer))
                is_legal = chess.Move.from_uci(drop) in board.legal_moves
                self.assertEqual(is_legal, answer == "placeok", (board, drop))

    def test_fens_and_turns_are_the_engines(self) -> None:
        for variant in EVERY_GAME[1:]:
            boards = list(prefixes(random_game(variant, seed=3, moves=4)))
            answers = ask_engine(variant, [f"{position(board)}\nplace fen" for board in boards])
            fens = [it.removeprefix("placefen ") for it in answers if it != "placeok"]
            self.assertEqual([board.fen() for board in boards], fens)
            self.assertEqual([tabiya.Board(variant, fen) for fen in fens], boards)
            self.assertTrue(all(board.is_valid() for board in boards))

    def test_the_listed_drops_and_refusals(self) -> None:
        for variant, fen, drops in cases("drops.txt"):
            legal = sorted(move.uci() for move in tabiya.Board(variant, fen=fen).legal_moves)
            self.assertEqual(legal, drops.split(), fen)
        for variant, fen, drop, rule in cases("refusals.txt"):
            board = tabiya.Board(variant, fen=fen)
            before = board.copy()
            for push in (board.push_san, board.push_uci):
                with self.assertRaisesRegex(chess.IllegalMoveError, rf"\({rule}\)$"):
                    push(drop)
            with self.assertRaisesRegex(chess.IllegalMoveError, rf"\({rule}\)$"):
                board.push(chess.Move.from_uci(drop))
            self.assertEqual((board, board.move_stack), (before, []))

    def test_the_rare_endings(self) -> None:
        for variant, story, drops, fen in cases("endings.txt"):
            board = played(variant, drops)
            self.assertEqual(board.fen(), fen)
            if "loses" in story:
                loss = chess.Outcome(chess.Termination.VARIANT_LOSS, not board.turn)
                self.assertEqual(board.outcome(), loss, story)
            elif board.is_drop_phase():
                self.assertIsNone(board.outcome(claim_draw=True), story)
                self.assertFalse(board.is_check(), story)

    def test_nothing_moves_or_passes_while_drops_remain(self) -> None:
        board = played("equinox", "e2 e7")
        with self.assertRaisesRegex(chess.IllegalMoveError, "phase"):
            board.push_uci("e2e4")
        with self.assertRaisesRegex(chess.IllegalMoveError, "may not pass"):
            board.push(chess.Move.null())
        with self.assertRaises(chess.InvalidMoveError):
            board.push_san("knight")
        self.assertFalse(board.is_legal(chess.Move(chess.E2, chess.E4)))
        self.assertEqual(list(board.generate_legal_captures()), [])

    def test_what_is_wrong_with_a_game_or_a_fen_is_named(self) -> None:
        with self.assertRaisesRegex(ValueError, "unknown variant 'eqinox'"):
            tabiya.Board("eqinox")
        with self.assertRaisesRegex(FileNotFoundError, "missing.toml"):
            tabiya.Board("missing.toml")
        board = played("equinox", "Nf3")
        with self.assertRaisesRegex(ValueError, "bad FEN"):
            board.set_fen("8/8/8/8/8/8/8/8[KK] w - - 0 1")
        self.assertEqual(board, played("equinox", "Nf3"))

    def test_a_changed_rule_file_is_read_again_and_a_bad_network_is_named(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "mine.toml")
            path.write_text("name = 'mine'\nbase = 'equinox'\narmy = 'K'")
            first = tabiya.Board(path)
            path.write_text("name = 'mine'\nbase = 'equinox'\narmy = 'KQ'")
            path.with_suffix(".tnn").write_text("no network")
            with self.assertWarnsRegex(UserWarning, "mine.tnn"):
                second = tabiya.Board(path)
        self.assertEqual([it.legal_moves.count() for it in (first, second)], [8, 16])
        with self.assertRaisesRegex(ValueError, "two of these have the same"):
            tabiya.open_engine(first, second)


class AsAChessBoard(unittest.TestCase):
    def test_taking_back_copying_and_pickling_keep_the_phase(self) -> None:
        for variant in EVERY_GAME:
            board = random_game(variant, seed=4, moves=2)
            self.assertEqual(board.root(), tabiya.Board(variant))
            for earlier in reversed(list(prefixes(board))):
                copies = [board.copy(stack=1), copy.deepcopy(board), eval(repr(board))]
                for other in [board, pickle.loads(pickle.dumps(board)), *copies]:
                    self.assertIs(type(other), type(earlier))
                    self.assertEqual((other, other.fen()), (earlier, earlier.fen()))
                    self.assertEqual(list(other.legal_moves), list(earlier.legal_moves))
                if board.move_stack:
                    board.pop()

    def test_the_hands_follow_an_edit(self) -> None:
        board = played("equinox", "Nf3 e5")
        board.set_piece_at(chess.G1, chess.Piece.from_symbol("K"))
        self.assertNotIn(chess.KING, board.hand(chess.WHITE))
        self.assertFalse(board.is_valid())
        with self.assertRaisesRegex(ValueError, "Black's turn"):
            list(board.legal_moves)
        board.turn = chess.BLACK
        self.assertEqual(board, played("equinox", "Nf3 e5 Kg1"))
        self.assertEqual(board.transform(chess.flip_horizontal), played("equinox", "Nc3 d5 Kb1"))
        self.assertEqual(played("equinox", "Nf3 e5").mirror(), played("equinox", "e4 Nf6"))
        board.reset()
        self.assertEqual(board, tabiya.Board("equinox"))
        board.clear()
        self.assertEqual(board.fen(), "8/8/8/8/8/8/8/8 w - - 0 1")

    def test_notation(self) -> None:
        board = tabiya.Board("equinox")
        line = [chess.Move.from_uci(drop) for drop in ("P@d4", "N@c6")]
        self.assertEqual(board.variation_san(line), "1. P@d4 N@c6")
        spellings = {board.parse_san(it) for it in ("d4", "@d4", "P@d4+")}
        self.assertEqual(spellings, {line[0]})
        again, operations = type(board).from_epd(board.epd() + " bm P@d4;")
        self.assertEqual((again, operations), (board, {"bm": line[:1]}))

    def test_castling_with_the_rook_on_g1(self) -> None:
        variant, _, drops, _ = cases("endings.txt")[12]
        board = played(variant, drops + " O-O")
        self.assertEqual(board.board_fen().split("/")[-1], "RNBQ1RK1")

    def test_a_notebook_shows_the_board_and_the_hands(self) -> None:
        board = played(BLACK_FIRST, "Ke1")
        picture = ElementTree.fromstring(board._repr_svg_())
        in_hand = len(board.hand(chess.WHITE)) + len(board.hand(chess.BLACK))
        self.assertEqual(in_hand, 19)
        self.assertEqual(len(picture.findall("{*}g/{*}svg")), 1 + in_hand)
        self.assertIn("lastmove e1", chess.svg.board(board, lastmove=board.peek()))
