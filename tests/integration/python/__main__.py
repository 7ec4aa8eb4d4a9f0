"""Installs the Python package outside the checkout, and tests it there. Further arguments go to pytest.

`how` is `wheel`, for a wheel of the working tree, or `git`, for the last commit with build tools fresh from PyPI.
"""

import argparse
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from integration.python.installation import install
from support.servers.wrapper import run_program
from support.tools.console import ROOT, exit_with


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m integration.python", description=__doc__)
    parser.add_argument("how", choices=("wheel", "git"))
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="polyhive-python-") as folder:
        scratch = Path(folder)
        python = install(options.how, scratch)
        shutil.copytree(ROOT / "tests/integration/python", scratch / "integration/python")
        shutil.copy(ROOT / "tests/integration/__init__.py", scratch / "integration")
        shutil.copytree(ROOT / "docs/examples", scratch / "examples")
        for page in (ROOT / "README.md", ROOT / "docs/reference/python.md", *ROOT.glob("docs/guides/tables-from-*.md")):
            shutil.copy(page, scratch)
        with chdir(scratch):
            command = [str(python), "-m", "pytest", f"--basetemp={scratch / 'tmp'}", "integration", *options.arguments]
            return run_program(command, {"XDG_CONFIG_HOME": folder, "XDG_STATE_HOME": folder})


if __name__ == "__main__":
    exit_with(main)
