"""Runs a test program beside metastores of its own, which it finds in POLYHIVE_TEST_OWN_METASTORES as NAME=URI."""

import argparse

from support.servers import wrapper
from support.servers.metastore import Metastore, Options, start_all
from support.servers.releases import RELEASES
from support.tools.console import exit_with, say

_DATABASES = {
    "derby": Options(),
    # Many sites limit how many partitions one request may ask for.
    "postgresql": Options(database="postgresql", settings={"hive.metastore.limit.partition.request": "90"}),
    "mariadb": Options(database="mariadb"),
    # The driver turns other characters into question marks, in queries too. So they reach even a partition's name.
    "latin1": Options(database="mariadb", jdbc_parameters={"characterEncoding": "latin1"}),
    "utf8": Options(database="mariadb"),
}

# Hive's schema for MySQL is in Latin-1. Sites with other text convert the columns that hold it, as `utf8` does.
_TO_UTF8 = "".join(
    f"ALTER TABLE {table} MODIFY {column} varchar({size}) CHARACTER SET utf8mb3 COLLATE utf8mb3_bin;"
    for table, column, size in (
        ("PARTITIONS", "PART_NAME", 767),
        ("PARTITION_KEY_VALS", "PART_KEY_VAL", 256),
        ("SDS", "LOCATION", 4000),
    )
)


def _servers(text: str) -> list[tuple[str, str]]:
    """Returns the release and the database of each."""
    chosen = []
    for name in text.split(","):
        release, _, database = name.partition("/")
        if release not in RELEASES:
            raise argparse.ArgumentTypeError(f"no release is named {release!r}; choose from {', '.join(RELEASES)}")
        if database and database not in _DATABASES:
            raise argparse.ArgumentTypeError(f"no database is named {database!r}; choose from {', '.join(_DATABASES)}")
        chosen.append((release, database or "derby"))
    return chosen


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m support.servers", description=__doc__)
    parser.add_argument(
        "--start",
        required=True,
        type=_servers,
        metavar="RELEASE[/DATABASE],...",
        help=f"the databases are {', '.join(_DATABASES)}",
    )
    parser.add_argument("--as-shared", action="store_true", help="stand in for the servers that ./dev test starts")
    wrapper.add_arguments(parser, default_instance="own")
    options = parser.parse_args()
    servers = {
        (release, database): Metastore(RELEASES[release], f"{options.instance}/{database}")
        for release, database in options.start
    }
    with wrapper.owning(options.instance):
        try:
            start_all({server: _DATABASES[database] for (_, database), server in servers.items()})
            for server in (server for (_, database), server in servers.items() if database == "utf8"):
                server.database_servers["mariadb"].execute("Converting columns to UTF-8", _TO_UTF8)
            pairs = " ".join(f"{'/'.join(name)}={server.running_uri()}" for name, server in servers.items())
            say(f"Ready: POLYHIVE_TEST_OWN_METASTORES='{pairs}'")
            variables = {"POLYHIVE_TEST_OWN_METASTORES": pairs}
            if options.as_shared:
                variables["POLYHIVE_TEST_METASTORES"] = " ".join(
                    f"{release}={server.running_uri()}" for (release, _), server in servers.items()
                )
            return wrapper.run_program([options.program, *options.arguments], variables)
        finally:
            # This also removes the temporary folders of the databases.
            for server in servers.values():
                server.stop()


if __name__ == "__main__":
    exit_with(main)
