"""The real servers that the rows start from, and their tables. The servers keep their data in PostgreSQL.

Tables are made through the server. Their partitions and copies are then written straight into its database, as the
server would have stored them, since half a million would take it an hour.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template

from support.servers import releases
from support.servers.installation import install, schema_script
from support.servers.metastore import Metastore, Options
from support.servers.postgresql import PostgreSql
from support.servers.releases import Release
from support.tools import cmake, maven, packages
from support.tools.console import output_of

RELEASE = releases.RELEASES["2.3"]
NEWEST_RELEASE = releases.RELEASES["4.2"]
RELEASES = (RELEASE, NEWEST_RELEASE)
DATABASE = "sales"

REGIONS = 100
_SUBJECTS = [
    "order",
    "customer",
    "product",
    "shipment",
    "payment",
    "store",
    "campaign",
    "invoice",
    "supplier",
    "refund",
]
_ASPECTS = {"id": "bigint", "name": "string", "amount": "decimal(18,2)", "updated_at": "timestamp", "status": "string"}
_COLUMNS = ", ".join(f"{subject}_{aspect} {type_}" for subject in _SUBJECTS for aspect, type_ in _ASPECTS.items())

# Each keeps 1% of the orders, and means the same in SQL and in the metastore's own filter language.
EQUALITY_FILTER = "region = 'region-42'"
RANGE_FILTER = "day >= '2024-02-15' and day < '2024-02-16'"
FILTER_OF_ALL = "day >= '2024-01-01'"

# With the compiler and the collector that a real server would have.
SERVER = Options(database="postgresql", cheap=False, jvm_options=("-Xmx2g",))


@dataclass(frozen=True)
class Table:
    """It has 50 columns, and a partition for each day from 2024 on and each region."""

    name: str
    days: int
    first_id: int  # Of its rows in the database, far above those that the server gives out.

    @property
    def partitions(self) -> int:
        return self.days * REGIONS


ORDERS = Table("orders", 100, 1_000_000)
HISTORY = Table("history", 5000, 2_000_000)

# A database of many tables without partitions, which is the same on every server.
CATALOG = "catalog"
CATALOG_TABLES = 5000


def run_sql(server: Metastore, statements: str) -> str:
    return output_of([cmake.BUILD / "bin/polyhive", "-m", server.running_uri(), "sql", "-e", statements])


def write_rows(server: Metastore, activity: str, script: str, **values: object) -> None:
    """Runs a script of the folder sql/ in the server's database."""
    text = Template((Path(__file__).with_name("sql") / script).read_text()).substitute(values)
    server.database_servers["postgresql"].execute(activity, text)


def add_table(server: Metastore, table: Table) -> None:
    """Does nothing if the server has it."""
    if table.name in run_sql(server, f"CREATE DATABASE IF NOT EXISTS {DATABASE}; SHOW TABLES IN {DATABASE}").split():
        return
    keys = "PARTITIONED BY (day string, region string)"
    run_sql(server, f"CREATE EXTERNAL TABLE {DATABASE}.{table.name} ({_COLUMNS}) {keys} STORED AS PARQUET")
    activity = f"Adding {table.partitions:,} partitions"
    write_rows(server, activity, "partitions.sql", regions=REGIONS, **vars(table))


def add_catalog(server: Metastore) -> None:
    """Each table has ten columns, statistics of one, and a grant. Does nothing if the server has them."""
    if CATALOG in run_sql(server, "SHOW DATABASES").split():
        return
    table, lake = f"{CATALOG}.report", "file:/tmp/polyhive-benchmark"
    columns = ", ".join(f"{subject}_id bigint" for subject in _SUBJECTS)
    run_sql(
        server,
        f"CREATE DATABASE {CATALOG} LOCATION '{lake}';"
        f" CREATE EXTERNAL TABLE {table} ({columns}) STORED AS PARQUET LOCATION '{lake}/report';"
        f" ALTER TABLE {table} UPDATE STATISTICS FOR COLUMN order_id SET ('numNulls' = '0', 'numDVs' = '90');"
        f" GRANT SELECT ON TABLE {table} TO USER analyst",
    )
    activity = f"Adding {CATALOG_TABLES:,} tables"
    write_rows(server, activity, "tables.sql", name="report", count=CATALOG_TABLES - 1, first_id=3_000_000)


def fetch() -> None:
    """Gets all that a server of RELEASE needs, so that it can start where there is no network."""
    install(RELEASE)
    packages.install(PostgreSql.debian_packages)
    maven.fetch("PostgreSQL's driver", [PostgreSql.driver])
    schema_script(RELEASE.schema, PostgreSql.dialect)


def start(server: Metastore, *jvm_options: str) -> None:
    """Starts the server unless it runs, and gives it the orders."""
    server.start(replace(SERVER, jvm_options=(*SERVER.jvm_options, *jvm_options)))
    add_table(server, ORDERS)


@contextmanager
def serving(release: Release, instance: str) -> Iterator[Metastore]:
    """Yields a server with the orders. One that was running is left so."""
    server = Metastore(release, instance)
    was_running = server.uri() is not None
    try:
        start(server)
        yield server
    finally:
        if not was_running:
            server.stop()
