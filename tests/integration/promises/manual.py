"""Runs the manual's examples, and follows its links: `python3 -m integration.promises.manual BUILD`.

A block's language says how it is checked. One that cannot be, or a line of it, must be listed in _NOT_RUN.
"""

import json
import re
import sys
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from integration.promises.stage import Stage
from support.tools.console import ROOT, DevError, exit_with, output_of, say

_PAGES = (ROOT / "README.md", ROOT / "thrift-idl/README.md", *sorted(ROOT.glob("docs/*/*.md")))
_MOST_WORDS = 6000

_FROM_TARBALL = "It needs the tarball; the test `packages` follows the guide"

# By page, and by how a command or another block begins. An empty beginning stands for all of the page's.
_NOT_RUN = {
    ("README.md", "./dev "): "It builds everything, and is what runs this test",
    ("README.md", "ATTACH "): "It needs DuckDB; the test `duckdb` runs it",
    ("README.md", "import polyhive"): "It needs the package; the test `python_wheel` runs it",
    ("architecture.md", ""): "They are diagrams",
    ("aws.md", "[profile "): "It is AWS's file; the test `glue` logs in with the like",
    ("contributing.md", ""): "They start the servers of other tests, which run them in this way",
    ("daemon.md", "systemctl "): "It needs root and a live systemd",
    ("duckdb.md", ""): "They need DuckDB; the test `duckdb` makes these builds, and runs the SQL",
    ("embed-in-an-engine.md", "mkdir "): _FROM_TARBALL,
    ("embed-in-an-engine.md", "cmake "): _FROM_TARBALL,
    ("embed-in-an-engine.md", "echo "): _FROM_TARBALL,
    ("embed-in-an-engine.md", "polyhive/bin/"): _FROM_TARBALL,
    ("embed-in-an-engine.md", "examples/"): _FROM_TARBALL,
    ("embedding.md", "cmake "): "The test `static` makes this build, which takes minutes",
    ("extending.md", ""): "They are excerpts of the source",
    ("glue.md", "polyhive databases -m glue:"): "It needs AWS",
    ("hiveserver2.md", "beeline "): "It needs Java; the test `clients_sql` runs Beeline",
    ("installing.md", ""): "They need the packages or a build; `packages` and `python_git` install in these ways",
    ("load-a-vendor-build.md", ""): _FROM_TARBALL,
    ("old-clients-on-hive-4.md", "[Service]"): "It needs root and a live systemd",
    ("old-clients-on-hive-4.md", "polyhive serve --config"): "Its callers need a KDC; a daemon does load the file",
    ("old-clients-on-hive-4.md", "spark-sql "): "It needs Spark; the test `clients_spark_4` runs it through the daemon",
    ("old-clients-on-hive-4.md", "systemctl "): "It needs root and a live systemd",
    ("packaging.md", ""): "It runs another test",
    ("performance.md", "echo list "): "It needs perf and the replay server of ./dev bench",
    ("performance.md", "perf report"): "It reads what that run records",
    ("python.md", ""): "They need the package; `python_wheel` and `python_git` install it and run the Python",
    ("tables-from-duckdb.md", ""): "They need the package; `python_wheel` follows the guide",
    ("tables-from-python.md", ""): "They need the package; `python_wheel` follows the guide",
    ("vendor-modules.md", "(cd tests "): "It needs Java and Maven; the test `patched_hive` runs it",
    ("vendor-modules.md", "FINGERPRINT "): "It is one argument of a call; the test `vendor` builds a module with one",
}

# What the examples in C++ take as given.
_GIVEN = """
#include <iostream>
#include <polyhive/client.hpp>
#include <polyhive/storage.hpp>
extern polyhive::Client client, service;
extern polyhive::ClientOptions options;
extern std::string uri;
void report(const polyhive::Error&);
void plan(std::optional<std::string_view>, const polyhive::StorageDescriptor*);
std::string keytab_of(std::string_view user);
polyhive::Result<std::unique_ptr<polyhive::Storage>> open_ceph(
    std::string_view, const polyhive::Identity&, const polyhive::Parameters&, std::chrono::milliseconds);
"""
_COMPILERS = {
    "c": ("cc -std=c99", "#include <polyhive/polyhive.h>\n#include <stdio.h>\nextern polyhive_client* client;\n"),
    "cpp": ("c++ -std=c++20 -fno-exceptions", _GIVEN),
}


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str


def _blocks(page: Path) -> Iterator[Block]:
    """An indented block has no language."""
    text = page.read_text()
    for found in re.finditer(r"(?m)^ *```(.*)\n((?:.*\n)*?) *```$|(?<=\n\n)((?:    .*\n|\n(?=    ))+)", text):
        yield Block(page, text.count("\n", 0, found.start()) + 2, found[1] or "", found[2] or found[3])


def _without_listed(block: Block, used: set[tuple[str, str]]) -> Block:
    def listed(text: str) -> bool:
        entries = {entry for entry in _NOT_RUN if entry[0] == block.page.name and text.startswith(entry[1])}
        used.update(entries)
        return bool(entries)

    parts = re.split(r"(?<=[^\\]\n)(?! )", block.text) if block.language == "sh" else [block.text]
    return replace(block, text="".join(part for part in parts if not listed(part)))


def _is_excerpt(block: Block) -> bool:
    """Other tests build what is in docs/examples."""
    files = (file for file in (ROOT / "docs/examples").rglob("*") if file.is_file())
    return block.language in ("cmake", "cpp") and any(block.text in file.read_text() for file in files)


def _load_settings(stage: Stage, block: Block) -> None:
    """The daemon reads all of a file and calls no metastore. The page's commands then use that file."""
    stage.environment["POLYHIVE_CONFIG"] = str(stage.write("etc/polyhive/config.toml", block.text))
    settings = tomllib.loads(block.text)
    if "default" in settings:
        stage.environment.pop("POLYHIVE_METASTORE", None)
    for option in ("", *(f"-m {name}" for name in settings.get("metastores", ()) if name != settings.get("default"))):
        with stage.daemon(f"polyhive serve {option}"):
            pass


def _run_commands(stage: Stage, block: Block) -> None:
    if not block.text.startswith("polyhive serve"):
        ends_in_a_check = block.text.splitlines()[-1].startswith("polyhive check-upgrade")
        stage.run(block.text, statuses=(0, 3) if ends_in_a_check else (0,))
        return
    for command in block.text.splitlines():
        with stage.daemon(command) as addresses:
            read = "databases" if "thrift://new" in command else "describe sales.orders"
            stage.run(f"polyhive {read}", POLYHIVE_METASTORE=json.loads(addresses)["metastore"])


def _run_session(stage: Stage, block: Block) -> None:
    """A command and its output, whose first line must be the real one. The rest depends on the metastore."""
    command, shown, *_ = block.text.removeprefix("$ ").splitlines()
    output = stage.run(command, statuses=(1,) if shown.startswith("error:") else (0, 3))
    if output.partition("\n")[0].split() != stage.localize(shown).split():
        raise DevError(f"this prints something else:\n{command}\n{output}")


def _find_keys(stage: Stage, block: Block) -> None:
    audit_log = stage.folder / "var/log/polyhive/audit.log"
    lines = stage.printed + (audit_log.read_text().splitlines() if audit_log.exists() else [])
    if list(json.loads(block.text)) not in (list(json.loads(line)) for line in lines):
        raise DevError(f"the page's daemons wrote no line with these keys:\n{block.text}")


_STAGED = {"toml": _load_settings, "sh": _run_commands, "console": _run_session, "json": _find_keys}


def _run_page(blocks: list[Block], build: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(build, Path(folder))
        needs_table = any(
            re.search("sales|polyhive serve", each.text) and "=local:" not in each.text for each in blocks
        )
        with stage.sales() if needs_table else nullcontext():
            # A guide is followed in order. Elsewhere, the commands use the page's settings wherever those stand.
            in_order = blocks[0].page.parent.name == "guides"
            for block in sorted(blocks, key=lambda block: in_order or block.language != "toml"):
                _STAGED[block.language](stage, block)


def _compile(blocks: list[Block], language: str) -> None:
    """The blocks of one page are the body of one function."""
    compiler, source = _COMPILERS[language]
    include = re.compile(r"(?m)^#include.*")
    source += "".join(f"{line}\n" for block in blocks for line in include.findall(block.text))
    for number, page in enumerate(_PAGES):
        texts = (f'#line {each.line} "{page}"\n{include.sub("", each.text)}' for each in blocks if each.page == page)
        source += f"void page_{number}(void) {{\n{''.join(texts)}}}\n"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"manual.{language}")
        file.write_text(source)
        output_of([*compiler.split(), "-fsyntax-only", "-Werror", "-Ihost/include", "-Iabi/include", file])


def _apply_overlay(block: Block) -> None:
    with tempfile.TemporaryDirectory() as folder:
        overlay = Path(folder, "overlay.thrift")
        overlay.write_text(block.text)
        options = ["--release=2.3", "--thrift=thrift", f"--output={folder}"]
        output_of([sys.executable, "-B", "thrift-idl/generate.py", *options, "thrift-idl/metastore.thrift", overlay])


def _failing_examples(build: Path) -> Iterator[str]:
    used: set[tuple[str, str]] = set()
    blocks = [_without_listed(block, used) for page in _PAGES for block in _blocks(page)]
    blocks = [block for block in blocks if block.text and not _is_excerpt(block)]
    yield from (f"{page}: nothing begins with '{start}', which is listed" for page, start in _NOT_RUN.keys() - used)

    checks: list[tuple[str, Callable[[], None]]] = []
    for block in blocks:
        if block.language == "thrift":
            checks.append((block.page.name, partial(_apply_overlay, block)))
        elif block.language not in (*_STAGED, *_COMPILERS):
            yield f"{block.page.name}:{block.line}: nothing runs this block; fence it with a language, or list it"
    for language in _COMPILERS:
        checks.append((language, partial(_compile, [each for each in blocks if each.language == language], language)))
    for page in _PAGES:
        if staged := [each for each in blocks if each.page == page and each.language in _STAGED]:
            checks.append((page.name, partial(_run_page, staged, build)))
    for name, check in checks:
        try:
            check()
        except DevError as error:
            yield f"{name}: {error}"


def _anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def _broken_links(page: Path) -> Iterator[str]:
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in _anchors(target)):
            yield f"the link to {path}#{anchor} leads nowhere"


def main() -> int:
    faults = [f"{page.name}: {fault}" for page in (*_PAGES, ROOT / "CHANGELOG.md") for fault in _broken_links(page)]
    index = _PAGES[0].read_text()
    faults += [
        f"README.md does not list {page.name}" for page in _PAGES[2:] if f"({page.relative_to(ROOT)})" not in index
    ]
    words = sum(len(page.read_text().split()) for page in _PAGES if page == _PAGES[0] or page.parent.name == "guides")
    if words >= _MOST_WORDS:
        faults.append(f"the README and the guides have {words} words; keep them under {_MOST_WORDS}")
    faults += _failing_examples(Path(sys.argv[1]).resolve())
    for fault in faults:
        say(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    exit_with(main)
