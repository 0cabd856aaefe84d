#!/usr/bin/env python3
r"""Places an Equinox army by the principles of docs/strategy.md alone, with no search or network.

It needs python-chess, and takes the legal drops from the referee:

    tabiya match --variant equinox --judge cmd=stockfish nodes=100000 \
        --engine cmd=scripts/principles.py searchmoves --engine placer=random --nodes 1
"""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass

import chess
from example_engine import Engine, own_rank


@dataclass
class Man:
    """A man on the square where it might be dropped."""

    board: chess.Board
    square: chess.Square
    kind: chess.PieceType
    side: chess.Color

    @property
    def rank(self) -> int:
        return own_rank(self.side, self.square)

    @property
    def from_edge(self) -> int:
        return min(chess.square_file(self.square), 7 - chess.square_file(self.square))

    def can_be_won(self) -> bool:
        attackers = self.board.attackers(not self.side, self.square)
        cheapest = min((self.board.piece_type_at(it) or 0 for it in attackers), default=None)
        is_guarded = self.board.is_attacked_by(self.side, self.square)
        return cheapest is not None and (WORTH[cheapest] < WORTH[self.kind] or not is_guarded)

    def is_on_side_of(self, side: chess.Color) -> bool:
        king = self.board.king(side)
        return (
            king is not None and chess.square_file(king) // 4 == chess.square_file(self.square) // 4
        )

    def pawns_in_reach(self) -> int:
        return len(self.board.attacks(self.square) & self.board.pieces(chess.PAWN, self.side))


P, N, B, R, Q, K = chess.PIECE_TYPES
WORTH = {P: 1, N: 3, B: 3, R: 5, Q: 9, K: 99}

# Whom each principle is for, when it applies, and what that gains.
PRINCIPLES: list[tuple[set[int], Callable[[Man], bool], int]] = [
    ({R}, lambda man: man.rank > 2, -20),
    ({K}, lambda man: man.from_edge < 2, 13),
    ({N, B}, lambda man: man.rank == 4, -13),
    ({P}, lambda man: man.rank == 4 and man.from_edge < 3 and man.is_on_side_of(man.side), -6),
    ({Q}, lambda man: man.from_edge >= 2, 6),
    ({P}, lambda man: man.from_edge >= 2 and man.rank == 2, -5),
    ({P}, lambda man: man.from_edge < 2 and man.rank > 2, -4),
    ({P, N, B, R, Q}, Man.can_be_won, -4),
    ({B}, lambda man: man.rank <= 2, 4),
    ({B}, lambda man: man.from_edge == man.rank - 1, -3),
    ({K}, lambda man: man.is_on_side_of(not man.side), 3),
    ({N}, lambda man: man.is_on_side_of(not man.side), 2),
    ({K}, lambda man: man.pawns_in_reach() >= 2, 2),
    ({P}, lambda man: man.from_edge == 2 and man.rank == 4, -2),
    ({N, B}, lambda man: man.from_edge == 0, -2),
    ({K}, lambda man: man.from_edge == 0, 1),
    ({P}, lambda man: man.from_edge == 3 and man.rank == 4, 1),
    ({R}, lambda man: man.from_edge >= 2, 1),
]
# Its order of drops, and the squares that it gives each man, as White's.
ORDER = [Q, R, P, K, N, B]
SQUARES = {Q: "e1 d1", R: "e1 d1 d2 f1", K: "h1 a1", N: "g3 d3 e3 e2", B: "g1 b1 c2 f2", P: ""}


class Placer(Engine):
    def choose(self, limits: list[str]) -> list[str]:
        drops = [chess.Move.from_uci(word) for word in limits if "@" in word]
        return [f"bestmove {max(drops, key=self.merit)}"] if drops else super().choose(limits)

    def merit(self, drop: chess.Move) -> tuple[int, int, int, float]:
        side, board = self.position.board.turn, self.position.after(drop).board
        man = Man(board, drop.to_square, drop.drop or P, side)
        gain = sum(price for men, holds, price in PRINCIPLES if man.kind in men and holds(man))
        name = chess.FILE_NAMES[chess.square_file(man.square)] + str(man.rank)
        place = [*SQUARES[man.kind].split(), name].index(name)
        return -ORDER.index(man.kind), gain, -place, random.random()


if __name__ == "__main__":
    placer = Placer()
    for line in sys.stdin:
        for reply in placer.answer(line.split()):
            print(reply, flush=True)
