"""The patterns of dates and times that Spark and Hive take, as patterns of RE2 with a named group for each field."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from polyhive._reading.arrays import literal
from polyhive._reading.refusals import refuse

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_YEAR = r"(?P<y>[1-9]\d{3}|0[1-9]\d\d|00[1-9]\d|000[1-9])"  # Not every calendar has a year 0.
_TIME = r"(?P<H>\d\d):(?P<m>\d\d):(?P<s>\d\d)(?:\.(?P<S>\d{1,9}))?"
_OFFSET = r"(?P<X>Z|[+-](?:0\d|1[0-7]):[0-5]\d)"

DATE = rf"{_YEAR}-(?P<M>\d\d)-(?P<d>\d\d)"
HIVE_TIME = f"{DATE} {_TIME}"
SPARK_WALL_CLOCK = f"{DATE}(?:[T ]{_TIME})?"
SPARK_INSTANT = f"{DATE}(?:[T ]{_TIME}{_OFFSET}?)?"

_FIELDS = {
    "yyyy": _YEAR,
    "MMM": f"(?P<N>{'|'.join(_MONTHS)})",
    **{letter * 2: rf"(?P<{letter}>\d\d)" for letter in "MdHms"},
    **{letter: rf"(?P<{letter}>\d\d?)" for letter in "MdHms"},
    **{"S" * count: rf"(?P<S>\d{{1,{count}}})" for count in range(1, 4)},
}
_SPARKS_OWN = {
    **{"S" * count: rf"(?P<S>\d{{1,{count}}})" for count in range(4, 10)},
    "XXX": _OFFSET,
    "[": "(?:",
    "]": ")?",
}


def translate(pattern: str, *, is_sparks: bool, is_instant: bool = False) -> str:
    """Refuses all but the usual fields. The result matches only text that the engine reads in the same way."""
    fields = _FIELDS | _SPARKS_OWN if is_sparks else _FIELDS
    parts, letters = [], ""
    after_open_number = False
    for found in re.finditer(r"(?s)'([^']+)'(?!')|([A-Za-z])\2*|.", pattern):
        token, letter = found[0], found[2]
        if token in fields and not (letter and (letter in letters or (after_open_number and letter != "X"))):
            parts.append(fields[token])
            letters += letter or ""
        elif letter or token in "'[]{}#":
            refuse("read_option", f"pyarrow cannot apply {token} in the pattern {pattern!r}")
        else:
            parts.append(literal(found[1] or token))
        after_open_number = letter is not None and (len(token) == 1 or letter == "S")
    # Engines fill in a field that is left out in different ways, unless all the smaller ones are left out too.
    is_whole = set(letters) - {"X"} in (set("yMdHmsS"[:count]) for count in range(3, 8))
    if not is_whole or ("X" in letters and not is_instant):
        refuse("read_option", f"pyarrow cannot apply the pattern {pattern!r}, for the fields that it has")
    return "".join(parts)


def fields_in(texts: pa.Array, pattern: str) -> tuple[pa.Array, pa.Array, pa.Array]:
    """Returns each time in ISO's form to the microsecond, its further digits, and its offset or an empty text.

    The first is null where the pattern does not match.
    """
    found = pc.extract_regex(texts, f"^(?:{pattern})$")
    groups = dict(zip(found.type.names, found.flatten(), strict=True))
    if "N" in groups:
        groups["M"] = pc.add(pc.index_in(groups["N"], pa.array(_MONTHS)), 1).cast(pa.string())
    blank = pa.repeat("", len(texts))
    month, day, hour, minute, second = (pc.ascii_lpad(groups.get(name, blank), 2, "0") for name in "MdHms")
    fraction = pc.ascii_rpad(groups.get("S", blank), 9, "0")
    micro, nano = pc.utf8_slice_codeunits(fraction, 0, 6), pc.utf8_slice_codeunits(fraction, 6, 9)
    parts = (groups["y"], "-", month, "-", day, " ", hour, ":", minute, ":", second, ".", micro)
    return pc.binary_join_element_wise(*parts, ""), nano, groups.get("X", blank)
