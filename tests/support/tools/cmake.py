"""Configures and builds a preset."""

import os
from pathlib import Path

from support.tools import duckdb, packages
from support.tools.console import ROOT, output_of, run, run_quietly, say

BUILD = ROOT / "build/release"
PYTHON_BUILD = ROOT / "build/python"


def prepare() -> None:
    packages.install(packages.BUILD)
    # With these, the compile cache serves every checkout, whatever its folder.
    os.environ["CCACHE_BASEDIR"] = str(ROOT)
    os.environ["CCACHE_NOHASHDIR"] = "1"


def build(*targets: str, preset: str = "release", modules: str = "all", with_duckdb: bool = False) -> None:
    """Once a build folder has been configured `with_duckdb`, it keeps the target polyhive_duckdb."""
    prepare()
    extension = [duckdb.cmake_definition("-D")] if with_duckdb else []
    say(f"Building {' and '.join(targets)} in build/{preset}")
    run(["cmake", "--preset", preset, f"-DPOLYHIVE_RELEASES={modules}", *extension])
    run(["cmake", "--build", "--preset", preset, "--target", *targets])


def has_whole_build() -> bool:
    """Whether build/release has the program, and is configured with every module."""
    cache = BUILD / "CMakeCache.txt"
    return (BUILD / "bin/polyhive").exists() and "POLYHIVE_RELEASES:STRING=all" in cache.read_text().splitlines()


def generate_python(python: Path) -> None:
    """Writes the Python package's generated modules and its compile commands, with an interpreter that has nanobind.

    They have a folder of their own, so that the release preset never needs PyPI.
    """
    prepare()
    nanobind = output_of([python, "-m", "nanobind", "--cmake_dir"]).strip()
    options = ["-DPOLYHIVE_PYTHON=ON", "-DPOLYHIVE_BUILD_TESTS=OFF", "-DPOLYHIVE_RELEASES=4.2"]
    options += [f"-DPython_EXECUTABLE={python}", f"-Dnanobind_DIR={nanobind}"]
    run_quietly("Configuring the Python package", ["cmake", "--preset", "release", "-B", PYTHON_BUILD, *options])
    run_quietly("Generating its types", ["cmake", "--build", PYTHON_BUILD, "--target", "polyhive_python_types"])
