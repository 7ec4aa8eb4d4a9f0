"""The rows of files that pyarrow or the test wrote."""

import gzip
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow
import pyarrow.orc
import pytest

from integration.python.lake import Lake, write_parquet
from polyhive import errors
from polyhive._reading import time_patterns

_SPARKS_COLUMNS = (("Id", "integer"), ("seen", "timestamp"))


def _sparks(provider: str) -> dict[str, str]:
    fields = [{"name": name, "type": kind, "nullable": True, "metadata": {}} for name, kind in _SPARKS_COLUMNS]
    schema = json.dumps({"type": "struct", "fields": fields})
    return {"spark.sql.sources.provider": provider, "spark.sql.sources.schema": schema}


@pytest.mark.parametrize(
    ("condition", "ids"),
    [
        ("name <> 'a'", [2]),
        ("NOT (name <=> 'a')", [2, 3]),
        ("name NOT IN ('a', NULL)", []),
        ("name = 'a' OR price IS NULL", [1, 3]),
        ("NOT (name = 'a' AND id = 1)", [2, 3]),
        ("price BETWEEN 1.5 AND 2.499", [1]),
        ("code = 'x'", [1]),
        ("name LIKE '_!%' ESCAPE '!'", [2]),
        ("d > 1e300", [2]),
        ("id < 99999999999999999999", [1, 2, 3]),
    ],
)
def test_the_residual_has_three_values(lake: Lake, condition: str, ids: list[int]) -> None:
    folder = lake.create("text", "id int; name string; price decimal(3,1); code char(2); d double")
    (folder / "a").write_text("1,a,1.5,x,0\n2,b%,2.5,xy,NaN\n3\n".replace(",", "\1"))
    assert [row[0] for row in lake.rows(condition)] == ids


def test_columns_and_members_match_in_any_case_and_are_widened(lake: Lake) -> None:
    folder = lake.create("parquet", "id bigint; place struct<city:char(3),zip:int>; price decimal(5,2); later date")
    write_parquet(folder / "a", PRICE=[Decimal("1.5")], Place=[{"CITY": "a", "x": 1}], id=pyarrow.array([1], "int8"))
    assert lake.rows() == [(1, {"city": "a  ", "zip": None}, Decimal("1.50"), None)]


def test_orc_without_names_matches_by_position(lake: Lake) -> None:
    folder = lake.create("orc", "id int; day date")
    pyarrow.orc.write_table(pyarrow.table({"_col0": [1], "_col1": [date(2024, 1, 2)]}), folder / "a")
    assert lake.rows() == [(1, date(2024, 1, 2))]


def test_lines_are_whole_across_the_blocks_of_a_large_file(lake: Lake) -> None:
    ends = {"skip.header.line.count": "1", "skip.footer.line.count": "2"}
    folder = lake.create("text", "id int; name string", parameters=ends)
    # The first block ends between the two signs of a line's end, the second within a line, the third in the footer.
    block = 16 << 20
    first, second = "a" * (block - len("head\r\n1\1\r")), "b" * (2 * block - 20)
    text = f"head\r\n1\1{first}\r\n2\1{second}\r\n3\1c\r\nfoot\r\nthe second foot"
    (folder / "a.gz").write_bytes(gzip.compress(text.encode(), 1))
    assert [(number, len(name)) for number, name in lake.rows()] == [(1, len(first)), (2, len(second)), (3, 1)]


def test_times_are_converted_by_the_given_zone_or_the_machines(lake: Lake, monkeypatch: pytest.MonkeyPatch) -> None:
    folder = lake.create("text", "col array<string>", parameters=_sparks("csv"))
    (folder / "a").write_text("1,2024-01-01 12:00:00\n2,2050-07-01 12:00:00\n3,2024-01-01T12:00:00Z\n")

    def hours(condition: str = "", time_zone: str | None = None) -> list[int]:
        return [seen.astimezone(UTC).hour for _, seen in lake.rows(condition, time_zone)]

    assert hours(time_zone="Europe/Berlin") == [11, 10, 12]
    assert hours("seen = '2024-01-01 12:00:00'", "-03:00") == [15]
    monkeypatch.setenv("TZ", "America/New_York")
    assert hours() == [17, 16, 12]
    with pytest.raises(errors.InvalidArgumentError, match="no time zone 'Mars'"):
        hours(time_zone="Mars")


def test_hive_takes_the_wall_clock_times_of_other_writers_as_they_are(lake: Lake) -> None:
    noon = datetime(2024, 7, 1, 12)
    folder = lake.create("parquet", "wall timestamp; instant timestamp")
    write_parquet(folder / "a", wall=[noon], instant=[noon.replace(tzinfo=UTC)])
    assert lake.rows(time_zone="Europe/Berlin") == [(noon, noon.replace(hour=14))]


@pytest.mark.parametrize(
    ("form", "columns", "name", "content", "condition", "reason", "words"),
    [
        ("text", "id int", "a.snappy", b"1", "", "file_format", "hadoop_snappy"),
        ("text", "id int", "a.gz", b"not gzip", "", "file_content", "pyarrow says"),
        ("text", "id int", "a.gz", gzip.compress(b"1\n" * 99)[:-12], "", "file_content", "pyarrow says"),
        ("text", "id int", "a", b"1.5", "", "file_content", "in the column id, '1.5'"),
        ("text", "id int", "a", b"0x10", "", "file_content", "0x10"),
        ("text", "name string", "a", b"\xff", "", "file_content", "UTF-8"),
        ("text", "seen timestamp", "a", b"2024-01-01 00:00:00.0000001", "", "file_content", "nanoseconds"),
        ("text", f"a {'array<' * 8}int{'>' * 8}", "a", b"1", "", "table_schema", "8 levels"),
        ("text", "u uniontype<int,string>", "a", b"0", "", "table_schema", "union"),
        ("text", "name string", "a", b"a", "length(name) > 1", "residual", r"length\(name\) > 1"),
        ("text", "name string", "a", b"a", "name = 1", "residual", "name = 1"),
        ("text", "name string", "a", b"a", r"name LIKE 'a\%'", "residual", "backslash"),
        ("csv", "name string", "a", b'a"b', "", "file_content", "quotes"),
        ("json", "id int", "a", b'{"id": "1"}', "", "file_content", "JSON"),
        ("json", "m map<string,int>", "a", b"{}", "", "table_schema", "map"),
        ("orc", "id int", "a", b"not ORC", "", "file_content", "pyarrow says"),
    ],
)
def test_what_cannot_be_read_exactly_is_refused_with_its_reason(
    lake: Lake, form: str, columns: str, name: str, content: bytes, condition: str, reason: str, words: str
) -> None:
    (lake.create(form, columns) / name).write_bytes(content)
    with pytest.raises(errors.UnsupportedError, match=words) as raised:
        lake.rows(condition)
    assert raised.value.reason == reason


@pytest.mark.parametrize("form", ["text", "csv", "json"])
def test_rows_are_counted_by_their_partition_key_alone(lake: Lake, form: str) -> None:
    folder = lake.create(form, "name string", "day int") / "day=1"
    folder.mkdir()
    (folder / "a").write_text("{}\n{}\n")
    lake.client.repair("d", "t")
    assert lake.plan().to_dataset().to_table(["day"]).to_pydict() == {"day": [1, 1]}


def test_numbers_of_any_width_may_not_touch_in_a_pattern_with_an_offset() -> None:
    assert time_patterns.translate("yyyy-MM-dd'T'HH:mm:ss.SSSXXX", is_sparks=True, is_instant=True)
    with pytest.raises(errors.UnsupportedError, match="cannot apply d"):
        time_patterns.translate("yyyyMdXXX", is_sparks=True, is_instant=True)
