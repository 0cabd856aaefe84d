"""`python -m tabiya` is the `tabiya` command."""

import sys

from _tabiya import main
from tabiya import engine_path

sys.exit(main(engine_path()))
