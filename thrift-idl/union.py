"""Projects marked IDL onto all releases at once, for a server that cannot know which one its client has."""

import re
from dataclasses import dataclass

from marked_idl import METHOD, Block, Field, Idl, IdlError, Line, member_of, snake_case

# Hive's methods spell the same thing in several ways. The forms of a call meet in members of these names.
SYNONYMS = {
    "catalog": ("cat_name",),
    "database": ("db_name", "dbname"),
    "table": ("tbl_name", "table_name", "tablename"),
    "environment": ("environment_context", "env_context"),
    "values": ("part_vals",),
    "limit": ("max_parts",),
}
PLAIN_NAMES = {spelling: name for name, spellings in SYNONYMS.items() for spelling in spellings}


@dataclass(frozen=True)
class Member:
    """A field of some release, and the C++ member that it is read into or written from."""

    field: Field
    name: str
    implied: str = ""


@dataclass
class Method:
    name: str
    handler: str
    result: str
    arguments: list[Member]
    exceptions: dict[int, str]


def listed_fields(text: str, where: str) -> list[Line]:
    return [Line(piece.strip(" ,"), {}, where) for piece in re.split(r"(?=\b\d+:)", text) if piece.strip()]


class Union:
    def __init__(self, idl: Idl, *, with_untranslated: bool = True) -> None:
        self.blocks = {block.name: block for block in idl.blocks if block.kind != "service"}
        self.methods: dict[str, Method] = {}
        for line in (line for block in idl.blocks if block.kind == "service" for line in block.members):
            if with_untranslated or "untranslated" not in line.marks:
                self._add_method(line)

    def model_of(self, type_name: str) -> str | None:
        block = self.blocks.get(type_name)
        return block.head.marks.get("model") if block else None

    def is_struct(self, type_name: str) -> bool:
        return type_name in self.blocks and self.blocks[type_name].has_fields

    def members(self, block: Block) -> list[Member]:
        """Those of every release, the oldest first."""
        plain = {} if "model" in block.head.marks else PLAIN_NAMES
        return [
            Member(Field.parse(line), plain.get(member_of(line), member_of(line)), line.marks.get("implied", ""))
            for line in block.members
        ]

    def newest_members(self, block: Block) -> list[Member]:
        """One for each id. An older client passes over a field whose type is not the one that it knows."""
        return list({member.field.id: member for member in self.members(block)}.values())

    def envelope_of(self, method: Method) -> Block | None:
        """The struct that only holds the method's arguments."""
        if len(method.arguments) != 1 or not method.arguments[0].field.type.endswith("Request"):
            return None
        return self.blocks[method.arguments[0].field.type]

    def request_members(self, method: Method) -> list[Member]:
        envelope = self.envelope_of(method)
        return [
            Member(member.field, "definition") if self._is_model_struct(member.field.type) else member
            for member in (self.members(envelope) if envelope else method.arguments)
        ]

    def wrapper_of(self, method: Method) -> Block | None:
        """The struct whose first field is the method's real result."""
        block = self.blocks.get(method.result)
        return block if block and block.has_fields and not block.head.marks.keys() & {"model", "whole"} else None

    def reachable(self, types: list[str]) -> list[Block]:
        """The definitions that these types need, each after those that it holds."""
        seen: set[str] = set()
        found: list[Block] = []

        def visit(text: str) -> None:
            for name in re.findall(r"\w+", text):
                if name in self.blocks and name not in seen:
                    seen.add(name)
                    for member in self.members(self.blocks[name]) if self.is_struct(name) else []:
                        visit(member.field.type)
                    found.append(self.blocks[name])

        visit(" ".join(types))
        return found

    def _is_model_struct(self, type_name: str) -> bool:
        return self.is_struct(type_name) and self.model_of(type_name) is not None

    def _add_method(self, line: Line) -> None:
        """An exception is sent only under an id that every release of the method declares."""
        parts = METHOD.fullmatch(line.text)
        if not parts:
            raise IdlError(f"{line.where}: expected a method such as 'i32 count(1: string name)'")
        result, name = parts[1].removeprefix("oneway "), parts[2]
        arguments = self.members(Block("struct", name, Line(name, {}, line.where), listed_fields(parts[3], line.where)))
        thrown = {field.id: field.type for field in map(Field.parse, listed_fields(parts[4] or "", line.where))}
        if older := self.methods.get(name):
            thrown = {number: kind for number, kind in thrown.items() if number in older.exceptions}
        handler = line.marks.get("form", snake_case(name))
        self.methods[name] = Method(name, handler, result, arguments, thrown)
