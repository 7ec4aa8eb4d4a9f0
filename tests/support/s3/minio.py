"""MinIO on loopback, with made-up keys. It checks signatures, and encrypts with a key of its own."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from support.servers.daemon import HOST, Daemon
from support.servers.wrapper import owning
from support.tools import conda
from support.tools.cache import cached_folder
from support.tools.console import Command

BUCKET = "lake"
REGION = "us-east-1"
KEY = "made-up-key"
SECRET = "made-up-secret"
KMS_KEY = "made-up-kms-key"

_PACKAGE = "minio-server"


def _prepare(folder: Path, port: int, certificates: Path | None) -> Command:
    home = cached_folder(
        "minio", _PACKAGE, lambda home: conda.install("MinIO", [_PACKAGE], home / "prefix", dependencies=False)
    )
    (folder / "data" / BUCKET).mkdir(parents=True)
    return [
        *("env", "-i", f"HOME={folder}", f"MINIO_ROOT_USER={KEY}", f"MINIO_ROOT_PASSWORD={SECRET}"),
        *("MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_DOMAIN=localhost", f"MINIO_SITE_REGION={REGION}"),
        f"MINIO_KMS_SECRET_KEY={KMS_KEY}:{base64.b64encode(bytes(32)).decode()}",
        *(home / "prefix/bin/minio", "server", "--address", f"{HOST}:{port}", folder / "data"),
        *(("--certs-dir", certificates) if certificates else ()),
    ]


@contextmanager
def running(instance: str, certificates: Path | None = None) -> Iterator[str]:
    """Yields the endpoint of a store with the empty BUCKET. With public.crt and private.key in a folder, it has TLS."""
    with owning(instance) as folder:
        server = Daemon("MinIO", folder / "server")
        server.start(lambda port: _prepare(server.folder, port, certificates), rb"API: http")
        yield f"{'https' if certificates else 'http'}://{HOST}:{server.running_port()}"


def storage_settings(endpoint: str) -> dict[str, str]:
    return {"s3.endpoint": endpoint, "s3.region": REGION, "s3.access_key_id": KEY, "s3.secret_access_key": SECRET}
