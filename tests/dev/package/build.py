"""Compiles the preset `portable`, and installs its parts."""

import os
import shutil
from pathlib import Path

from dev.package.toolchain import PYTHONS
from support.tools import cmake, duckdb, packages
from support.tools.console import ROOT, output_of, run, say

_FOLDER = ROOT / "build/portable"


class PortableBuild:
    """One build of everything, with a Python extension for each of PYTHONS."""

    def __init__(self, toolchain: Path) -> None:
        self._toolchain = toolchain
        self._cmake = toolchain / "compiler/bin/cmake"

    def compile(self, python_tree: Path) -> None:
        """Also installs the files of the wheel in `python_tree`, since each extension takes the place of the last."""
        cmake.prepare()
        os.environ["POLYHIVE_TOOLCHAIN"] = str(self._toolchain)
        cache = _FOLDER / "CMakeCache.txt"
        if cache.exists() and str(self._toolchain) not in cache.read_text():
            shutil.rmtree(_FOLDER)
        tools = packages.python_environment(packages.PYPI_PACKAGING)
        nanobind = output_of([tools / "python", "-m", "nanobind", "--cmake_dir"]).strip()
        for version in PYTHONS:
            say(f"Building for Python {version} in build/portable")
            python = self._toolchain / f"python{version}/bin/python"
            forget_last_python = ["-UPython_*", "-U_Python_*", "-UNB_*"]
            options = [f"-DPython_EXECUTABLE={python}", f"-Dnanobind_DIR={nanobind}", duckdb.cmake_definition("-D")]
            run([self._cmake, "--preset", "portable", "-Wno-dev", *forget_last_python, *options])
            run([self._cmake, "--build", _FOLDER, "--target", "polyhive_product", "polyhive_wheel"])
            self.install(python_tree, "python")

    def install(self, prefix: Path, component: str | None = None) -> None:
        """With no component, it installs what `cmake --install` does for a user."""
        choice = ["--component", component] if component else []
        output_of([self._cmake, "--install", _FOLDER, "--prefix", prefix, *choice])
