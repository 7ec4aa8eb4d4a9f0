"""Builds, tests, lints and measures Polyhive, and runs real Hive metastores. Installs whatever is missing."""

import argparse
import os
import sys
from collections.abc import Mapping, Sequence
from typing import NoReturn, get_args

from benchmarks import command as benchmarks
from dev.lint import lint
from dev.package.command import package
from dev.reference.command import write_reference
from dev.suites import run_tests
from support.servers.metastore import Database, Metastore, Options, running
from support.servers.releases import COMMON_RELEASES, RELEASES
from support.servers.wrapper import instance_name
from support.tools import cmake, duckdb, sanitizers
from support.tools.console import DevError, exit_with, output_as_progress, run, say

_DEMO_RELEASES = ("2.3", list(COMMON_RELEASES)[-1])


def _demo() -> None:
    modules = "all" if cmake.has_whole_build() else ";".join((*_DEMO_RELEASES, "local"))
    servers = [Metastore(RELEASES[name]) for name in _DEMO_RELEASES]
    with running(servers, meanwhile=lambda: cmake.build("polyhive_product", "polyhive_demo", modules=modules)) as uris:
        run([cmake.BUILD / "bin/polyhive-demo", *uris.values()])


def _duckdb(arguments: Sequence[str]) -> NoReturn:
    with output_as_progress():
        cmake.build("polyhive_duckdb", with_duckdb=True)
    command = [*duckdb.shell_with(cmake.BUILD), *arguments]
    os.chdir(os.environ.get("POLYHIVE_DEV_FOLDER", "."))
    os.execv(command[0], command)


def _jdbc_parameter(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError("write NAME=VALUE")
    return name, value


def _metastore(action: str, release: str, instance: str, database: Database | None, jdbc: Mapping[str, str]) -> None:
    server = Metastore(RELEASES[release], instance)
    if action == "start":
        is_new = server.start(Options(database=database or "derby", jdbc_parameters=jdbc))
        if not is_new and (jdbc or database not in (None, server.database())):
            raise DevError(
                f"Hive {release} is already running on {server.database()}; stop it, or give --instance NAME"
            )
        print(server.running_uri())
    else:
        say(f"Stopped Hive {release}" if server.stop() else f"Hive {release} is not running")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="./dev", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("demo", help="use two Hive releases from one process")
    commands.add_parser("build", help="build the product in build/release")
    commands.add_parser("package", help="write the wheel, the archives and the Debian package to build/dist")
    commands.add_parser("docs", help="rewrite the generated parts of docs/reference")
    commands.add_parser("duckdb", help="run DuckDB's shell with the extension; other arguments go to the shell")
    test = commands.add_parser(
        "test", help="test against real servers", epilog="Other arguments go to ctest.", allow_abbrev=False
    )
    test.add_argument("--full", action="store_true", help="include the slow tests, labelled `full`")
    test.add_argument("--sanitize", choices=sanitizers.PRESETS, help="test a build that has this sanitizer")
    benchmarks.add_arguments(commands.add_parser("bench", help="measure Polyhive beside its rivals"))
    linter = commands.add_parser("lint", help="check formats and static rules")
    linter.add_argument("--fix", action="store_true", help="apply the formatters, and leave out clang-tidy")
    metastore = commands.add_parser("metastore", help="start a real metastore and print its URI, or stop it")
    metastore.add_argument("action", choices=("start", "stop"))
    metastore.add_argument("release", choices=RELEASES)
    metastore.add_argument(
        "--instance", default="default", type=instance_name, help="a name for a further server of the release"
    )
    metastore.add_argument("--database", choices=get_args(Database), help="where it keeps its data; by default Derby")
    metastore.add_argument(
        "--jdbc",
        action="append",
        default=[],
        type=_jdbc_parameter,
        metavar="NAME=VALUE",
        help="a parameter for the URL of PostgreSQL or MariaDB",
    )
    return parser


def main() -> int:
    if sys.argv[1:2] == ["duckdb"]:
        _duckdb(sys.argv[2:])
    parser = _parser()
    options, others = parser.parse_known_args()
    if others and options.command != "test":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    match options.command:
        case "demo":
            _demo()
        case "build":
            cmake.build("polyhive_product")
        case "package":
            package()
        case "docs":
            write_reference()
        case "test":
            run_tests(options.sanitize or "release", options.full, [word for word in others if word != "--"])
        case "bench":
            benchmarks.bench(options)
        case "lint":
            lint(options.fix)
        case "metastore":
            _metastore(options.action, options.release, options.instance, options.database, dict(options.jdbc))
    return 0


if __name__ == "__main__":
    exit_with(main)
