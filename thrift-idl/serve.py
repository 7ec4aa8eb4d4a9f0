"""Generates a front end's requests, codec, declarations and methods. host/server/thrift/ holds their helpers."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from generate import save
from marked_idl import Block, IdlError, read_idl
from union import Member, Method, Union

HEADER = """#pragma once

#include "host/server/thrift/codec.hpp"
#include "host/server/thrift/method.hpp"
#include "polyhive/operations.hpp"

namespace polyhive::server::{name} {{

class {call};

/// Null for a method that the IDL lacks.
const thrift::Method<{call}>* find_method(std::string_view name);

namespace wire {{
{types}
}}
}}

namespace polyhive::server::thrift {{
{declarations}
}}
"""

HANDLERS = """#pragma once

#include "{name}/wire.hpp"

namespace polyhive::server::{name} {{
{declarations}
}}
"""

SOURCE = """#include "host/server/{name}/handlers.hpp"

namespace polyhive::server::thrift {{
{codecs}
}}

namespace polyhive::server::{name} {{
namespace {{
using namespace thrift;

{answers}

constexpr Method<{call}> methods[] = {{
{table}
}};
}}

const Method<{call}>* find_method(std::string_view name) {{ return find_in<{call}>(methods, name); }}
}}
"""

# Each of Thrift's own types, with its tag and its C++ type.
BUILT_IN = {
    "bool": ("boolean", "bool"),
    "i8": ("byte", "std::int8_t"),
    "i16": ("i16", "std::int16_t"),
    "i32": ("i32", "std::int32_t"),
    "i64": ("i64", "std::int64_t"),
    "double": ("floating", "double"),
    "string": ("string", "std::string"),
    "binary": ("string", "std::string"),
    "list": ("list", "std::vector"),
    "set": ("set", "std::vector"),
    "map": ("map", "std::map"),
}


def request_name(method: Method) -> str:
    return method.handler.title().replace("_", "")


class Generator:
    def __init__(self, union: Union, name: str) -> None:
        self.union = union
        self.name = name

    def tag(self, text: str) -> str:
        outer = text.partition("<")[0]
        return "Tag::" + (
            BUILT_IN[outer][0] if outer in BUILT_IN else "structure" if self.union.is_struct(outer) else "i32"
        )

    def cpp_type(self, text: str) -> str:
        def spell(word: re.Match[str]) -> str:
            if word[0] in BUILT_IN:
                return BUILT_IN[word[0]][1]
            model = self.union.model_of(word[0])
            return f"polyhive::{model}" if model else f"{self.name}::wire::{word[0]}"

        return re.sub(r"\w+", spell, text)

    def struct(self, name: str, members: list[Member]) -> str:
        """Text that is absent is empty. Anything else that may be absent is optional."""
        types: dict[str, str] = {}
        for member in members:
            held = self.cpp_type(member.field.type)
            held = held if held == "std::string" else f"std::optional<{held}>"
            if types.setdefault(member.name, held) != held:
                raise IdlError(f"{name}.{member.name} is both {types[member.name]} and {held}")
        return "\n  ".join([f"struct {name} {{", *(f"{held} {each}{{}};" for each, held in types.items())]) + "\n};"

    def definition(self, block: Block) -> str:
        if block.has_fields:
            return self.struct(block.name, self.union.members(block))
        values = ", ".join(line.text for line in block.members)
        return f"enum class {block.name} : std::int32_t {{ {values} }};"

    def reading(self, members: list[Member]) -> str:
        """Where releases give one id two meanings, the type tells which is meant. Failing that, it is the newer."""
        cases = {f"key({self.tag(member.field.type)}, {member.field.id})": member.name for member in members}
        body = "".join(f"    case {key}: return take(in, to.{name});\n" for key, name in cases.items())
        choice = f"switch (key(tag, id)) {{\n{body}  }}"
        return f"in.read_fields([&](Tag tag, std::int16_t id) {{ {choice} in.skip(tag); }});"

    def writing(self, block: Block) -> Iterator[str]:
        for member in self.union.newest_members(block):
            value = f"from.{member.name}"
            if member.implied and member.field.type == "string":
                value += f'.value_or("{member.implied}")'
            put = f"put<{self.tag(member.field.type)}>(out, {member.field.id}, {value});"
            is_text = self.cpp_type(member.field.type) == "std::string" and "model" not in block.head.marks
            yield f"if (!{value}.empty()) {put}" if is_text and not member.field.required else put

    def payload(self, method: Method) -> tuple[int, str] | None:
        """The field id and the type of what the handler returns."""
        wrapper = self.union.wrapper_of(method)
        if not wrapper:
            return None if method.result == "void" else (0, method.result)
        return next(((member.field.id, member.field.type) for member in self.union.newest_members(wrapper)), None)

    def declaration(self, method: Method) -> str:
        payload = self.payload(method)
        request = f"wire::{request_name(method)}"
        result = self.cpp_type(payload[1]) if payload else "void"
        return f"thrift::Returns<{request}, {result}>::type {method.handler}({self.call}& call, {request}& request);"

    def answer(self, method: Method) -> str:
        reading = self.reading(self.union.request_members(method))
        if self.union.envelope_of(method):
            reading = f"read_envelope(in, [&] {{ {reading} }});"
        result = f"{method.handler}(call, to)"
        if payload := self.payload(method):
            result = f"put<{self.tag(payload[1])}>(out, {payload[0]}, {result})"
        if self.union.wrapper_of(method):
            result = f"out.write_field(Tag::structure, 0); {result}; out.write_stop()"
        return (
            f"void answer_{method.name}({self.call}& call, Reader& in, Writer& out) {{\n"
            f"  wire::{request_name(method)} to;\n  {reading}\n  {result};\n}}"
        )

    @property
    def call(self) -> str:
        """The class that the front end's handlers take."""
        return {"metastore": "MetastoreCall", "hiveserver2": "HiveServer2Call"}[self.name]

    def files(self) -> dict[str, str]:
        methods = sorted(self.union.methods.values(), key=lambda method: method.name)
        requests: dict[str, list[Member]] = {}
        for method in methods:
            requests.setdefault(request_name(method), []).extend(self.union.request_members(method))
        incoming = [member.field.type for members in requests.values() for member in members]
        outgoing = [payload[1] for method in methods if (payload := self.payload(method))]

        codecs = {}
        for block in filter(lambda block: block.has_fields, self.union.reachable(incoming)):
            signature = f"void read(Reader& in, {self.cpp_type(block.name)}& to)"
            codecs[signature] = "clear_numbers(to);\n  " + self.reading(self.union.members(block))
        for block in filter(lambda block: block.has_fields, self.union.reachable(outgoing)):
            signature = f"void write(Writer& out, const {self.cpp_type(block.name)}& from)"
            codecs[signature] = "\n  ".join([*self.writing(block), "out.write_stop();"])

        own = [block for block in self.union.reachable(incoming + outgoing) if "model" not in block.head.marks]
        types = [*map(self.definition, own), *(self.struct(name, members) for name, members in requests.items())]
        table = [f'  {{"{method.name}", answer_{method.name}}},' for method in methods]
        return {
            "wire.hpp": HEADER.format(
                name=self.name,
                call=self.call,
                types="\n".join(types),
                declarations="\n".join(f"{each};" for each in codecs),
            ),
            "declarations.hpp": HANDLERS.format(
                name=self.name, call=self.call, declarations="\n".join(dict.fromkeys(map(self.declaration, methods)))
            ),
            "wire.cpp": SOURCE.format(
                name=self.name,
                call=self.call,
                codecs="\n".join(f"{signature} {{\n  {body}\n}}" for signature, body in codecs.items()),
                answers="\n".join(map(self.answer, methods)),
                table="\n".join(table),
            ),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--name", required=True, help="the front end's folder in host/server, and its namespace")
    parser.add_argument("--output", required=True, type=Path, help="a folder")
    parser.add_argument("idl", type=Path)
    arguments = parser.parse_args()
    try:
        union = Union(read_idl(arguments.idl), with_untranslated=False)
        save(Generator(union, arguments.name).files(), arguments.output)
    except (IdlError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
