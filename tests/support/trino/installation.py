"""Fetches a release of Trino, with its Hive and Iceberg plugins alone."""

import shutil
import tarfile
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from support.tools import conda, maven
from support.tools.cache import cached_folder

_PLUGINS = ("hive", "iceberg")


def _from_conda(version: str, home: Path) -> None:
    prefix = home / "prefix"
    conda.install(f"Trino {version}", [f"trino-server={version}"], prefix, dependencies=False)
    for part in ("lib", *(f"plugin/{name}" for name in _PLUGINS)):
        shutil.copytree(prefix / "opt/trino-server" / part, home / part)
    shutil.rmtree(prefix)


def _from_maven(version: str, home: Path) -> None:
    names = (f"server-core:{version}:tar.gz", *(f"{name}:{version}:zip" for name in _PLUGINS))
    server, *plugins = maven.fetch(f"Trino {version}", [maven.alone(f"io.trino:trino-{name}") for name in names])
    (home / "lib").mkdir()
    with tarfile.open(server) as members:
        for member in members:
            path = Path(member.name)
            if path.parent.name == "lib" and (content := members.extractfile(member)):
                (home / "lib" / path.name).write_bytes(content.read())
    for name, plugin in zip(_PLUGINS, plugins, strict=True):
        with zipfile.ZipFile(plugin) as archive:
            archive.extractall(home / "plugin")
        (home / f"plugin/trino-{name}-{version}").rename(home / "plugin" / name)


@dataclass(frozen=True)
class Release:
    """`local_files` are the properties with which a catalog reads and writes `file:` locations.

    Trino's own file system for those lists files under another scheme. Its Hive connector then does not find them,
    and `needs_s3`.
    """

    version: str
    java: range
    fetch: Callable[[str, Path], None]
    local_files: Mapping[str, str]
    needs_s3: bool


_ALL = (
    Release("434", range(17, 18), _from_conda, {}, needs_s3=False),
    Release(
        "476", range(25, 26), _from_maven, {"fs.native-local.enabled": "true", "local.location": "/"}, needs_s3=True
    ),
)

RELEASES: Mapping[str, Release] = {release.version: release for release in _ALL}


def install(release: Release) -> Path:
    """Returns a folder with `lib` and `plugin`."""
    return cached_folder(f"trino/{release.version}", _PLUGINS, lambda home: release.fetch(release.version, home))
