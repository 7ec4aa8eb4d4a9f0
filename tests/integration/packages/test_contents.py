"""What the packages hold, and what they ask of a machine."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from dev.package.bundle import elf_files
from dev.package.command import DIST, PLATFORM_TAG
from integration.packages.support import WHEEL
from support.tools.cache import cache_root
from support.tools.console import ROOT, output_of


@pytest.fixture(scope="module", params=["*.whl", "*[0-9].[0-9]-linux-*.tar.gz", "*.deb"])
def trees(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> list[Path]:
    """The packages of one kind, unpacked."""
    folders = []
    for package in DIST.glob(request.param):
        folders.append(folder := tmp_path_factory.mktemp("package"))
        commands: dict[str, list[str | Path]] = {
            ".whl": [sys.executable, "-m", "zipfile", "--extract", package, folder],
            ".gz": ["tar", "xf", package, "-C", folder],
            ".deb": ["dpkg-deb", "--extract", package, folder],
        }
        output_of(commands[package.suffix])
    assert folders
    return folders


def test_the_checksums_cover_every_package() -> None:
    checked = output_of(["sha256sum", "--check", "SHA256SUMS"], DIST)
    assert checked.count(": OK") == len(list(DIST.iterdir())) - 1 == 4


def test_the_manual_names_each_package() -> None:
    page = (ROOT / "docs/reference/installing.md").read_text()
    assert [file.name for file in DIST.iterdir() if f"`{file.name}`" not in page] == []


def test_auditwheel_agrees_with_the_wheels_tag() -> None:
    verdict = " ".join(output_of([sys.executable, "-m", "auditwheel", "show", WHEEL]).split())
    assert f'consistent with the following platform tag: "{PLATFORM_TAG}"' in verdict


def test_no_package_shows_or_searches_the_machine_that_built_it(trees: list[Path]) -> None:
    output_of([ROOT / "tests/integration/embedding/search_paths.sh", *trees])
    found = subprocess.run(
        ["grep", "-rlF", "-e", f"{ROOT}/", "-e", cache_root(), *trees], capture_output=True, text=True
    )
    assert (found.returncode, found.stdout) == (1, "")


def test_each_bundled_library_has_private_symbols_and_a_licence(trees: list[Path]) -> None:
    for tree in trees:
        (index,) = tree.glob("**/licen[cs]es/**/README.txt")
        projects = set(re.findall(r"(?m)^(\S+)  +\w", index.read_text()))
        assert {"thrift", "boost", "sqlite", "openssl"} <= projects
        assert all(any((index.parent / project).iterdir()) for project in projects)
        for folder in tree.glob("**/polyhive-bundled"):
            assert {"krb5", "cyrus-sasl", "elfutils"} <= projects
            listing = output_of(["nm", "--dynamic", "--defined-only", *elf_files(folder)])
            assert set(re.findall(r"(?m)^\w+ [BDRT] (?!bundled_by_polyhive_)(\w+)", listing)) == {
                "sasl_client_plug_init",
                "sasl_server_plug_init",
            }
