#!/usr/bin/env python3
"""Plays Random Opening or Equinox under cutechess-cli, which cannot host an empty board.

The two contestants place against each other under `tabiya match`. cutechess-cli then plays out each
setup, with each engine behind the army that it placed. The result is one PGN and one score.
"""

import argparse
import itertools
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

EXAMPLE = """\
Keys are those of `tabiya match`. Flags after -- go to cutechess-cli.

example:
  scripts/cutechess-match.py --variant equinox --games 20 --pgnout games.pgn \\
      --engine cmd=self --engine cmd=stockfish placer=random \\
      --each tc=10+0.1 drop.st=0.2 -- -resign movecount=3 score=600
"""
KEYS_UNKNOWN_TO_CUTECHESS = ("placer", "drop.", "timeout=", "name=")
TAG = re.compile(r'^\[(\w+) "(.*)"\]$', re.MULTILINE)
MOVE_NUMBER = re.compile(r"(?<!\S)\d+\.(?= [^{}]*(?:\{|$))")


class MatchError(Exception):
    """The match cannot go on."""


@dataclass
class Game:
    """A game of PGN, with its tags' values still escaped."""

    tags: dict[str, str]
    moves: str
    """The movetext without the result."""

    def __str__(self) -> str:
        tags = "".join(f'[{name} "{value}"]\n' for name, value in self.tags.items())
        movetext = f"{self.moves} {self.tags['Result']}".strip()
        lines = textwrap.fill(movetext, 79, break_long_words=False, break_on_hyphens=False)
        return f"{tags}\n{lines}\n\n"

    def is_unfinished(self) -> bool:
        return self.tags["Result"] == "*"

    def play_on(self, play: "Game") -> None:
        """Puts the play phase in the place of the judge's verdict."""
        drops = self.moves[: self.moves.rindex("{")]
        # cutechess-cli numbers its moves from 1, whatever the FEN says.
        numbers = itertools.count(int(self.tags["PlayFEN"].split()[-1]))
        self.moves = drops + MOVE_NUMBER.sub(lambda _: f"{next(numbers)}.", play.moves)
        del self.tags["WhitePoints"]
        plies = int(self.tags["PlyCount"]) + int(play.tags.get("PlyCount", "0"))
        self.tags["PlyCount"] = str(plies)
        self.tags["Result"] = play.tags["Result"]
        self.tags["Termination"] = play.tags.get("Termination", "normal")


def read_games(path: Path) -> list[Game]:
    """The games of a file that tabiya or cutechess-cli wrote, in the order of their rounds."""
    text = path.read_text(encoding="utf-8", errors="replace")
    games = []
    for entry in re.split(r"\n\n(?=\[Event )", text.strip()):
        tags, _, movetext = entry.partition("\n\n")
        games.append(Game(dict(TAG.findall(tags)), " ".join(movetext.split()[:-1])))
    return sorted(games, key=lambda game: int(game.tags["Round"]))


def run(command: list[str], *, stdout: int | None) -> None:
    status = subprocess.run(command, stdout=stdout, check=False).returncode
    if status != 0:
        raise MatchError(f"{Path(command[0]).name} failed with status {status}")


def named(keys: list[str]) -> list[str]:
    """Names an engine and its placer both: `match` would know only the one that it runs."""
    values = dict(key.split("=", 1) for key in keys if "=" in key)
    if "name" in values or "placer" not in values:
        return keys
    names = (Path(values[key]).stem for key in ("placer", "cmd"))
    return [*keys, "name=" + " + ".join("Tabiya" if name == "self" else name for name in names)]


def place(args: argparse.Namespace, folder: Path) -> list[Game]:
    """Has the contestants place. A judge is what stops a game there, so it gets a token search."""
    command = [args.tabiya, "match", "--pgnout", str(folder / "drops.pgn")]
    for flag in ("variant", "games", "seed", "random_plies", "concurrency"):
        command += [f"--{flag.replace('_', '-')}", str(getattr(args, flag))]
    for keys in args.engine:
        command += ["--engine", *named(args.each + keys)]
    run([*command, "--judge", "cmd=self", "depth=1"], stdout=subprocess.DEVNULL)
    return read_games(folder / "drops.pgn")


def cutechess_engine(args: argparse.Namespace, index: int) -> list[str]:
    keys = [*args.each, *args.engine[index]]
    keys = [key for key in keys if not key.startswith(KEYS_UNKNOWN_TO_CUTECHESS)]
    if not any(key.startswith(("tc=", "st=")) for key in keys):
        keys.append("tc=inf")
    keys = [f"cmd={args.tabiya}" if key == "cmd=self" else key for key in keys]
    return ["-engine", "proto=uci", f"name=engine{index + 1}", *keys]


def play(args: argparse.Namespace, games: list[Game], white: int, folder: Path) -> None:
    """Plays out the games in which the engine of index `white` placed White's army."""
    if not games:
        return
    variant = "fischerandom" if args.variant == "equinox-g1" else "standard"
    book, played = folder / f"book{white}.pgn", folder / f"play{white}.pgn"
    tags = {"Event": "?", "Result": "*", "Variant": variant, "SetUp": "1"}
    book.write_text("".join(str(Game(tags | {"FEN": game.tags["PlayFEN"]}, "")) for game in games))
    command = [args.cutechess, *cutechess_engine(args, white), *cutechess_engine(args, 1 - white)]
    command += ["-variant", variant, "-rounds", str(len(games)), "-noswap", "-recover"]
    command += ["-openings", f"file={book}", "format=pgn", "order=sequential"]
    command += ["-concurrency", str(args.concurrency), "-pgnout", str(played)]
    run([*command, *args.cutechess_flags], stdout=sys.stderr.fileno())

    plays = read_games(played) if played.exists() else []
    if len(plays) != len(games) or any(game.is_unfinished() for game in plays):
        raise MatchError("cutechess-cli did not finish every game")
    for game, play_phase in zip(games, plays, strict=True):
        if play_phase.tags["FEN"].split()[0] != game.tags["PlayFEN"].split()[0]:
            raise MatchError(f"cutechess-cli played another setup in round {game.tags['Round']}")
        game.play_on(play_phase)


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise argparse.ArgumentTypeError(f"{name} was not found")
    return str(Path(path).absolute())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=EXAMPLE, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--variant", required=True, choices=["randomopening", "equinox", "equinox-g1", "placement"])
    add("--engine", required=True, action="append", nargs="+", metavar="KEY=VALUE")
    add("--each", action="extend", nargs="+", default=[], metavar="KEY=VALUE")
    add("--pgnout", required=True, type=Path, help="a new file for the games")
    add("--games", type=int, default=2)
    add("--seed", type=int, default=0)
    add("--random-plies", type=int, default=2)
    add("--concurrency", type=int, default=1)
    add("--format", choices=["text", "json"], default="text")
    add("--tabiya", type=program, default="tabiya", help="if it is not on PATH")
    add("--cutechess", type=program, default="cutechess-cli", help="if it is not on PATH")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    args = parser.parse_args(words[:end], argparse.Namespace(cutechess_flags=words[end + 1 :]))
    commands = ([key for key in args.each + keys if key.startswith("cmd=")] for keys in args.engine)
    if len(args.engine) != 2 or not all(commands):
        parser.error("give --engine twice, each with a cmd=")
    if args.pgnout.exists():
        parser.error(f"{args.pgnout} already exists")
    return args


def main() -> int:
    args = parse_arguments()
    folder = None
    try:
        # Beside the output, so that a place that cannot be written fails before the first game.
        folder = Path(tempfile.mkdtemp(prefix=f"{args.pgnout.name}.", dir=args.pgnout.parent))
        games = place(args, folder)
        for white in (0, 1):
            play(args, [game for game in games[white::2] if game.is_unfinished()], white, folder)
        whole = folder / "whole.pgn"
        whole.write_text("".join(map(str, games)), encoding="utf-8")
        merge = [args.tabiya, "merge", str(whole), "--out", str(args.pgnout)]
        run([*merge, "--format", args.format], stdout=None)
    except (MatchError, OSError, KeyboardInterrupt) as error:
        print(f"error: {str(error) or 'interrupted'}", file=sys.stderr)
        if folder is not None and any(folder.iterdir()):
            print(f"the games so far are in {folder}", file=sys.stderr)
        elif folder is not None:
            folder.rmdir()
        return 1
    shutil.rmtree(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())
