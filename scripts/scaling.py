#!/usr/bin/env python3
"""Give each reader a large input and one ten times as large, and compare time and memory.

It fails if either grows more than twentyfold, or if ten times the games take a fifth more memory.
Example: scripts/scaling.py target/release/tabiya
"""

import argparse
import os
import subprocess
import sys
import tempfile
import urllib.request
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path

SHUFFLE = "g1f3 g8f6 f3g1 f6g8 "
LAST_DROP = """[Variant "randomopening"]
[FEN "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR[q] b - - 0 16"]

Q@d8 """
BOOK_LINE = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -\n"
GAME = '[Event "?"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 *\n\n'
SHEET = "\nClub night\nMove;White;Black\n1;Ke1;Ke8;" + "a long note " * 400 + "\n"
REQUEST = '{"game": {"variant": "chess", "moves": ["e4"'
REVIEW = "review input --depth 1 --format pgn"
MATCH = "match --engine cmd=self --engine cmd=self --nodes 1 --maxmoves 1 --openings file=input"
# Work that is quadratic in the input would grow a hundredfold.
ALLOWED_GROWTH = 20
ALLOWED_GROWTH_IF_STREAMED = 1.2


@dataclass(frozen=True)
class Case:
    """An input that grows by repeating a piece, for a command or a route of the server."""

    what: str
    command: str
    repeats: int
    piece: str
    head: str = ""
    tail: str = ""
    is_streamed: bool = False

    def write(self, path: Path, scale: int) -> None:
        """Piece by piece, since a child's peak memory starts from its parent's."""
        with path.open("w") as file:
            file.writelines(
                chain([self.head], repeat(self.piece, self.repeats * scale), [self.tail])
            )


CASES = (
    Case("UCI, one game", "", 5000, SHUFFLE, "position startpos moves ", "\ngo depth 5\n"),
    Case("UCI, commands", "", 10_000, "position startpos moves e2e4\nisready\n"),
    Case("place rank", "", 40_000, "N ", "place new\nplace rank ", "depth 1\n"),
    Case("XBoard, one game", "", 2000, SHUFFLE.replace(" ", "\n"), "xboard\nforce\n"),
    Case("PGN, games", REVIEW, 200, f"{LAST_DROP}{SHUFFLE * 250}*\n\n", is_streamed=True),
    Case("Typed, games", f"{REVIEW} --variant placement", 200, SHEET, is_streamed=True),
    Case("Typed, one game", REVIEW, 4000, SHUFFLE.replace(" ", ";"), LAST_DROP),
    Case("PGN, one game", REVIEW, 4000, SHUFFLE, LAST_DROP),
    Case("PGN, comments", REVIEW, 16_000, "{ok} ", LAST_DROP),
    Case("PGN, variations", REVIEW, 10_000, "(Q@a6) ", LAST_DROP),
    Case("EPD book", f"{MATCH} format=epd", 50_000, BOOK_LINE),
    Case("PGN book", f"{MATCH} format=pgn", 10_000, GAME),
    Case("HTTP, one game", "/position", 99, ', "Nf6", "Nf3", "Ng8", "Ng1"', REQUEST, "]}}"),
    Case("HTTP, games", "/import/chess", 20, GAME),
)


def cost(process: "subprocess.Popen[bytes]") -> tuple[float, float]:
    """Wait for a process, and give its processor time and the most megabytes that it held."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return usage.ru_utime + usage.ru_stime, megabytes


def run_command(tabiya: Path, command: str, path: Path) -> tuple[float, float]:
    """Seconds and megabytes, in the file's folder and with the file on stdin."""
    log = path.with_name("output")
    with path.open() as source, log.open("w") as sink:
        process = subprocess.Popen(
            [str(tabiya), *command.split()], stdin=source, stdout=sink, stderr=sink, cwd=path.parent
        )
        seconds, megabytes = cost(process)
    with log.open() as lines:
        refusal = next((line for line in lines if "error" in line.lower()), "")
    if process.returncode != 0 or refusal:
        sys.exit(f"error: 'tabiya {command}' failed: {refusal}")
    return seconds, megabytes


def run_request(tabiya: Path, route: str, path: Path) -> tuple[float, float]:
    """Seconds and megabytes for one request to a new server."""
    server = subprocess.Popen([tabiya, "serve", "--port", "0"], stdout=subprocess.PIPE)
    try:
        address = next(iter(server.stdout or ())).decode().strip()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(f"{address}/api/v1{route}", path.read_bytes()).read()
    finally:
        server.terminate()
    return cost(server)


def measure(tabiya: Path, case: Case, scale: int) -> tuple[float, float]:
    """Run a case, and print its size, time and memory."""
    run = run_request if case.command.startswith("/") else run_command
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        case.write(path, scale)
        seconds, megabytes = run(tabiya, case.command, path)
        kilobytes = path.stat().st_size / 1000
    print(f"{case.what:16} {kilobytes:6.0f} kB {seconds:6.3f} s {megabytes:4.0f} MB")
    return seconds, megabytes


def main() -> None:
    """Run each case at both sizes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tabiya", type=Path, help="a release build")
    tabiya = parser.parse_args().tabiya.resolve()
    failed: list[str] = []
    for case in CASES:
        small, large = (measure(tabiya, case, scale) for scale in (1, 10))
        time, memory = (after / before for before, after in zip(small, large, strict=True))
        allowed_memory = ALLOWED_GROWTH_IF_STREAMED if case.is_streamed else ALLOWED_GROWTH
        if time > ALLOWED_GROWTH or memory > allowed_memory:
            failed.append(case.what)
    sys.exit(f"error: these grow too fast: {'; '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
