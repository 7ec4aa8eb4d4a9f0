"""Reads Thrift IDL with release marks. README.md describes the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

Release = tuple[int, ...]

MARK = re.compile(r"\s+@(\w+)(?:=(\S+))?")
EFFECTS = {"read", "cached", "upkeep", "write", "private"}
REACHES = {"spans", "acid", "events"}
MEANINGS = {
    *("catalog", "database", "table", "pattern", "qualified", "opaque", "subject", "lock", "transaction"),
    *("expression", "filter", "table_filter", "context", "timestamps", "may_be_view", "lock_target"),
}
KNOWN_MARKS = {
    *("since", "removed", "model", "implied", "derived", "preserved", "code", "form", "whole", "aside"),
    *("needs", "needed_before", "partly", "untranslated"),
    *(EFFECTS | REACHES | MEANINGS),
}
COMMENT = re.compile(r"(?://|#)[^\n]*|/\*.*?\*/", re.DOTALL)
BLOCK = re.compile(r"(struct|union|exception|enum|service) (\w+) ?\{")
FIELD = re.compile(r"(\d+): (required )?(.+) (\w+)")
METHOD = re.compile(r"([^()]+) (\w+) ?\(([^()]*)\)(?: ?throws ?\(([^()]*)\))?")


class IdlError(Exception):
    """A mistake in the IDL, with its file and line."""


def parse_release(text: str) -> Release:
    if not re.fullmatch(r"\d+\.\d+", text):
        raise IdlError(f"'{text}' is not a release such as 2.3")
    return tuple(int(part) for part in text.split("."))


class Origin(Enum):
    STOCK = auto()
    VENDOR = auto()


@dataclass
class Line:
    text: str
    marks: dict[str, str]
    where: str
    origin: Origin = Origin.STOCK

    def exists_in(self, release: Release) -> bool:
        try:
            if "removed" in self.marks and release >= parse_release(self.marks["removed"]):
                return False
            return release >= parse_release(self.marks.get("since", "0.0"))
        except IdlError as error:
            raise IdlError(f"{self.where}: {error}") from None


@dataclass(frozen=True)
class Field:
    id: int
    required: bool
    type: str
    name: str

    @staticmethod
    def parse(line: Line) -> "Field":
        match = FIELD.fullmatch(line.text)
        if not match:
            raise IdlError(f"{line.where}: expected a field such as '1: string name'")
        return Field(int(match[1]), bool(match[2]), match[3], match[4])


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def member_of(line: Line) -> str:
    """The member of the model that a field converts to."""
    return line.marks.get("model") or snake_case(Field.parse(line).name)


@dataclass
class Block:
    kind: str
    name: str
    head: Line
    members: list[Line] = field(default_factory=list)

    @property
    def has_fields(self) -> bool:
        return self.kind not in ("enum", "service")


@dataclass
class Idl:
    namespaces: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)

    def blocks_in(self, release: Release) -> list[Block]:
        return [block for block in self.blocks if block.head.exists_in(release)]


def read_code(path: Path) -> list[str]:
    """The lines of a file, with its comments blanked."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    return COMMENT.sub(lambda comment: "\n" * comment[0].count("\n") or " ", text).split("\n")


def read_lines(path: Path, follow_includes: bool) -> Iterator[Line]:
    """Yields each definition without its comment, with continuations joined and includes pasted in."""
    lines: list[Line] = []
    for number, code in enumerate(read_code(path), start=1):
        if not code.strip():
            continue
        where = f"{path}:{number}"
        marks = dict(MARK.findall(code))
        if unknown := marks.keys() - KNOWN_MARKS:
            raise IdlError(f"{where}: unknown mark @{min(unknown)}")
        text = " ".join(MARK.sub("", code).split())
        if lines and (re.match(r"throws\b", text) or lines[-1].text.count("(") > lines[-1].text.count(")")):
            lines[-1].text += " " + text
            lines[-1].marks |= marks
        else:
            lines.append(Line(text, marks, where))
    for line in lines:
        if line.text.count("(") != line.text.count(")"):
            raise IdlError(f"{line.where}: the brackets do not match")
        if follow_includes and (included := re.fullmatch(r'include "(.+)"', line.text)):
            yield from read_lines(path.parent / included[1], follow_includes)
        else:
            yield line


def read_idl(path: Path, follow_includes: bool = True, with_preserved: bool = False) -> Idl:
    """Leaves out the fields marked @preserved unless asked, so that generated code takes them for unknown ones."""
    idl = Idl()
    block: Block | None = None
    for line in read_lines(path, follow_includes):
        if block and line.text in ("}", "};"):
            idl.blocks.append(block)
            block = None
        elif block:
            if with_preserved or "preserved" not in line.marks:
                block.members.append(line)
        elif head := BLOCK.fullmatch(line.text):
            block = Block(head[1], head[2], line)
        elif line.text.startswith("namespace "):
            idl.namespaces.append(line.text)
        else:
            raise IdlError(f"{line.where}: expected a struct, union, exception, enum or service")
    if block:
        raise IdlError(f"{block.head.where}: {block.name} is never closed")
    return idl
