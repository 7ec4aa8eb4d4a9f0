"""Finds the packages and the secured servers."""

import json
import os
from pathlib import Path

from dev.package.command import DIST, version
from support.tools import conda
from support.tools.cache import cached_folder

SECURED = Path(os.environ["POLYHIVE_TEST_SECURED"])
TARBALL = DIST / f"polyhive-{version()}-linux-x86_64.tar.gz"
(WHEEL,) = DIST.glob("*.whl")


def secured_uri(server: str) -> str:
    return str(json.loads((SECURED / "servers.json").read_text())[server])


def conda_python(release: str) -> Path:
    """Returns the prefix of an interpreter that needs nothing of the system but glibc."""

    def fill(folder: Path) -> None:
        conda.install(
            f"Python {release}", [f"python={release}", "python-gil", "pip"], folder / "prefix", dependencies=True
        )

    return cached_folder("python/conda", release, fill) / "prefix"
