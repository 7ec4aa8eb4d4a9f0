"""Fetches DuckDB's headers and its shell. DuckDB itself is never compiled."""

import os
from pathlib import Path

from support.tools import conda, packages
from support.tools.cache import cached_folder
from support.tools.console import run_quietly

VERSION = os.environ.get("POLYHIVE_DUCKDB_VERSION") or packages.DUCKDB_VERSION
_NEEDED = ("*.h", "*.hpp", "*.tcc", "*/duckdb_version.txt", "*/LICENSE")


def _fetch_source(folder: Path) -> None:
    python = packages.python_environment(packages.PYPI_WHEEL_BUILD) / "python"
    options = ["--no-deps", "--no-binary=duckdb", f"--dest={folder}", f"duckdb=={VERSION}"]
    run_quietly(f"Fetching the source of DuckDB {VERSION}", [python, "-m", "pip", "download", *options])
    (archive,) = folder.glob("*.tar.gz")
    run_quietly(
        "Unpacking its headers", ["tar", "xf", archive, "--strip-components=1", "--wildcards", *_NEEDED], folder
    )
    archive.unlink()


def source() -> Path:
    return cached_folder("duckdb/source", (VERSION, _NEEDED), _fetch_source)


def cmake_definition(prefix: str) -> str:
    """Installs what the extension is built with, and returns the setting that turns it on."""
    packages.install(packages.DUCKDB)
    return f"{prefix}POLYHIVE_DUCKDB={source()}"


def shell() -> Path:
    """That of conda-forge has DuckDB as a shared library, as an extension needs it. That of PyPI has not."""

    def fill(folder: Path) -> None:
        conda.install(f"DuckDB {VERSION}", [f"duckdb-cli={VERSION}"], folder / "prefix", dependencies=True)

    return cached_folder("duckdb/shell", VERSION, fill) / "prefix/bin/duckdb"


def shell_with(build: Path) -> list[str]:
    """The command that runs the shell with the extension of a build folder loaded."""
    extension = str(build / "lib/polyhive.duckdb_extension").replace("'", "''")
    return [str(shell()), "-unsigned", "-cmd", f"LOAD '{extension}'"]
