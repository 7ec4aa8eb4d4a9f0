"""Collects the licences of the code that a package holds besides Polyhive's own."""

import json
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from support.tools import duckdb, packages
from support.tools.console import DevError, output_of

# These are compiled or linked into every build, from Debian's packages.
_ALWAYS = {
    "boost": "libboost1.81-dev",
    "cli11": "libcli11-dev",
    "fmt": "libfmt-dev",
    "nlohmann-json": "nlohmann-json3-dev",
    "pegtl": "tao-pegtl-dev",
    "sqlite": "libsqlite3-dev",
    "thrift": "libthrift-dev",
    "tomlplusplus": "libtomlplusplus-dev",
}

# These are linked statically into the portable build, from conda-forge's packages.
_STATIC = ("bzip2", "libopenssl-static", "zlib", "zstd-static")

_PREFACE = """\
Polyhive is under the Apache License 2.0. This package also holds code of the projects below, each under the licence in
the folder of its name. Their sources are published with the packages that the last column names.

The shared libraries in lib/polyhive-bundled are changed in their names and in the names of their symbols, and in
nothing else. To use other builds of them, compile Polyhive against those.

"""


class Licences:
    """Fills a folder, with one subfolder for each project and a README.txt that lists them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._rows: dict[str, str] = {}
        for name, package in _ALWAYS.items():
            self.add_debian(name, package)

    def add_debian(self, name: str, package: str) -> None:
        notice = Path("/usr/share/doc", package, "copyright")
        cited = set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text()))
        version = output_of(["dpkg-query", "--show", "--showformat=${Version}", package])
        self._add(name, f"Debian's {package} {version}", [notice, *filter(Path.exists, map(Path, cited))])

    def add_portable(self, toolchain: Path, bundled: Iterable[Path]) -> None:
        """`bundled` are the files of the toolchain that the package holds."""
        libraries = toolchain / "libraries"
        files = {str(file.relative_to(libraries)) for file in bundled}
        records = [json.loads(record.read_text()) for record in libraries.glob("conda-meta/*.json")]
        for record in records:
            name = record["name"]
            if name in _STATIC or files.intersection(record["files"]):
                texts = (toolchain / "licences" / name).rglob("*")
                self._add(name, f"conda-forge's {name} {record['version']}", filter(Path.is_file, texts))
        runtime = [*toolchain.glob("compiler/share/licenses/libstdc++/*"), Path("/usr/share/common-licenses/GPL-3")]
        self._add("libstdc++", "conda-forge's libstdcxx-devel_linux-64", runtime)
        self.add_debian("prometheus-cpp", "prometheus-cpp-dev")

    def add_duckdb(self) -> None:
        self._add("duckdb", f"PyPI's duckdb {duckdb.VERSION}", [duckdb.source() / "external/duckdb/LICENSE"])

    def add_nanobind(self) -> None:
        environment = packages.python_environment(packages.PYPI_PACKAGING).parent
        (record,) = environment.glob("lib/*/site-packages/nanobind-*.dist-info")
        # The header of its hash map begins with that project's licence.
        texts = [*record.rglob("LICENSE*"), record.with_name("nanobind") / "ext/robin_map/include/tsl/robin_map.h"]
        self._add("nanobind", f"PyPI's {record.stem.replace('-', ' ')}", texts)

    def _add(self, name: str, origin: str, texts: Iterable[Path]) -> None:
        (self._folder / name).mkdir(parents=True, exist_ok=True)
        if not [shutil.copyfile(text, self._folder / name / text.name) for text in texts]:
            raise DevError(f"{origin} has no licence file to ship")
        self._rows[name] = origin
        table = "".join(f"{project:28}{package}\n" for project, package in sorted(self._rows.items()))
        (self._folder / "README.txt").write_text(_PREFACE + table)
