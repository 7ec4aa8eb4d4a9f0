"""Finds or fetches a JDK, and compiles the project's small Java programs."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from support.tools import conda
from support.tools.cache import cached_folder
from support.tools.console import run_quietly

# Start-up time matters more than peak speed: these JVMs share a few cores with the compiler.
CHEAP_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")


def _system_homes() -> Iterator[Path]:
    if home := os.environ.get("JAVA_HOME"):
        yield Path(home)
    if compiler := shutil.which("javac"):
        home_on_path = Path(compiler).resolve().parents[1]
        yield home_on_path
        yield from sorted(home_on_path.parent.iterdir())


def _major_version(home: Path) -> int | None:
    """Returns None unless `home` is a JDK."""
    if not (os.access(home / "bin/javac", os.X_OK) and os.access(home / "release", os.R_OK)):
        return None
    found = re.search(r'^JAVA_VERSION="(?:1\.)?(\d+)', (home / "release").read_text(), re.MULTILINE)
    return int(found[1]) if found else None


def _fetch(major: int, folder: Path) -> None:
    # The package's dependencies serve graphics, sound and printing only.
    conda.install(f"Java {major}", [f"openjdk={major}"], folder / "prefix", dependencies=False)


def jdk(majors: range) -> Path:
    """Returns the `bin` folder of a JDK of one of these major versions."""
    for home in _system_homes():
        if _major_version(home) in majors:
            return home / "bin"
    major = majors[0]
    folder = cached_folder(f"java/jdk-{major}", major, lambda folder: _fetch(major, folder))
    return (folder / "prefix/bin/javac").resolve().parent


def compiled(jdk_bin: Path, source: Path, class_path: Sequence[Path] = ()) -> Path:
    """Returns a class path entry for a source file that needs only the JDK and `class_path`."""

    def fill(folder: Path) -> None:
        options = ["-encoding", "UTF-8", "-proc:none", "-cp", os.pathsep.join(map(str, (folder, *class_path)))]
        run_quietly(f"Compiling {source.name}", [jdk_bin / "javac", *options, "-d", folder, source])

    return cached_folder(f"java/{source.stem}", (jdk_bin, source.read_bytes(), *class_path), fill)
