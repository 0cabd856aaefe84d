"""Just enough of a UCI client for the measuring scripts."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

HASH_MB = 64


@dataclass
class Engine:
    """A running UCI program."""

    process: "subprocess.Popen[str]"

    def send(self, line: str) -> None:
        """Write one command."""
        print(line, file=self.process.stdin, flush=True)

    def ask(self, line: str, last: str) -> list[str]:
        """Write a command, and read up to the line that starts with `last`."""
        self.send(line)
        lines = []
        for reply in self.process.stdout or ():
            lines.append(reply.strip())
            if reply.startswith(last):
                return lines
        sys.exit(f"error: {self.process.args!r} ended after {line!r}")


@contextmanager
def started(program: str, **options: object) -> Iterator[Engine]:
    """Run a program with these options."""
    pipe = subprocess.PIPE
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, text=True) as process:
        engine = Engine(process)
        engine.ask("uci", "uciok")
        for name, value in {"Hash": HASH_MB, **options}.items():
            engine.send(f"setoption name {name} value {value}")
        try:
            yield engine
        finally:
            engine.send("quit")
