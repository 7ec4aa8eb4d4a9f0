"""Writes the package's typed modules: `python -m generator.generate DESCRIBE FOLDER`."""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

from generator.declarations import Declarations, Field, Type, annotation, is_required

_MODEL = '''"""What a metastore stores. Generated from the C++ model, with its names and defaults."""

from __future__ import annotations

import dataclasses
import typing
'''

_ERRORS = '''"""One exception for each error code. Generated from <polyhive/error.hpp>."""

import typing

from polyhive.model import ObjectName, Progress, Reason


class Error(Exception):
    """Why a call failed. `code` is the name that the other APIs give it."""

    code: typing.ClassVar[str]
    reason: Reason = "unset"
    object: ObjectName | None = None
    progress: Progress | None = None
'''

_OPERATIONS = '''"""One method for each operation. Generated from <polyhive/operations.hpp>."""

import typing
from collections.abc import Mapping, Sequence

from polyhive._native import Caller, HeldLock, Listing
from polyhive.model import *


class Operations:
    _caller: Caller
'''

_MIGRATION = '''"""Comparing, copying and checking metastores. Generated from the options in host/migration."""

from collections.abc import Callable, Mapping

from polyhive import _native
from polyhive._client import Client, caller_of
from polyhive.model import *
'''

_ON_FINDING = "on_finding: Is called with each finding, perhaps on another thread. The report then keeps none."


def _docstring(text: str | None, indent: int) -> Iterator[str]:
    if text:
        escaped = text.replace("\\", "\\\\").replace('"', '\\"')
        yield from (" " * indent + line if line else "" for line in f'"""{escaped}"""'.splitlines())


def _dataclass(name: str, fields: list[Field], doc: str | None) -> Iterator[str]:
    yield f"\n\n@dataclasses.dataclass(kw_only=True, slots=True)\nclass {name}:"
    yield from _docstring(doc, 4)
    for field, kind, default in fields:
        # A struct may hold one that is declared after it.
        factory = f"lambda: {kind}()" if isinstance(kind, str) else kind[0]
        value = f"dataclasses.field(default_factory={factory})" if default is ... else repr(default)
        if field == "as_read":  # Two reads of the same object are equal.
            value = "dataclasses.field(default=None, compare=False, repr=False)"
        yield f"    {field}: {annotation(kind)} = {value}"


def _parameter(name: str, kind: Type, default: object) -> str:
    declared = f"{name}: {annotation(kind, 'Sequence', 'Mapping')}"
    if is_required(name, kind, default):
        return declared
    if default is ...:
        return f"{declared} = {'()' if kind[0] == 'list' else '{}'}"
    return f"{declared} = {default!r}"


def _keywords(fields: list[Field]) -> str:
    return "{" + ", ".join(f"{field!r}: {field}" for field, _, _ in fields) + "}"


def _method(name: str, fields: list[Field], response: Type, doc: str | None) -> Iterator[str]:
    """The required fields that come first may be given by position."""
    declared = [_parameter(*field) for field in fields]
    leading = list(itertools.takewhile(lambda parameter: " = " not in parameter, declared))
    keywords = declared[len(leading) :]
    parameters = ["self", *leading, *(["*", *keywords] if keywords else [])]
    yield f"\n    def {name}({', '.join(parameters)}) -> {annotation(response)}:"
    yield from _docstring(doc, 8)
    call = f"self._caller.perform({name!r}, {_keywords(fields)})"
    yield f"        {call}" if response == "None" else f"        return typing.cast({annotation(response)!r}, {call})"


def _function(name: str, fields: list[Field], response: Type, doc: str, is_job: bool) -> Iterator[str]:
    """A job takes two metastores, and gives findings as it goes."""
    metastores = ["a", "b"] if is_job else ["metastore"]
    parameters = [*(f"{each}: Client | str" for each in metastores), "*", *(_parameter(*field) for field in fields)]
    arguments = [*(f"caller_of({each})" for each in metastores), _keywords(fields)]
    if is_job:
        parameters.append("on_finding: Callable[[Finding], object] | None = None")
        arguments.append("on_finding")
    yield f"\n\ndef {name}({', '.join(parameters)}) -> {annotation(response)}:"
    yield from _docstring(doc, 4)
    yield f"    return _native.{name}({', '.join(arguments)})"


def _exception(code: str, meaning: str) -> Iterator[str]:
    yield f"\n\nclass {code.removesuffix('_error').title().replace('_', '')}Error(Error):"
    yield from _docstring(meaning, 4)
    yield f"    code = {code!r}"


def main(describe: str, folder: str) -> None:
    declared = Declarations(describe)
    model, errors, operations, migration = [_MODEL], [_ERRORS], [_OPERATIONS], [_MIGRATION]
    names = []
    for entry in declared.entries:
        match entry:
            case ("errors", codes):
                for code in codes.split(", ")[1:]:
                    errors += _exception(code, declared.value_meaning("ErrorCode", code))
            case ("enum", name, values):
                names.append(name)
                model.append(f"\n\n{name} = typing.Literal{declared.values(name, values)!r}")
            case ("struct", name, fields):
                names.append(name)
                model += _dataclass(name, fields, declared.comment(name).whole())
            case ("method", name, request, fields, response):
                operations += _method(name, fields, response, declared.method_comment(name, request).whole())
            case ("job", name, options, fields, response):
                doc = f"{declared.comment(options).whole()}\n{_ON_FINDING}"
                migration += _function(name, fields, response, doc, is_job=True)
            case ("check", name, options, fields, response):
                migration += _function(name, fields, response, declared.comment(options).whole(), is_job=False)
            case _:
                raise ValueError(f"cannot read the description {entry}")
    model.append(f"\n\n__all__ = {sorted(names)!r}")

    Path(folder).mkdir(parents=True, exist_ok=True)
    files = {"model.py": model, "errors.py": errors, "_operations.py": operations, "_migration.py": migration}
    for file, lines in files.items():
        source = "\n".join(lines) + "\n"
        compile(source, file, "exec")  # A field that is named like a keyword stops the build here.
        (Path(folder) / file).write_text(source, "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
