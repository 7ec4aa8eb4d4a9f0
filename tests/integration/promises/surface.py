"""What the manual and the installed headers promise to programs, as lines that each hold one fact."""

import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from support.tools.console import ROOT, output_of
from support.tools.sanitizers import sanitizer_options

_HEADERS = (ROOT / "abi/include/polyhive", ROOT / "host/include/polyhive")


def _code(header: Path) -> str:
    return re.sub(r"/\*.*?\*/|//[^\n]*", "", header.read_text(), flags=re.DOTALL).replace("\\\n", "")


def _c_abi(_: Path) -> Iterator[str]:
    """Each constant and declaration, and each member of a struct with its position."""
    for header in (header for folder in _HEADERS for header in folder.glob("*.h")):
        code = _code(header)
        yield from (" ".join(line.split()) for line in re.findall(r"^#define \S+ +\S.*", code, re.MULTILINE))
        code = " ".join(re.sub(r'^#.*|extern "C" \{|^\}$', "", code, flags=re.MULTILINE).split())
        struct = re.compile(r"(?:typedef )?struct (\w+) \{(.*?);? \} ?\w*;")
        for name, members in struct.findall(code):
            yield from (f"{name} {place:02} {member.strip()}" for place, member in enumerate(members.split(";")))
        yield from filter(None, map(str.strip, struct.sub("", code).split(";")))


def _symbols(build: Path) -> Iterator[str]:
    """The exported functions, without those that are private or take a type of the namespace `detail`."""
    code = "".join(_code(header) for folder in _HEADERS for header in folder.rglob("*.hpp"))
    hidden = ["detail::"]
    for owner, members in re.findall(r"^class POLYHIVE_API (\w+)[^;\n]*\{$(.*?)^\};", code, re.MULTILINE | re.DOTALL):
        private = re.findall(r" ([a-z_]+)\(", members.partition("\n private:")[2])
        hidden += [rf"::{owner}::{name}\b" for name in private]
    listing = output_of(
        ["nm", "--dynamic", "--defined-only", "--demangle", "--just-symbols", build / "lib/libpolyhive.so"]
    )
    listing = re.sub(r"\[abi:v\w+\]", "", listing)  # The tag of a release's layout is no part of a program's source.
    for kind in ("string_view", "string"):
        listing = re.sub(
            rf"std::(__cxx11::)?basic_{kind}<char, std::char_traits<char>(, std::allocator<char>)? >", kind, listing
        )
    yield from (symbol for symbol in listing.splitlines() if not re.search("|".join(hidden), symbol))


def _fields(_: Path) -> Iterator[str]:
    """The keys and the names of values in JSON. Programs fill structs in by position, so that counts too."""
    for header in (header for folder in _HEADERS for header in folder.rglob("*.hpp")):
        code = re.sub(r"^#define POLYHIVE_(FIELDS|ENUM).*", "", _code(header), flags=re.MULTILINE)
        owner = ""
        for outer, kind, listed in re.findall(
            r"^struct (\w+)|POLYHIVE_(FIELDS|ENUM)\((.*?)\)", code, re.MULTILINE | re.DOTALL
        ):
            owner = outer or owner
            if kind:
                name, *members = re.findall(r"\w+", listed)
                name = f"{owner}::{name}" if name == "Response" else name
                yield from (f"{name} {place:02} {member}" for place, member in enumerate(members))
        yield from (f"operation {name}" for name in re.findall(r"\bX\(\w+, (\w+),", code))


def _flags(build: Path) -> Iterator[str]:
    program = build / "bin/polyhive"
    commands = re.findall(r"^  ([a-z][a-z-]*)  ", output_of([program, "--help"]), re.MULTILINE)
    for command in ([], *([name] for name in commands)):
        text = output_of([program, *command, "--help"])
        yield re.findall(r"Usage: (.*)", text)[0]
        for names, value in re.findall(r"^  (-\S+)( [A-Z])?", text, re.MULTILINE):
            yield from (
                " ".join(["polyhive", *command, name + (" VALUE" if value else "")]) for name in names.split(",")
            )


def _paths(value: object, path: str) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _paths(item, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith("parameters"):
        for key, member in value.items():
            yield from _paths(member, f"{path}.{key}")
    else:
        yield path


def _json_keys(build: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:

        def run(*words: str) -> str:
            command = [str(build / "bin/polyhive"), "-m", "local:a.db", "--format", "json", *words]
            return subprocess.run(
                command,
                cwd=folder,
                env={"HOME": folder} | sanitizer_options(),
                capture_output=True,
                text=True,
                check=False,
            ).stdout

        run("sql", "-e", "CREATE TABLE t (a INT) PARTITIONED BY (k STRING); ALTER TABLE t ADD PARTITION (k = 'x')")
        Path(folder, "b.db").touch()
        Path(folder, "a.db.warehouse/t/k=y").mkdir()
        for words in (
            "modules",
            "probe",
            "doctor",
            "databases",
            "tables default",
            "describe default.t",
            "partitions default.t",
            "partitions default.t --explain",
            "call --list",
            "repair default.t",
            "matrix local:a.db --details",
            "diff local:a.db local:b.db",
            "copy local:a.db local:b.db",
            "check-upgrade local:a.db local:b.db --client pyiceberg",
        ):
            yield from _paths(json.loads(run(*words.split())), f"{words}: ")


def _settings(_: Path) -> Iterator[str]:
    for source in ("host/settings/key_table.cpp", "host/server/key_table.cpp"):
        yield from re.findall(r'^ +\{"([a-z0-9_.]+)",', (ROOT / source).read_text(), re.MULTILINE)


SURFACES: Mapping[str, Callable[[Path], Iterator[str]]] = {
    "c_abi": _c_abi,
    "fields": _fields,
    "flags": _flags,
    "json_keys": _json_keys,
    "settings": _settings,
    "symbols": _symbols,
}
