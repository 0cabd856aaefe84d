"""What rankings and reviews find. The fields mean what they do in the command line's JSON."""

from dataclasses import dataclass, field
from typing import Literal

import chess
from chess.engine import PovScore, PovWdl


@dataclass(frozen=True)
class Cost:
    """What is given up by not making the best drop or move."""

    cp: int | None
    """`None` if a mate is allowed or missed."""
    chances: float
    """In percentage points."""
    loss: float | None
    """What accuracy rests on. `None` with nothing at stake."""


@dataclass(frozen=True)
class Candidate:
    """A searched drop or move."""

    move: chess.Move
    score: PovScore
    wdl: PovWdl
    chances: float
    """The mover's expected score, in percent."""
    cost: Cost
    tied: bool
    """Whether the search cannot tell it from the best, or it is the best."""
    line: tuple[str, ...]
    """In PGN's spelling, starting with `move`."""


@dataclass(frozen=True)
class Finish:
    """The finished setup that a line leads to."""

    fen: str
    drops: tuple[str, ...]
    score: PovScore | None
    ending: str | None
    """How the game has ended, if it has."""


@dataclass(frozen=True)
class Ranking:
    """Drops or moves scored at one depth. A notebook shows its heat maps."""

    candidates: tuple[Candidate, ...]
    """Best first, and never empty."""
    depth: int
    nodes: int
    tie_margin: int
    """The centipawns within which a score ties with the best."""
    finish: Finish | None
    svg: str = field(repr=False)

    @property
    def best(self) -> Candidate:
        return self.candidates[0]

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Why:
    """Why a drop or move is worse than the best."""

    summary: str
    answer: str | None
    """The best reply, in PGN's spelling."""
    cause: str | None
    facts: tuple[str, ...]
    finish: Finish | None


@dataclass(frozen=True)
class Turn:
    """A judged drop or move."""

    ply: int
    """From 1."""
    side: chess.Color
    fen: str
    """Before it."""
    played: Candidate
    best: Candidate
    depth: int
    score: PovScore
    """After it."""
    verdict: Literal["inaccuracy", "mistake", "blunder"] | None
    why: Why | None


@dataclass(frozen=True)
class Tally:
    """How a side did in one phase."""

    accuracy: float | None
    """In percent. `None` if no turn had anything at stake."""
    counted: int
    inaccuracies: int
    mistakes: int
    blunders: int


@dataclass(frozen=True)
class Review:
    """A game with its drops and moves judged."""

    turns: tuple[Turn, ...]
    is_complete: bool
    """False if it was stopped early."""
    placing: dict[chess.Color, Tally]
    play: dict[chess.Color, Tally]
    decided: str
    """Where the game was decided, in a sentence or two."""
    decided_ply: int | None
