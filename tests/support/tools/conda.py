"""Installs programs from conda-forge."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from support.tools import packages
from support.tools.console import Command, run_quietly


def install(what: str, specs: Sequence[str], prefix: Path, *, dependencies: bool, seen_as: str | None = None) -> None:
    """`seen_as` is the prefix to write into the files, if they are to be shipped and `prefix` must not show."""
    options = [*([] if dependencies else ["--no-deps"]), *(["--relocate-prefix", seen_as] if seen_as else [])]
    command: Command
    if micromamba := shutil.which("micromamba"):
        channel = ["--override-channels", "--channel", "conda-forge"]
        command = [micromamba, "create", "--yes", *options, *channel, "--prefix", prefix, *specs]
    else:
        python = packages.python_environment(packages.PYPI_CONDA_CLIENT) / "python"
        command = [python, "-I", Path(__file__).with_name("conda_install.py"), *options, prefix, *specs]
    run_quietly(f"Installing {what} from conda-forge into {prefix}", command)
