"""moto on loopback with its signature checks on, in an environment that holds nothing of a real AWS account."""

import json
import os
import socket
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import boto3
import pytest

from integration.glue.front import Front
from integration.glue.library import URI, Client, build_folder
from integration.glue.providers import Providers

_RUN_MOTO = """
import sys
from moto.glue.models import FakeTable
from moto.server import ThreadedMotoServer

# moto gives an updated partition a new time of creation, which would fail a comparison whenever a second had begun.
def update_partition(table, values, given, update=FakeTable.update_partition):
    before = table.partitions.get(str(values))
    update(table, values, given)
    if before:
        table.partitions[str(given["Values"])].creation_time = before.creation_time
FakeTable.update_partition = update_partition

server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
"""

NO_KEYS = {"glue.access_key_id": None, "glue.secret_access_key": None}

Connect = Callable[..., Client]
Serve = Callable[[], str]


@dataclass
class Moto:
    port: int
    key: str = "made-up"
    secret: str = "made-up"

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def client(self, service: str) -> Any:
        return boto3.client(
            service, "eu-west-1", endpoint_url=self.url, aws_access_key_id=self.key, aws_secret_access_key=self.secret
        )


@pytest.fixture(scope="session", autouse=True)
def sealed_environment(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("AWS_", "HIVE_", "HADOOP_", "POLYHIVE_CONFIG")) or name.lower().endswith("_proxy"):
            del os.environ[name]
    os.environ.update(
        HOME=str(home),
        XDG_CONFIG_HOME=str(home),
        AWS_CONFIG_FILE=str(home / "config"),
        AWS_SHARED_CREDENTIALS_FILE=str(home / "credentials"),
        AWS_EC2_METADATA_DISABLED="true",
    )
    # A service that a test has not given an endpoint is looked for at a port where nothing listens.
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        os.environ["AWS_ENDPOINT_URL"] = f"http://127.0.0.1:{silent.getsockname()[1]}"
        yield


@pytest.fixture
def aws(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The folder of AWS's two files."""
    (tmp_path / ".aws").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("AWS_CONFIG_FILE", "~/.aws/config")
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / ".aws/credentials"))
    return tmp_path / ".aws"


@pytest.fixture
def providers(monkeypatch: pytest.MonkeyPatch) -> Iterator[Providers]:
    server = Providers()
    monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
    yield server
    server.close()


@pytest.fixture(scope="session")
def moto(sealed_environment: None, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Moto]:
    # Three calls make a user, and every later one must have that user's signature.
    environment = os.environ | {"INITIAL_NO_AUTH_ACTION_COUNT": "3"}
    with (
        (tmp_path_factory.mktemp("moto") / "log").open("w") as log,
        subprocess.Popen(
            [sys.executable, "-c", _RUN_MOTO],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
        ) as process,
    ):
        assert process.stdout
        port = int(process.stdout.readline())
        iam = Moto(port).client("iam")
        policy = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}
        iam.create_user(UserName="ada")
        iam.put_user_policy(UserName="ada", PolicyName="all", PolicyDocument=json.dumps(policy))
        key = iam.create_access_key(UserName="ada")["AccessKey"]
        yield Moto(port, key["AccessKeyId"], key["SecretAccessKey"])


@pytest.fixture(scope="session")
def boto(moto: Moto) -> Any:
    client = moto.client("glue")
    client.create_database(DatabaseInput={"Name": "default"})
    return client


@pytest.fixture
def front(moto: Moto, boto: Any) -> Iterator[Front]:
    server = Front(moto.port, boto)
    yield server
    server.close()
    assert server.objections == []


@pytest.fixture
def connect(moto: Moto, front: Front) -> Iterator[Connect]:
    """Opens clients of the front. Settings replace the usual ones, and None removes one."""
    clients = []

    def open_client(settings: dict[str, str | None] | None = None) -> Client:
        usual = {"glue.endpoint": front.url, "glue.access_key_id": moto.key, "glue.secret_access_key": moto.secret}
        chosen = {**usual, "retry.retries": "0", **(settings or {})}
        clients.append(Client({key: value for key, value in chosen.items() if value is not None}))
        return clients[-1]

    yield open_client
    for client in clients:
        client.close()


@pytest.fixture
def call(connect: Connect) -> Client:
    return connect()


@pytest.fixture
def config(moto: Moto, front: Front, tmp_path: Path) -> Path:
    """A file of settings whose default metastore, `lake`, is the front."""
    file = tmp_path / "config.toml"
    file.write_text(
        f'default = "lake"\n[metastores.lake]\nuri = "{URI}"\n'
        f'glue = {{ endpoint = "{front.url}", access_key_id = "{moto.key}", secret_access_key = "{moto.secret}" }}\n'
    )
    return file


@pytest.fixture
def serve(config: Path) -> Iterator[Serve]:
    """Starts daemons, and returns their URIs."""
    with ExitStack() as stack:

        def start() -> str:
            words = ["serve", "--config", str(config), "--metastore-listen=127.0.0.1:0", "--format=json"]
            daemon = stack.enter_context(
                subprocess.Popen([build_folder() / "bin/polyhive", *words], stdout=subprocess.PIPE)
            )
            stack.callback(daemon.terminate)
            assert daemon.stdout
            return str(json.loads(daemon.stdout.readline())["metastore"])

        yield start


@pytest.fixture
def uri(serve: Serve) -> str:
    return serve()


@pytest.fixture
def database(boto: Any) -> str:
    name = f"db_{uuid.uuid4().hex}"
    boto.create_database(DatabaseInput={"Name": name})
    return name


@pytest.fixture
def orders(call: Client, front: Front, database: str) -> dict[str, str]:
    """The names of an external table that is partitioned by `k`."""
    storage = {"columns": [{"name": "id", "type": "bigint"}], "location": "s3://lake/orders"}
    table = {"database": database, "name": "orders", "type": "EXTERNAL_TABLE", "storage": storage}
    call("create_table", table=table | {"partition_keys": [{"name": "k", "type": "string"}]})
    front.requests.clear()
    return {"database": database, "table": "orders"}
