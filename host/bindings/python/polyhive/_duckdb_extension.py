"""Loads the extension that shows metastores as DuckDB's catalogs."""

import ctypes
import os
import sys
from pathlib import Path
from typing import Any

from polyhive.errors import InvalidArgumentError, UnsupportedError

_PACKAGED = Path(__file__).with_name("lib") / "polyhive.duckdb_extension"


def load_duckdb_extension(connection: Any, path: str | os.PathLike[str] | None = None) -> None:
    """Lets the connection's database ATTACH '...' (TYPE polyhive).

    connection: From `duckdb.connect(config={"allow_unsigned_extensions": True})`.
    path: An extension to load in place of the package's own.
    """
    if path is None and not _PACKAGED.exists():
        raise UnsupportedError(
            "this package was built without DuckDB's extension; docs/reference/duckdb.md says how to add it"
        )
    if connection.execute("SELECT current_setting('allow_unsigned_extensions')").fetchone() != (True,):
        raise InvalidArgumentError(
            "DuckDB loads this extension only after duckdb.connect(config={'allow_unsigned_extensions': True})"
        )
    # The extension takes DuckDB's code from its module, whose symbols Python has kept private.
    ctypes.CDLL(sys.modules["_duckdb"].__file__, os.RTLD_GLOBAL | os.RTLD_NOLOAD)
    quoted = str(Path(path or _PACKAGED).absolute()).replace("'", "''")
    connection.execute(f"LOAD '{quoted}'")
