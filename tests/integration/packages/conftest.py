import subprocess
from pathlib import Path

import pytest

from integration.packages.old_root import OldRoot
from integration.packages.support import SECURED, TARBALL, WHEEL, conda_python


@pytest.fixture
def root(tmp_path: Path) -> OldRoot:
    """It has the realm's settings where a cluster's machines have them."""
    root = OldRoot(tmp_path / "root")
    root.mounts.append(SECURED)
    root.write("/etc/krb5.conf", (SECURED / "krb5.conf").read_text())
    return root


def install_wheel(root: OldRoot, release: str) -> Path:
    """Returns the `bin` folder, as the root sees it, of a new environment that has the wheel."""
    prefix = conda_python(release)
    root.mounts += [prefix, WHEEL]
    root.output_of(prefix / "bin/python", "-m", "venv", "--without-pip", "/venv")
    root.output_of(prefix / "bin/python", "-m", "pip", "--python", "/venv/bin/python", "install", "--no-index", WHEEL)
    return Path("/venv/bin")


@pytest.fixture(params=["tarball", "wheel"])
def program(request: pytest.FixtureRequest, root: OldRoot) -> Path:
    """The `polyhive` command in the root, from each package that has one."""
    if request.param == "wheel":
        return install_wheel(root, "3.11") / "polyhive"
    folder = root.folder / "some where"
    folder.mkdir()
    subprocess.run(["tar", "xf", TARBALL, "-C", folder, "--strip-components=1"], check=True)
    return Path("/some where/bin/polyhive")
