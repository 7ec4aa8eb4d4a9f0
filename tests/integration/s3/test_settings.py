"""Where the settings come from, what is said of bad ones, and `doctor`."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from integration.s3.lake import Lake
from integration.s3.relay import Relay, Reply, Request, fault
from support.s3 import minio


def _site(lake: Lake, properties: Mapping[str, str]) -> str:
    entries = (
        f"<property><name>fs.s3a.{key}</name><value>{text}</value></property>" for key, text in properties.items()
    )
    (lake.folder / "core-site.xml").write_text(f"<configuration>{''.join(entries)}</configuration>")
    (lake.folder / "hive-site.xml").write_text("<configuration/>")
    return str(lake.folder)


def test_the_variables_of_aws_are_enough(small: Lake, relay: Relay) -> None:
    small.settings = {}
    small.variables = {"AWS_ENDPOINT_URL": relay.url, "AWS_REGION": "eu-north-1"}
    small.variables |= {"AWS_ACCESS_KEY_ID": minio.KEY, "AWS_SECRET_ACCESS_KEY": minio.SECRET}
    moved = Reply(301, fault(301, "PermanentRedirect").body, {"x-amz-bucket-region": minio.REGION})

    def region_of(request: Request) -> str:
        return request.headers["authorization"].split("/")[2]

    relay.rule = lambda request: None if region_of(request) == minio.REGION else moved
    assert small.planned("t") == ["old"]
    assert list(map(region_of, relay.requests)) == ["eu-north-1", minio.REGION]


def test_the_settings_of_a_bucket_replace_the_general_ones(small: Lake) -> None:
    own = {key.replace("s3.", "s3.bucket.lake."): value for key, value in small.settings.items()}
    general = {"s3.access_key_id": "wrong", "s3.secret_access_key": "wrong", "s3.session_token": "wrong"}
    small.settings = {**general, **own, "s3.bucket.lake.other.region": "wrong"}
    assert small.planned("t") == ["old"]


def test_deletable_roots_are_refused_for_one_bucket(small: Lake) -> None:
    small.settings["s3.bucket.lake.deletable_roots"] = "s3://lake/db"
    assert "list its folders in s3.deletable_roots" in small.refusal("files", "db.t")


@pytest.mark.parametrize("scope", ["", "bucket.lake."])
def test_site_files_give_the_store_the_keys_and_the_encryption(small: Lake, relay: Relay, scope: str) -> None:
    given = {"endpoint": urlsplit(relay.url).netloc, "access.key": minio.KEY, "secret.key": minio.SECRET}
    given |= {"server-side-encryption-algorithm": "AES256", "path.style.access": "true"}
    general = {"connection.ssl.enabled": "false", "access.key": "wrong", "secret.key": "wrong"}
    site = _site(small, general | {scope + key: value for key, value in given.items()})
    small.settings = {}
    load = f"LOAD DATA INPATH '{small.uri('staged/a')}' INTO TABLE db.t"
    small.run("-m", "lake", "--hive-site", site, "sql", "-e", load)
    assert small.get("db/t/a")["ServerSideEncryption"] == "AES256"
    assert len(small.run("-m", f"local:{small.folder}/store.db", "--hive-site", site, "files", "db.t")) == 2


@pytest.mark.parametrize("scope", ["", "bucket.lake."])
def test_our_own_settings_replace_those_of_a_site_file(small: Lake, scope: str) -> None:
    small.settings = {key.replace("s3.", f"s3.{scope}"): value for key, value in small.settings.items()}
    site = _site(small, {f"{scope}{key}": "wrong" for key in ("access.key", "secret.key", "session.token")})
    assert len(small.run("-m", "lake", "--hive-site", site, "files", "db.t")) == 1


@pytest.mark.parametrize(("path_style", "host"), [("true", "localhost"), ("false", "lake.localhost")])
def test_https_goes_through_the_proxy_by_path_or_by_host(
    small: Lake, relay: Relay, certificates: Path, path_style: str, host: str
) -> None:
    small.settings |= {"s3.endpoint": f"localhost:{relay.server_port}", "s3.path_style": path_style}
    small.variables["HTTPS_PROXY"] = relay.url
    assert "certificate" in small.refusal("files", "db.t")
    small.settings["s3.trust_store"] = str(certificates / "public.crt")
    small.sql(f"LOAD DATA INPATH '{small.uri('staged')}' OVERWRITE INTO TABLE db.t")
    assert small.contents() == {"db/t/a": "10\n", "db/t/b": "11\n"}
    assert (
        set(relay.tunnels) == {request.headers["host"] for request in relay.requests} == {f"{host}:{relay.server_port}"}
    )


def test_a_bad_setting_is_named_and_no_secret_is_shown(small: Lake, relay: Relay) -> None:
    good = small.settings
    faults = {
        "SignatureDoesNotMatch": {"s3.secret_access_key": "hunter2"},
        "InvalidAccessKeyId": {"s3.access_key_id": "unknown"},
        "AccessDenied": {"s3.anonymous": "true"},
        "no storage setting s3.secret_key": {"s3.secret_key": "hunter2"},
        "cannot hold a user or a password": {"s3.endpoint": relay.url.replace("//", "//ann:hunter2@")},
        "s3.endpoint cannot have a query": {"s3.endpoint": f"{relay.url}/?key=hunter2"},
        "is no region": {"s3.region": "eu/west"},
        "s3.path_style is": {"s3.path_style": "maybe"},
        "from 5MiB to 5GiB": {"s3.part_size": "1MiB"},
        "s3.retries is": {"s3.retries": "256"},
        "choose SSE-S3": {"s3.encryption": "CSE-KMS"},
        "needs s3.encryption": {"s3.encryption_key": "hunter2"},
        "32 bytes in base64": {"s3.encryption": "SSE-C", "s3.encryption_key": "hunter2"},
        "must start with https://": {"s3.encryption": "SSE-C", "s3.encryption_key": f"hunter2{'A' * 36}="},
    }
    for message, settings in faults.items():
        small.settings = good | settings
        for words in (("files", "db.t"), ("doctor", "db")):
            printed = small.refusal(*words)
            assert message in printed
            assert "hunter2" not in printed


def test_a_missing_bucket_is_no_empty_table(lake: Lake) -> None:
    lake.create("t", "k", location="s3://misspelled/t")
    lake.create("flat", location="s3://misspelled/flat")
    for words in (("files", "db.flat"), ("repair", "db.t")):
        assert "NoSuchBucket" in lake.refusal(*words)


def test_keys_in_a_location_are_refused_and_not_shown(lake: Lake) -> None:
    lake.create("t", location="s3a://ann:hunter2@lake/t")
    process = lake.start("files", "db.t")
    printed = "".join(process.communicate())
    assert "a bucket's name alone" in printed
    assert "hunter2" not in printed


def test_doctor_checks_the_database_and_the_roots(small: Lake) -> None:
    def storage_steps() -> list[tuple[str, str]]:
        steps = small.run("doctor", "db")
        assert minio.SECRET not in str(steps)
        return [(each["subject"], each["detail"].partition(",")[0]) for each in steps if each["step"] == "storage"]

    small.settings["s3.deletable_roots"] = small.uri("later")
    assert storage_steps() == [(small.uri("db"), "it is there"), (small.uri("later"), "the storage answers")]
    small.settings["s3.deletable_roots"] = "/warehouse"
    assert "give folders such as" in small.refusal("doctor", "db")
    small.settings = {}
    assert storage_steps() == [(small.uri("db"), "not set up")]
    small.variables = {"AWS_ENDPOINT_URL": small.s3.meta.endpoint_url}
    small.variables |= {"AWS_ACCESS_KEY_ID": minio.KEY, "AWS_SECRET_ACCESS_KEY": "wrong"}
    assert "SignatureDoesNotMatch" in small.refusal("doctor", "db")
