"""Copies the shared libraries that a tree needs into it, under names that cannot meet another copy in a process."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from dev.package.toolchain import TARGET
from support.tools.console import output_of

# Every machine has these, and manylinux lets a wheel rely on them.
_OF_THE_SYSTEM = re.compile(r"(ld-linux-x86-64|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+))\.so\.\d")

# host/net/cyrus.cpp looks for this folder beside the SASL library.
_SASL_PLUGIN = ("sasl2/libdigestmd5.so", "polyhive-sasl/libdigestmd5.so")

# Cyrus finds these in its plugin by name.
_LOOKED_UP = {"sasl_client_plug_init", "sasl_server_plug_init"}


def elf_files(tree: Path) -> list[Path]:
    """The programs and shared libraries below `tree`."""

    def is_linked(file: Path) -> bool:
        with file.open("rb") as content:
            header = content.read(18)
        return header.startswith(b"\x7fELF") and header[16] in (2, 3)

    return sorted(file for file in tree.rglob("*") if file.is_file() and not file.is_symlink() and is_linked(file))


def _private_name(library: str) -> str:
    return library.replace(".so", "-polyhive.so", 1)


class Bundler:
    def __init__(self, toolchain: Path) -> None:
        self._tools = toolchain / "compiler/bin"
        self._libraries = toolchain / "libraries/lib"

    def bundle(self, tree: Path) -> list[Path]:
        """Fills lib/polyhive-bundled below `tree`, and returns the files of the toolchain that went there."""
        folder = tree / "lib/polyhive-bundled"
        users = [file for file in elf_files(tree) if self._needed(file)]
        plugin, plugin_copy = self._libraries / _SASL_PLUGIN[0], folder / _SASL_PLUGIN[1]
        names = self._closure([*users, plugin])
        copies = {self._libraries / name: folder / _private_name(name) for name in names} | {plugin: plugin_copy}
        plugin_copy.parent.mkdir(parents=True)
        for original, copy in copies.items():
            output_of([self._tools / f"{TARGET}-strip", "--strip-unneeded", "-o", copy, original])
            shutil.copymode(original, copy)
            self._patch(copy, "--set-soname", copy.name)
            self._patch(copy, "--remove-rpath")
        self._rename_symbols(copies.values(), users)
        for file in (*users, *copies.values()):
            self._point_to(folder, file)
        return [original.resolve() for original in copies]

    def _patch(self, file: Path, *arguments: str | Path) -> str:
        return output_of([self._tools / "patchelf", *arguments, file])

    def _needed(self, file: Path) -> list[str]:
        """The libraries of the toolchain that `file` names."""
        names = self._patch(file, "--print-needed").split()
        return [name for name in names if not _OF_THE_SYSTEM.fullmatch(name) and not name.startswith("libpolyhive.")]

    def _closure(self, files: Iterable[Path]) -> list[str]:
        found: set[str] = set()
        waiting = list(files)
        while waiting:
            new = set(self._needed(waiting.pop())) - found
            found |= new
            waiting += (self._libraries / name for name in new)
        return sorted(found)

    def _rename_symbols(self, copies: Iterable[Path], users: Iterable[Path]) -> None:
        """A private file name is not enough: the dynamic linker prefers an engine's own OpenSSL or Kerberos for each
        symbol that those have, and half of one release would then call half of another.
        """
        libraries = list(copies)
        listing = output_of([self._tools / f"{TARGET}-nm", "--dynamic", "--defined-only", *libraries])
        symbols = set(re.findall(r"(?m)^\w+ [BDRT] (\w+)", listing)) - _LOOKED_UP
        with tempfile.NamedTemporaryFile("w") as names:
            names.write("".join(f"{symbol} bundled_by_polyhive_{symbol}\n" for symbol in sorted(symbols)))
            names.flush()
            for file in (*libraries, *users):
                self._patch(file, "--rename-dynamic-symbols", names.name)

    def _point_to(self, folder: Path, file: Path) -> None:
        for name in self._needed(file):
            self._patch(file, "--replace-needed", name, _private_name(name))
        path = [*filter(None, self._patch(file, "--print-rpath").strip().split(":"))]
        path.append(f"$ORIGIN/{os.path.relpath(folder, file.parent)}".removesuffix("/."))
        self._patch(file, "--set-rpath", ":".join(path))
