"""Reads the model and the operations, for the package's typed modules and for the manual.

Names, types and defaults come from the program that describe.cpp makes. Only comments are read from the headers' text.
"""

import ast
import re
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

# A name, or ("optional", T), ("list", T) or ("dict", K, V).
Type = str | tuple["Type", ...]
Field = tuple[str, Type, object]

_ROOT = Path(__file__).resolve().parents[4]
_HEADER_FOLDERS = ("abi/include", "host/include", "host/migration")

# In C++ every field of a request has a default. Python requires a field whose default is blank, except for these.
_MAY_BE_BLANK = {"filter"}

_OWN_DOCS = {
    "list_partitions": "Finds the matching names now, and fetches the partitions as the listing is read.",
    "acquire_lock": "Waits for a lock until the timeout. Use the result in a `with` statement.",
    "repair": "Adds the partitions that have a folder under the table's location, and with `drop` drops those without.",
    "recover": "Finishes or undoes each interrupted commit, as the user who began it.",
}

# Only Python applies a plan's residual, so only it refuses a scan for this reason.
_OWN_VALUES = {"Reason": ["residual"]}

# The names in C++ of the types that kinds.hpp renames.
_DECLARED_AS = {"ErrorInfo": "Error"} | {
    f"{value}Statistics": "RangeStatistics" for value in ("Integer", "Floating", "Decimal", "Date", "Timestamp")
}

_STRUCT = re.compile(
    r"^(?P<above>(?:///.*\n)*)(?:template.*\n)?struct (?P<name>\w+) (?:: (?P<base>\w+) )?\{\n(?P<body>(?:.*\n)*?)\};",
    re.M,
)
_RESPONSE = re.compile(r"^  struct Response \{\n((?:.*\n)*?)  \};\n", re.M)
_MEMBER = re.compile(r"^((?: +///.*\n)*) +[^/ ][^=\n]*? (\w+)(?:\{.*\}| = .*);(?: +///< (.*(?:\n +///< .*)*))?$", re.M)


def annotation(kind: Type, sequence: str = "list", mapping: str = "dict") -> str:
    def inner(part: Type) -> str:
        return annotation(part, sequence, mapping)

    match kind:
        case str():
            return kind
        case ("optional", value):
            return f"{inner(value)} | None"
        case ("list", item):
            return f"{sequence}[{inner(item)}]"
        case ("dict", ("list", item), value):
            return f"{mapping}[tuple[{inner(item)}, ...], {inner(value)}]"
        case ("dict", key, value):
            return f"{mapping}[{inner(key)}, {inner(value)}]"
    raise ValueError(f"Python has no type for {kind}")


def is_required(name: str, kind: Type, default: object) -> bool:
    """Whether a caller must give this field of a request."""
    if default is ...:
        return isinstance(kind, str)
    return kind != "bool" and default in ("", 0, "unset") and name not in _MAY_BE_BLANK


@dataclass(frozen=True)
class Comment:
    """What a header says of a struct, and of each of its fields."""

    text: str = ""
    fields: dict[str, str] = field(default_factory=dict)

    def whole(self) -> str:
        return "\n\n".join(filter(None, [self.text, "\n".join(": ".join(each) for each in self.fields.items())]))


def _prose(comment: str) -> str:
    return " ".join(re.sub(r"///<?", "", comment).split())


def _field_comments(body: str) -> dict[str, str]:
    members = ((name, _prose(f"{above} {beside}")) for above, name, beside in _MEMBER.findall(body))
    return {name: text for name, text in members if text and name != "Response"}


class Declarations:
    def __init__(self, describe: str) -> None:
        lines = subprocess.run([describe], stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
        self.entries: list[tuple[Any, ...]] = [ast.literal_eval(line) for line in lines]
        headers = (header for folder in _HEADER_FOLDERS for header in sorted((_ROOT / folder).rglob("*.hpp")))
        self._headers = {header: header.read_text("utf-8") for header in headers}
        self._comments: dict[str, Comment] = {}
        self._topics: dict[str, str] = {}
        bases = {}
        for header, text in self._headers.items():
            for struct in _STRUCT.finditer(text):
                name = struct["name"]
                self._topics[name] = header.stem
                self._comments[name] = Comment(
                    _prose(struct["above"]), _field_comments(_RESPONSE.sub("", struct["body"]))
                )
                if response := _RESPONSE.search(struct["body"]):
                    self._comments[f"{name}Response"] = Comment(fields=_field_comments(response[1]))
                if struct["base"]:
                    bases[name] = struct["base"]
        for name, base in bases.items():
            self._comments[name].fields.update(self.comment(base).fields)

    def comment(self, struct: str) -> Comment:
        return self._comments.get(_DECLARED_AS.get(struct, struct), Comment())

    def method_comment(self, method: str, request: str) -> Comment:
        comment = self.comment(request)
        return replace(comment, text=_OWN_DOCS.get(method, comment.text))

    def topic(self, struct: str) -> str:
        """The name of the header that declares it."""
        return self._topics[struct]

    def values(self, enum: str, listed: str) -> list[str]:
        return listed.split(", ") + _OWN_VALUES.get(enum, [])

    def value_meaning(self, enum: str, value: str) -> str:
        """The comment beside a value, as a sentence. It is empty if there is none."""
        pattern = rf"POLYHIVE_ENUM\({enum},\n(?:  .*\n)*?  {value}[,)] +// (.)(.*)"
        found = re.search(pattern, "".join(self._headers.values()))
        return f"{found[1].upper()}{found[2]}." if found else ""
