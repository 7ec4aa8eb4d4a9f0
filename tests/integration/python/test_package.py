import importlib.metadata
import inspect
import re
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import polyhive
from integration.python.support import DAYS, RELEASES, Scratch, uri_of


def test_the_package_holds_the_library_and_its_modules_and_nothing_to_build_with() -> None:
    files = {str(file) for file in importlib.metadata.files("polyhive") or ()}
    assert {"polyhive/py.typed", "polyhive/lib/libpolyhive.so.0"} <= files
    assert {f"polyhive/lib/polyhive/hive-{release}.so" for release in RELEASES} <= files
    others = {file for file in files if not file.startswith(("polyhive/", "__pycache__/")) and ".dist-info" not in file}
    assert {Path(file).name for file in others} == {"polyhive", "_polyhive_command.py"}  # These make the command.
    assert not [file for file in files if file.endswith((".h", ".hpp", ".cpp", ".a", ".cmake", ".thrift"))]


def test_all_that_is_loaded_comes_from_the_installed_package(scratch: Scratch) -> None:
    assert scratch.client.probe().module == f"hive-{scratch.release}"
    mapped = {Path(line.split(maxsplit=5)[-1]) for line in Path("/proc/self/maps").read_text().splitlines()}
    ours = [file for file in mapped if file.name.startswith(("libpolyhive", "hive-"))]
    assert len(ours) >= 2
    assert all(file.is_relative_to(Path(sys.prefix).resolve()) for file in ours)


def test_no_library_is_looked_for_outside_the_package(tmp_path: Path) -> None:
    files = [file for file in Path(polyhive.__file__).parent.rglob("*") if file.is_file()]
    binaries = [file for file in files if file.read_bytes().startswith(b"\x7fELF")]
    assert {"libpolyhive.so.0", "polyhive-helper"} < {binary.name for binary in binaries}
    for binary in binaries:
        dynamic = subprocess.run(["readelf", "--dynamic", binary], stdout=subprocess.PIPE, text=True, check=True).stdout
        for paths in re.findall(r"\(R(?:UN)?PATH\).*\[(.*)\]", dynamic):
            assert all(path.startswith("$ORIGIN") for path in paths.split(":")), binary
    (tmp_path / "libpugixml.so.1").touch()
    subprocess.run([sys.executable, "-c", "import polyhive"], cwd=tmp_path, check=True)


def test_the_packaged_helper_runs_the_module_in_a_process_of_its_own(scratch: Scratch) -> None:
    program = """
import pathlib, polyhive, sys
client = polyhive.Client(sys.argv[1], settings={"isolation": "process"})
print(*(partition.name for partition in client.list_partitions(database=sys.argv[2], table="t")))
assert "/hive-" not in pathlib.Path("/proc/self/maps").read_text()
"""
    command = [sys.executable, "-c", program, scratch.uri, scratch.name]
    assert subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.split() == DAYS


def test_each_generated_method_reaches_the_library() -> None:
    cancellation = polyhive.Cancellation()
    cancellation.cancel()
    client = polyhive.Client(uri_of("2.3")).with_options(cancellation=cancellation)
    methods = dict(inspect.getmembers(client, inspect.ismethod))
    operations = methods.keys() - {"__init__", "call", "recover", "transaction", "with_options"}
    assert {"probe", "fire_insert_event", "list_partitions", "acquire_lock", "plan_scan", "repair"} < operations
    for name in operations:
        required = [each for each in inspect.signature(methods[name]).parameters.values() if each.default is each.empty]
        # A type makes its own blank value, and an enum's first name is one.
        blanks = {each.name: (typing.get_args(each.annotation) or [each.annotation()])[0] for each in required}
        with pytest.raises(polyhive.Error) as raised:
            methods[name](**blanks)
        assert raised.value.code in ("cancelled", "invalid_argument"), name
        assert "no operation" not in str(raised.value)


def test_error_classes_are_named_after_their_codes() -> None:
    classes = {each.code: each.__name__ for each in polyhive.Error.__subclasses__()}
    assert classes["outcome_unknown"] == "OutcomeUnknownError"
    assert classes["server_error"] == "ServerError"
    assert "unset" not in classes


def test_mypy_accepts_correct_use_and_names_each_mistake(tmp_path: Path) -> None:
    correct = """
import polyhive
from polyhive.model import LockTarget
client = polyhive.Client("thrift://127.0.0.1:1", settings={"prefetch": 0}).with_options(user="a", timeout=1.5)
table = client.get_table(database="d", table="t")
names: list[str] = [column.name for column in table.storage.columns]
client.alter_table(table=table, cascade=True)
days: list[str | None] = [partition.values[0] for partition in client.list_partitions(database="d", table="t")]
with client.acquire_lock(targets=[LockTarget(database="d", type="shared_read")]) as lock:
    number: int = lock.id
missing: type[polyhive.Error] = polyhive.errors.NotFoundError
fields: list[str] = [each.field for each in polyhive.diff(client, "new", jobs=2, on_finding=print).findings]
sizes: list[int] = [file.size for file in client.plan_scan("d", "t", "id > 1").files]
with client.transaction() as tx:
    tx.load_partition("d", "t", "hdfs://lake/staged", ["1", None], replace=True)
"""
    mistakes = {
        'client.list_tables(database="d", patern="x")': 'Unexpected keyword argument "patern"',
        'client.get_table(database="d")': 'Missing positional argument "table"',
        'polyhive.copy(client, "new").findings[0].verdict == "copyed"': "[comparison-overlap]",
        'tx.load_table("d", "t", "/staged", overwrite=True)': 'Unexpected keyword argument "overwrite"',
        "table.storage.locaton": 'has no attribute "locaton"',
        'LockTarget(type="exclusiv")': "[arg-type]",
        'count: str = client.count_partitions(database="d", table="t")': "[assignment]",
    }
    (tmp_path / "use.py").write_text(correct + "\n".join(mistakes))
    command = [sys.executable, "-m", "mypy", "--strict", "--no-error-summary", "use.py"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    errors = [line for line in output.splitlines() if ": error: " in line]
    assert len(errors) == len(mistakes), output
    for number, (error, expected) in enumerate(zip(errors, mistakes.values(), strict=True), correct.count("\n") + 1):
        assert error.startswith(f"use.py:{number}: ")
        assert expected in error
