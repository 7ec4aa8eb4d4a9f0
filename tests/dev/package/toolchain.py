"""Installs the compiler and the libraries that portable packages are built with.

host/package/portable.cmake reads the folder that this makes:

    compiler/    GCC with the headers and libraries of glibc 2.28, CMake and patchelf
    libraries/   the shared libraries that are bundled, built for that glibc or an older one
    runtime/     the oldest C++ runtime that a machine may have, and a static library with what that one lacks
    python3.N/   an interpreter for each build of the Python extension
    licences/    the licence files of the libraries, by package
"""

import json
import platform
import re
import shutil
import tempfile
from pathlib import Path

from support.tools import conda, packages
from support.tools.cache import cached_folder
from support.tools.console import ROOT, Command, DevError, output_of, run_quietly

GLIBC = "2.28"
MACHINE = "x86_64"
TARGET = f"{MACHINE}-conda-linux-gnu"
TOOLCHAIN_FILE = ROOT / "host/package/portable.cmake"

# The stable ABI has what nanobind needs since 3.12, so one build serves all later releases.
PYTHONS = ("3.11", "3.12")

_COMPILER = ("gxx_impl_linux-64=12.4", f"sysroot_linux-64={GLIBC}", "cmake=3.31", "patchelf=0.19")
_RUNTIME = ("libstdcxx-ng=7.5", "libgcc-ng=7.5")
_LIBRARIES = (
    "openssl=3.5",
    "libopenssl-static=3.5",
    "krb5=1.21",
    "cyrus-sasl=2.1",
    "libedit",
    "ncurses=6.4",  # Later builds expect the descriptions of terminals in folders that no Linux system has.
    "elfutils",
    "pugixml=1.15",
    "zlib",
    "bzip2",
    "zstd-static",
)

# The libraries look below this prefix for their own settings and plugins, so only root must be able to write there.
_PREFIX_AT_RUN_TIME = "/opt/polyhive"

# The members of GCC's libstdc++.a that have what was added after GCC 7. None holds state that the shared library has
# too, which is why they can be linked beside it. A use of any other is a linker error.
_NEWER_PARTS = (
    "cow-stdexcept.o",
    "eh_ptr.o",
    "floating_from_chars.o",
    "floating_to_chars.o",
    "fs_dir.o",
    "fs_ops.o",
    "fs_path.o",
    "functexcept.o",
    "futex.o",
    "lt5-sstream-inst.o",  # That of C++20.
    "memory_resource.o",
    "shared_ptr.o",
    "snprintf_lite.o",
    "sstream-inst.o",
    "string-inst.o",
)


def _drop_search_path(compiler: Path) -> None:
    """This GCC would write its own folder into the search path of all that it links."""
    (specs,) = compiler.glob("lib/gcc/*/*/specs")
    text = re.sub(r"%\{!static:-rpath [^}]*\}", "", specs.read_text())
    specs.unlink()  # It may be a hard link into conda's cache.
    specs.write_text(text)


def _join_runtimes(compiler: Path, runtime: Path) -> None:
    """Makes -lstdc++ stand for the old shared library, followed by a static one with what that lacks.

    A wholly static runtime would give a process two, and exceptions cross between DuckDB and its extension.
    """
    tool = f"{compiler}/bin/{TARGET}-"
    newer = runtime / "lib/libstdc++_newer.a"
    shutil.copyfile(output_of([f"{tool}g++", "-print-file-name=libstdc++.a"]).strip(), newer)
    others = [member for member in output_of([f"{tool}ar", "t", newer]).split() if member not in _NEWER_PARTS]
    output_of([f"{tool}ar", "ds", newer, *others])
    # The shared library keeps the first of these to itself. Both end the process.
    output_of([f"{tool}objcopy", "--redefine-sym=_ZN10__cxxabiv111__terminateEPFvvE=_ZSt9terminatev", newer])
    script = runtime / "lib/libstdc++.so"
    script.unlink()
    script.write_text("INPUT(libstdc++.so.6 libstdc++_newer.a)\n")


def _build_prometheus(folder: Path) -> None:
    """Every binary of it that can be had needs a newer C++ runtime."""
    cmake = folder / "compiler/bin/cmake"
    parts = [f"-DENABLE_{part}=OFF" for part in ("PULL", "PUSH", "TESTING")]
    options = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_POSITION_INDEPENDENT_CODE=ON", "-DCMAKE_INSTALL_LIBDIR=lib"]
    options += [f"--toolchain={TOOLCHAIN_FILE}", f"--install-prefix={folder / 'libraries'}", "-GNinja"]
    with tempfile.TemporaryDirectory() as scratch:
        source = packages.fetch_source("prometheus-cpp", "prometheus-cpp-dev", Path(scratch))
        configure: Command = ["env", f"POLYHIVE_TOOLCHAIN={folder}", cmake, "-Bbuild", *parts, *options]
        run_quietly("Configuring prometheus-cpp", configure, source)
        run_quietly("Building it", [cmake, "--build", "build", "--target", "install"], source)


def _keep_licences(prefix: Path, licences: Path) -> None:
    """They are in conda's cache of packages, which may be cleaned at any time."""
    for record in prefix.glob("conda-meta/*.json"):
        package = json.loads(record.read_text())
        source = Path(package["extracted_package_dir"], "info/licenses")
        if source.is_dir():
            shutil.copytree(source, licences / package["name"], dirs_exist_ok=True)


def _install(folder: Path) -> None:
    compiler, libraries, runtime = folder / "compiler", folder / "libraries", folder / "runtime"
    conda.install(f"a compiler for glibc {GLIBC}", _COMPILER, compiler, dependencies=True)
    conda.install("the libraries to bundle", _LIBRARIES, libraries, dependencies=True, seen_as=_PREFIX_AT_RUN_TIME)
    conda.install("an old C++ runtime", _RUNTIME, runtime, dependencies=False)
    for version in PYTHONS:
        conda.install(f"Python {version}", [f"python={version}"], folder / f"python{version}", dependencies=True)
    (libraries / "include/iconv.h").unlink()  # It would hide glibc's, which every other build uses.
    _drop_search_path(compiler)
    _join_runtimes(compiler, runtime)
    _build_prometheus(folder)
    _keep_licences(libraries, folder / "licences")


def toolchain() -> Path:
    if platform.machine() != MACHINE:
        raise DevError(f"portable packages are built on {MACHINE} only, and this is {platform.machine()}")
    return cached_folder("toolchain", (_COMPILER, _RUNTIME, _LIBRARIES, _NEWER_PARTS, PYTHONS), _install)
