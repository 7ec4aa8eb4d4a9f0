"""The `polyhive` command of the wheel. It is outside the package, which would take longer to import than a command."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    """Replaces the interpreter with the real program."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(Path(__file__).with_name("polyhive") / "bin/polyhive", ["polyhive", *sys.argv[1:]])
