"""Lays a vendor's changes over one release of the marked IDL. docs/reference/vendor-modules.md describes the format."""

import re
from pathlib import Path

from marked_idl import METHOD, Block, Field, Idl, IdlError, Line, Origin, Release, member_of, read_idl

BUILT_IN_TYPES = {"void", "bool", "byte", "i8", "i16", "i32", "i64", "double", "string", "binary", "list", "set", "map"}
VALUE = re.compile(r"(\w+) ?= ?(\d+)")
NEVER = {"removed": "0.0"}
LAST_ID = 32766
REFUSALS = (
    "not_found",
    "already_exists",
    "invalid_argument",
    "unsupported",
    "permission_denied",
    "conflict",
    "server_error",
)


def plain_field(text: str, where: str) -> Line:
    """Takes a field as Thrift files spell it, and leaves out what a projection ignores."""
    text = re.sub(r"^(\d+) ?: ?(optional )?", r"\1: ", text.partition("=")[0].strip(" ,;"))
    return Line(text, {}, where)


def plain_member(block: Block, line: Line) -> Line:
    text = line.text.rstrip(" ,;")
    if block.has_fields:
        text = plain_field(text, line.where).text
    return Line(text, line.marks, line.where, Origin.VENDOR)


def name_of(block: Block, line: Line) -> str:
    if "removed" in line.marks and line.text.isidentifier():
        return line.text
    if block.has_fields:
        return Field.parse(line).name
    if block.kind == "enum" and (value := VALUE.fullmatch(line.text)):
        return value[1]
    if block.kind == "service" and (method := METHOD.fullmatch(line.text)):
        return method[2]
    example = "a value such as 'JAR = 1'" if block.kind == "enum" else "a method such as 'i32 count(1: string name)'"
    raise IdlError(f"{line.where}: expected {example}")


def lasting_marks(line: Line) -> dict[str, str]:
    return {mark: value for mark, value in line.marks.items() if mark not in ("since", "removed")}


def check_marks(line: Line, allowed: set[str]) -> None:
    if wrong := line.marks.keys() - allowed:
        raise IdlError(f"{line.where}: @{min(wrong)} has no meaning here")
    if line.marks.get("removed"):
        raise IdlError(f"{line.where}: @removed takes no release in an overlay")
    if (code := line.marks.get("code", REFUSALS[0])) not in REFUSALS:
        raise IdlError(f"{line.where}: @code is '{code}', which is none of {', '.join(REFUSALS)}")


def remove(line: Line, marks: dict[str, str]) -> Line:
    return Line(line.text, lasting_marks(line) | marks | NEVER, line.where, Origin.VENDOR)


def change_member(block: Block, line: Line, release: Release) -> None:
    """The line takes the place of its namesakes of any release, and inherits their marks."""
    name = name_of(block, line)
    namesakes = [member for member in block.members if name_of(block, member) == name]
    current = next((member for member in namesakes if member.exists_in(release)), None)
    if "removed" in line.marks:
        if not current:
            raise IdlError(f"{line.where}: {block.name} has no {name} to remove")
        line = remove(current, line.marks)
    elif current and current.text == line.text and not line.marks:
        return
    elif namesakes:
        line.marks = lasting_marks(current or namesakes[-1]) | line.marks
    if "model" in block.head.marks and member_of(line) not in map(member_of, block.members):
        raise IdlError(
            f"{line.where}: the model's {block.head.marks['model']} has no member {member_of(line)}. Name one with "
            "@model, or leave the field out: it is preserved all the same"
        )
    block.members = [member for member in block.members if member not in namesakes] + [line]


def find_or_add(idl: Idl, change: Block, release: Release) -> Block:
    """A type that the release lacks starts empty, even if another release has it."""
    block = next((block for block in idl.blocks if block.name == change.name), None)
    if not block:
        if change.kind == "service":
            raise IdlError(f"{change.head.where}: the service is named {idl.blocks[-1].name}")
        block = Block(change.kind, change.name, change.head)
        idl.blocks.insert(-1, block)
    elif block.kind != change.kind:
        raise IdlError(f"{change.head.where}: {block.name} is declared with '{block.kind}' in the base")
    elif not block.head.exists_in(release):
        block.head.marks = lasting_marks(block.head)
        block.members = [remove(member, {}) for member in block.members]
    block.head.marks |= change.head.marks
    return block


def check_fields(lines: list[Line], types: set[str]) -> None:
    """Each fault is the later line's, and a vendor's lines come last."""
    taken: dict[int, str] = {}
    for line in lines:
        field = Field.parse(line)
        if not 1 <= field.id <= LAST_ID:
            raise IdlError(f"{line.where}: an id is between 1 and {LAST_ID}")
        if field.id in taken:
            raise IdlError(f"{line.where}: the id {field.id} belongs to {taken[field.id]}; renumber or remove that")
        taken[field.id] = field.name
        check_type(field.type, line, types)


def check_type(text: str, line: Line, types: set[str]) -> None:
    if unknown := set(re.findall(r"[^\s<>,]+", text)) - types:
        raise IdlError(f"{line.where}: neither the base release nor an overlay defines the type {min(unknown)}")


def check_block(block: Block, release: Release, types: set[str]) -> None:
    lines = [line for line in block.members if line.exists_in(release)]
    if block.has_fields:
        check_fields(lines, types)
    if block.kind == "exception" and not (
        "code" in block.head.marks and "1: string message" in (m.text for m in lines)
    ):
        raise IdlError(f"{block.head.where}: an exception needs a mark such as @code=conflict, and '1: string message'")
    for line in lines:
        if block.kind == "service" and (method := METHOD.fullmatch(line.text)):
            check_type(method[1], line, types)
            for listed in (method[3], method[4] or ""):
                fields = filter(str.strip, re.split(r"(?=\b\d+ ?:)", listed))
                check_fields([plain_field(text, line.where) for text in fields], types)


def in_order_of_use(blocks: list[Block], release: Release) -> list[Block]:
    """C++ needs a struct before any that holds it directly."""
    waiting = {block.name: block for block in blocks}
    ordered = []

    def place(name: str) -> None:
        if block := waiting.pop(name, None):
            for line in block.members:
                if block.has_fields and line.exists_in(release):
                    place(Field.parse(line).type)
            ordered.append(block)

    for block in blocks:
        place(block.name)
    return ordered


def apply_overlay(idl: Idl, release: Release, path: Path) -> None:
    for change in read_idl(path, follow_includes=False, with_preserved=True).blocks:
        check_marks(change.head, {"code"} if change.kind == "exception" else set())
        block = find_or_add(idl, change, release)
        stated: set[str] = set()
        for line in (plain_member(block, member) for member in change.members):
            check_marks(
                line, {"removed", "model", "implied", "derived"} if "model" in block.head.marks else {"removed"}
            )
            if (name := name_of(block, line)) in stated:
                raise IdlError(f"{line.where}: {name} is stated twice")
            stated.add(name)
            change_member(block, line, release)
    blocks = idl.blocks_in(release)
    types = BUILT_IN_TYPES | {block.name for block in blocks}
    for block in blocks:
        check_block(block, release, types)
    idl.blocks = in_order_of_use(idl.blocks, release)
