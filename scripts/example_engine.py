#!/usr/bin/env python3
"""A small UCI engine for games that start on an empty board. It needs python-chess.

It knows the drop rules of `randomopening` and `placement`. In other variants it relies on the
referee's list of legal drops (the key `searchmoves`). It does not search: it drops near home, and
then takes what it can. docs/engine-authors.md explains each command.
"""

import random
import sys
from dataclasses import dataclass

import chess

STARTS = {
    "chess": chess.STARTING_FEN,
    "randomopening": "8/8/8/8/8/8/8/8[KQRRBBNNPPPPPPPPkqrrbbnnpppppppp] w - - 0 1",
    "placement": "8/pppppppp/8/8/8/8/PPPPPPPP/8[KQRRBBNNkqrrbbnn] w - - 0 1",
}
SHADES = [chess.BB_LIGHT_SQUARES, chess.BB_DARK_SQUARES]


@dataclass
class Position:
    variant: str
    board: chess.Board
    hands: str
    """Both sides' pieces in hand, as in a FEN. While there are any, the turn is a drop."""

    @staticmethod
    def from_fen(variant: str, fen: str, chess960: bool) -> "Position":
        men, _, fields = fen.partition(" ")
        men, _, hands = men.removesuffix("]").partition("[")
        return Position(variant, chess.Board(f"{men} {fields}", chess960=chess960), hands)

    def after(self, move: chess.Move) -> "Position":
        board, hands = self.board.copy(stack=False), self.hands
        if move.drop:
            hands = hands.replace(chess.Piece(move.drop, board.turn).symbol(), "", 1)
        board.push(move)
        if move.drop and not hands:
            # Play begins. A king on the e-file may castle with a rook in its corner.
            board.clear_stack()
            board.castling_rights = chess.BB_CORNERS
            board.castling_rights = board.clean_castling_rights()
            board.halfmove_clock = 0
        return Position(self.variant, board, hands)

    def legal_moves(self) -> list[chess.Move]:
        if not self.hands:
            return list(self.board.legal_moves)
        pieces = [chess.Piece.from_symbol(letter) for letter in sorted(set(self.hands))]
        return [
            chess.Move(square, square, drop=piece.piece_type)
            for piece in pieces
            if piece.color == self.board.turn
            for square in chess.SquareSet(~self.board.occupied)
            if self.may_drop(piece, square)
        ]

    def may_drop(self, piece: chess.Piece, square: chess.Square) -> bool:
        us, board = piece.color, self.board.copy(stack=False)
        board.set_piece_at(square, piece)
        bishops = board.pieces(chess.BISHOP, us)
        if any(len(bishops & shade) > 1 for shade in SHADES):
            return False
        if self.variant == "placement":
            # A bishop of each shade must stand on the first rank, or still find room there.
            home = chess.BB_RANK_1 if us == chess.WHITE else chess.BB_RANK_8
            room = bishops | (home & ~board.occupied)
            return own_rank(us, square) == 1 and all(room & shade for shade in SHADES)
        if piece.piece_type == chess.PAWN and own_rank(us, square) not in (2, 3, 4):
            return False
        if piece.piece_type == chess.KING and board.is_attacked_by(not us, square):
            return False
        return not board.attacks(square) & board.pieces(chess.KING, not us)

    def perft(self, depth: int) -> int:
        if depth <= 1:
            return len(self.legal_moves()) if depth == 1 else 1
        return sum(self.after(move).perft(depth - 1) for move in self.legal_moves())

    def appeal(self, move: chess.Move) -> int:
        if move.drop:
            # The king and the pawns go first, since they are the ones that can run out of squares.
            is_urgent = move.drop in (chess.KING, chess.PAWN)
            return 10 * is_urgent - own_rank(self.board.turn, move.to_square)
        if self.after(move).board.is_checkmate():
            return 100
        return (self.board.piece_type_at(move.to_square) or 0) + (move.promotion or 0)


def own_rank(color: chess.Color, square: chess.Square) -> int:
    rank = chess.square_rank(square)
    return rank + 1 if color == chess.WHITE else 8 - rank


class Engine:
    def __init__(self) -> None:
        self.options = {"UCI_Variant": "chess", "UCI_Chess960": "false", "Seed": "0"}
        self.position = Position.from_fen("chess", chess.STARTING_FEN, chess960=False)
        self.held: list[str] = []
        """The answer to `go infinite`, which waits for `stop`."""

    def answer(self, words: list[str]) -> list[str]:
        match words:
            case ["uci"]:
                return [
                    "id name Example",
                    "option name UCI_Variant type combo default chess var " + " var ".join(STARTS),
                    "option name UCI_Chess960 type check default false",
                    "option name Seed type spin default 0 min 0 max 2147483647",
                    "uciok",
                ]
            case ["isready"]:
                return ["readyok"]
            case ["setoption", "name", name, "value", value]:
                self.options[name] = value
            case ["ucinewgame"]:
                random.seed(int(self.options["Seed"]) or None)
            case ["position", *rest]:
                self.set_position(rest)
            case ["go", "perft", depth]:
                return self.divide(int(depth))
            case ["go", *limits] if "infinite" in limits:
                self.held = self.choose(limits)
            case ["go", *limits]:
                return self.choose(limits)
            case ["stop"]:
                held, self.held = self.held, []
                return held
            case ["quit"]:
                sys.exit()
        return []

    def set_position(self, words: list[str]) -> None:
        start, _, moves = " ".join(words).partition(" moves")
        variant = self.options["UCI_Variant"]
        fen = STARTS[variant] if start == "startpos" else start.removeprefix("fen ")
        self.position = Position.from_fen(variant, fen, self.options["UCI_Chess960"] == "true")
        for move in moves.split():
            self.position = self.position.after(chess.Move.from_uci(move))

    def choose(self, limits: list[str]) -> list[str]:
        listed = " ".join(limits).partition("searchmoves")[2].split()
        moves = [chess.Move.from_uci(move) for move in listed] or self.position.legal_moves()
        if not moves:
            return ["bestmove (none)"]
        best = max(moves, key=lambda move: self.position.appeal(move) + random.random())
        return [f"info depth 1 score cp 0 pv {best}", f"bestmove {best}"]

    def divide(self, depth: int) -> list[str]:
        moves = self.position.legal_moves()
        counts = {move: self.position.after(move).perft(depth - 1) for move in moves}
        lines = [f"{move}: {count}" for move, count in counts.items()]
        return [*lines, f"Nodes searched: {sum(counts.values())}"]


def main() -> None:
    engine = Engine()
    for line in sys.stdin:
        for reply in engine.answer(line.split()):
            # A pipe is buffered, and the referee would wait for ever.
            print(reply, flush=True)


if __name__ == "__main__":
    main()
