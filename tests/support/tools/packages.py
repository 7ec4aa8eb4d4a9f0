"""Everything that ./dev installs from Debian and PyPI."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from support.tools.cache import cache_root, cached_folder, locked
from support.tools.console import DevError, output_of, run_quietly, say

BUILD = (
    "g++",
    "cmake",
    "ninja-build",
    "ccache",
    "dpkg-dev",
    "file",
    "pkg-config",
    "python3",
    "python3-dev",
    "thrift-compiler",
    "libthrift-dev",
    "libboost1.81-dev",
    "libfmt-dev",
    "catch2",
    "libedit-dev",
    "libelf-dev",
    "nlohmann-json3-dev",
    "libcli11-dev",
    "tao-pegtl-dev",
    "libsqlite3-dev",
    "libssl-dev",
    "libkrb5-dev",
    "libsasl2-dev",
    "libsasl2-modules",
    "libpugixml-dev",
    "libtomlplusplus-dev",
    "prometheus-cpp-dev",
)
DUCKDB = ("zlib1g-dev", "libbz2-dev", "libzstd-dev")
LINT = ("git", "clang-format-19", "clang-tidy-22", "shellcheck")
MAVEN = ("maven", "openjdk-17-jdk-headless")
VENV = ("python3-venv",)
CERTIFICATES = ("openssl",)
HDFS = ("curl",)
BROWSER = ("chromium",)
SANDBOX = ("bubblewrap",)
POSTGRESQL = ("postgresql-15",)
MARIADB = ("mariadb-server-core", "mariadb-client-core")

# The newest that both PyPI's package and conda-forge's shell can be had in. The extension fits one version.
DUCKDB_VERSION = "1.5.1"

_MYPY = "mypy==2.4.1"
_NANOBIND = "nanobind==3.1.0"
_PEXPECT = "pexpect==4.9.0"
_PYARROW = "pyarrow==27.0.0"
_PYTEST = "pytest==9.2.0"
PYPI_LINT = ("ruff==0.17.5", _MYPY, _NANOBIND, _PYTEST)
PYPI_WHEEL_BUILD = ("scikit-build-core==1.2.1", _NANOBIND)
PYPI_PACKAGING = (*PYPI_WHEEL_BUILD, "wheel==0.45.1")
PYPI_PACKAGES_TEST = (_PYTEST, _PEXPECT, "auditwheel==6.4.2")
PYPI_WHEEL_TEST = (_MYPY, _PYTEST, f"duckdb=={DUCKDB_VERSION}", "pytz==2025.2", "polars==2.2.0", _PYARROW)
PYPI_CLIENTS_TEST = (
    _PYTEST,
    _PYARROW,
    _PEXPECT,
    "pyiceberg[hive]==0.12.0",
    "pyhive==0.7.0",
    "pure-sasl==0.6.2",  # These two are an extra of PyHive's, whose name Debian's pip does not match.
    "thrift-sasl==0.4.3",
    "thrift==0.25.0",
)
PYPI_GLUE_TEST = (
    _PYTEST,
    "moto[glue]==5.2.7",
    "boto3==1.45.8",
    "botocore==1.45.8",
    "flask==3.1.3",
    "flask-cors==6.0.5",
)
PYPI_CONDA_CLIENT = ("py-rattler==0.28.0",)


def _missing(packages: Sequence[str]) -> list[str]:
    listing = subprocess.run(
        ["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n", *packages],
        capture_output=True,
        text=True,
        check=False,
    ).stdout.splitlines()
    return [name for name in packages if f"{name} installed" not in listing]


def install(packages: Sequence[str]) -> None:
    """Installs those of the Debian packages that are missing."""
    if not shutil.which("dpkg-query"):
        say(f"Not a Debian system; assuming the equivalents of: {' '.join(packages)}")
        return
    with locked(cache_root() / "apt"):
        missing = _missing(packages)
        if not missing:
            return
        names = " ".join(missing)
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=300"]
        if os.geteuid() != 0:
            if not shutil.which("sudo"):
                raise DevError(f"packages are missing; as root, run: apt-get install {names}")
            apt.insert(0, "sudo")
        say(f"Installing Debian packages: {names}")
        for action in (["update"], ["install", "--yes", "--no-install-recommends", *missing]):
            if subprocess.run([*apt, *action], stdout=sys.stderr, check=False).returncode != 0:
                raise DevError(f"apt-get {action[0]} failed; these are still missing: {names}")


def fetch_source(name: str, binary: str, folder: Path) -> Path:
    """Unpacks Debian's source package `name` below `folder`, from the archive that has the package `binary`.

    apt keeps its lists in that folder, so this needs neither root nor a line for sources in the system's settings.
    """
    offers = output_of(["apt-cache", "madison", binary]).splitlines()
    if not offers:
        raise DevError(f"apt knows no archive with {binary}; run apt-get update")
    archive, place, *_ = offers[0].split("|")[2].split()
    (folder / "sources.list").write_text(f"deb-src {archive} {place.replace('/', ' ')}\n")
    (folder / "lists/partial").mkdir(parents=True)
    private = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "none", "State::Lists": "lists", "Cache": "."}
    apt = ["apt-get", *(f"-oDir::{key}={folder / path}" for key, path in private.items())]
    run_quietly("Reading Debian's list of sources", [*apt, "update"], folder)
    run_quietly(f"Fetching the source of {name}", [*apt, "source", name], folder)
    return next(folder.glob(f"{name}-*/"))


def python_environment(requirements: Sequence[str]) -> Path:
    """Returns the `bin` folder of a cached virtual environment with these PyPI packages."""

    def fill(folder: Path) -> None:
        install(VENV)
        run_quietly("Creating a Python environment", [sys.executable, "-m", "venv", folder])
        run_quietly(
            f"Installing from PyPI: {' '.join(requirements)}",
            [folder / "bin/python", "-m", "pip", "install", *requirements],
        )

    return cached_folder("python/venv", (sys.executable, sys.version, requirements), fill) / "bin"
