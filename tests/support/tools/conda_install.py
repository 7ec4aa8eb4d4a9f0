"""Installs packages from conda-forge. It runs in its own environment, on machines that have no micromamba."""

import argparse
import asyncio
import os
import re
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract


async def _install(specs: list[str], prefix: Path, dependencies: bool, seen_as: str | None) -> None:
    virtual = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=virtual)
    names = [re.split("[=<>]", spec)[0] for spec in specs]
    wanted = [record for record in records if dependencies or record.name.normalized in names]
    if not dependencies and wanted[0].subdir == "noarch":  # Installing one would take a Python to install it for.
        await download_and_extract(rattler.Client(), wanted[0].url, prefix, wanted[0].sha256)
    else:
        await rattler.install(wanted, prefix, show_progress=False, alternative_target_prefix=seen_as)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-deps", action="store_true")
    parser.add_argument("--relocate-prefix")
    parser.add_argument("prefix", type=Path)
    parser.add_argument("specs", nargs="+")
    options = parser.parse_args()
    asyncio.run(_install(options.specs, options.prefix, not options.no_deps, options.relocate_prefix))
    # The threads of py-rattler outlive its calls, and can crash an interpreter that is shutting down.
    os._exit(0)
