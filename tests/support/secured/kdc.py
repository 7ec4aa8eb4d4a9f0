"""A real MIT Kerberos realm on loopback."""

import os
import shlex
import shutil
from pathlib import Path

from support.servers.daemon import HOST, Daemon
from support.tools import conda
from support.tools.cache import cached_folder
from support.tools.console import Command, output_of

REALM = "POLYHIVE.TEST"
# It trusts the first. Only [domain_realm] says that the hosts of lake.example are in it.
_PARTNER = "PARTNER.TEST"

# By the name of the keytab: the principal and the longest life of its tickets.
_PRINCIPALS = {
    "hive": ("hive/localhost", "10h"),
    "http": ("HTTP/localhost", "10h"),
    "alice": ("alice", "10h"),
    "bob": ("bob", "10h"),
    "brief": ("brief", "6s"),
    "partner": (f"hive/hms.lake.example@{_PARTNER}", "10h"),
}
# An expired ticket passes for this long. A busy server must also read a fresh authenticator within it.
_CLOCK_SKEW_SECONDS = 3
_PROGRAMS = ("krb5kdc", "kdb5_util", "kadmin.local", "kinit")


def _programs() -> dict[str, str]:
    """Debian's packages of the KDC enable a system service, so a missing one comes from conda-forge."""
    for path in (None, "/usr/sbin:/usr/bin"):
        found = {name: program for name in _PROGRAMS if (program := shutil.which(name, path=path))}
        if len(found) == len(_PROGRAMS):
            return found
    spec = "krb5=1.21"
    folder = cached_folder(
        "kerberos/krb5",
        spec,
        lambda folder: conda.install("MIT Kerberos", [spec], folder / "prefix", dependencies=True),
    )
    return {name: str(next(folder.glob(f"prefix/*bin/{name}"))) for name in _PROGRAMS}


def _client_profile(files: Path, port: int) -> str:
    """Nothing is looked up in DNS, and the developer's own tickets and keytabs stay out of reach."""
    return f"""\
[libdefaults]
  default_realm = {REALM}
  clockskew = {_CLOCK_SKEW_SECONDS}
  dns_lookup_kdc = false
  dns_lookup_realm = false
  dns_uri_lookup = false
  dns_canonicalize_hostname = false
  rdns = false
  qualify_shortname = ""
  udp_preference_limit = 1
  default_ccache_name = FILE:{files / "default.ccache"}
  default_client_keytab_name = FILE:{files / "absent.keytab"}

[realms]
  {REALM} = {{
    kdc = {HOST}:{port}
  }}
  {_PARTNER} = {{
    kdc = {HOST}:{port}
  }}

[domain_realm]
  localhost = {REALM}
  .lake.example = {_PARTNER}
"""


def _server_profile(state: Path, port: int) -> str:
    return f"""\
[kdcdefaults]
  kdc_listen = {HOST}:{port}
  kdc_tcp_listen = {HOST}:{port}
  kdc_tcp_listen_backlog = 128

[realms]
  {REALM} = {{
    database_name = {state / "principals"}
    key_stash_file = {state / "stash"}
    supported_enctypes = aes256-cts-hmac-sha1-96:normal aes128-cts-hmac-sha1-96:normal
    max_life = 10h
    max_renewable_life = 1h
  }}
  {_PARTNER} = {{
    database_name = {state / "partners"}
    key_stash_file = {state / "partners-stash"}
  }}

[logging]
  default = STDERR
"""


def forget_own_tickets() -> None:
    """These variables would override krb5.conf, and kinit would then replace the developer's own tickets."""
    for variable in ("KRB5CCNAME", "KRB5_KTNAME", "KRB5_CLIENT_KTNAME"):
        os.environ.pop(variable, None)


def start_kdc(state: Path, files: Path) -> None:
    """Writes krb5.conf, the keytabs and a kinit to `files`. The KDC ends with the calling thread at the latest."""
    programs = _programs()
    profile = f"KRB5_CONFIG={files / 'krb5.conf'}"
    in_realm = ["env", profile, f"KRB5_KDC_PROFILE={state / 'kdc.conf'}"]

    def prepare(port: int) -> Command:
        (files / "krb5.conf").write_text(_client_profile(files, port))
        (state / "kdc.conf").write_text(_server_profile(state, port))
        admin = {
            realm: [*in_realm, programs["kadmin.local"], "-r", realm, "-p", "admin"] for realm in (REALM, _PARTNER)
        }
        for realm, command in admin.items():
            output_of([*in_realm, programs["kdb5_util"], "-r", realm, "create", "-s", "-P", "changeit"])
            output_of([*command, "addprinc", "-pw", "changeit", f"krbtgt/{_PARTNER}@{REALM}"])
        for name, (principal, life) in _PRINCIPALS.items():
            command = admin[principal.partition("@")[2] or REALM]
            output_of([*command, "addprinc", "-randkey", "-maxlife", life, principal])
            output_of([*command, "ktadd", "-k", files / f"{name}.keytab", principal])
        return ["setpriv", "--pdeathsig", "KILL", *in_realm, programs["krb5kdc"], "-n", "-r", REALM, "-r", _PARTNER]

    Daemon("the KDC", state).start(prepare, rb"commencing operation")
    kinit = files / "kinit"
    kinit.write_text(f'#!/bin/sh\nexec env {shlex.join([profile, programs["kinit"]])} "$@"\n')
    kinit.chmod(0o755)
