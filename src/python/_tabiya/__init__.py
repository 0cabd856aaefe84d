"""The `tabiya` command. It stands apart from the package `tabiya` so that an engine starts
without importing python-chess."""

import os
import signal
import sys

from _tabiya import native


def main(command: str | None = None) -> int:
    """Runs the command line. `command` is the program that `cmd=self` should start."""
    os.environ["TABIYA_COMMAND"] = os.path.abspath(command or sys.argv[0])
    # Python's handler would only take note of Ctrl-C until the command returned.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return native.main(["tabiya", *sys.argv[1:]])
