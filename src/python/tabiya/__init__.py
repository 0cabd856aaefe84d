"""Chess that starts on an empty board, for python-chess.

Importing it teaches `chess.pgn` and `chess.variant` Tabiya's games.
"""

from _tabiya.native import VERSION
from tabiya import _pgn
from tabiya._analysis import rank, review
from tabiya._board import Board, RefusedDropError
from tabiya._engine import engine_path, open_engine
from tabiya._results import Candidate, Cost, Finish, Ranking, Review, Tally, Turn, Why

__all__ = [
    "Board",
    "Candidate",
    "Cost",
    "Finish",
    "Ranking",
    "RefusedDropError",
    "Review",
    "Tally",
    "Turn",
    "Why",
    "engine_path",
    "open_engine",
    "rank",
    "review",
]
__version__ = VERSION

_pgn.teach_python_chess()
