"""`./dev package`."""

import hashlib
import re
import shutil
import tarfile
import tempfile
from pathlib import Path

from dev.package.build import PortableBuild
from dev.package.bundle import Bundler
from dev.package.licences import Licences
from dev.package.toolchain import GLIBC, MACHINE, PYTHONS, toolchain
from support.tools import cmake, duckdb, packages
from support.tools.console import ROOT, output_of, run_quietly, say

DIST = ROOT / "build/dist"
PLATFORM_TAG = f"manylinux_{GLIBC.replace('.', '_')}_{MACHINE}"


def version() -> str:
    return str(re.findall(r"project\(polyhive VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0])


def _archive(tree: Path, out: Path) -> None:
    """The archive has one folder, named as the tree is, and shows nothing of who made it."""

    def plain(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = "root"
        member.mode = 0o755 if member.mode & 0o100 else 0o644
        return member

    say(f"Writing {tree.name}.tar.gz")
    with tarfile.open(out / f"{tree.name}.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(tree, tree.name, filter=plain)


def _bundle(tools: Path, tree: Path, licence_folder: Path) -> Licences:
    licences = Licences(licence_folder)
    licences.add_portable(tools, Bundler(tools).bundle(tree))
    return licences


def _tarball(tools: Path, build: PortableBuild, scratch: Path, out: Path) -> None:
    tree = scratch / f"polyhive-{version()}-linux-{MACHINE}"
    build.install(tree)
    _bundle(tools, tree, tree / "share/doc/polyhive/licences")
    _archive(tree, out)


def _duckdb_archive(tools: Path, python_tree: Path, scratch: Path, out: Path) -> None:
    """The extension finds the library beside itself, as it does in the wheel."""
    tree = scratch / f"polyhive-{version()}-duckdb-{duckdb.VERSION}-linux-{MACHINE}"
    shutil.copytree(python_tree / "polyhive/lib", tree / "lib")
    shutil.copy(ROOT / "LICENSE", tree)
    _bundle(tools, tree, tree / "licences").add_duckdb()
    _archive(tree, out)


def _wheel(tools: Path, python_tree: Path, scratch: Path, out: Path) -> None:
    """The build backend gives the metadata and the Python sources, and `python_tree` has what was compiled."""
    python = packages.python_environment(packages.PYPI_PACKAGING) / "python"
    options = ["--no-build-isolation", "--no-index", "--no-deps", f"--wheel-dir={scratch}"]
    options += ["--config-settings=wheel.cmake=false", "--config-settings=wheel.platlib=true"]
    run_quietly("Writing the wheel", [python, "-m", "pip", "wheel", *options, ROOT])
    tags = [f"--python-tag=cp{PYTHONS[0].replace('.', '')}", "--abi-tag=abi3", f"--platform-tag={PLATFORM_TAG}"]
    name = output_of([python, "-m", "wheel", "tags", "--remove", *tags, *scratch.glob("*.whl")]).strip()
    output_of([python, "-m", "wheel", "unpack", f"--dest={scratch}", scratch / name])

    tree = scratch / f"polyhive-{version()}"
    shutil.copytree(python_tree, tree, dirs_exist_ok=True)
    licences = _bundle(tools, tree / "polyhive", tree / f"{tree.name}.dist-info/licenses/bundled")
    licences.add_duckdb()
    licences.add_nanobind()
    output_of([python, "-m", "wheel", "pack", f"--dest-dir={out}", tree])


def _debian_package(scratch: Path, out: Path) -> None:
    """It is the release preset, with the system's libraries, so that their security updates reach it."""
    cmake.build("polyhive_product")
    Licences(scratch / "licences").add_debian("openssl", "libssl-dev")
    extra = f"CPACK_INSTALLED_DIRECTORIES={scratch / 'licences'};usr/share/doc/polyhive/licences"
    run_quietly("Writing the Debian package", ["cpack", "-B", scratch / "deb", "-D", extra], cmake.BUILD)
    shutil.move(next(scratch.glob("deb/*.deb")), out)


def package() -> None:
    """Replaces build/dist, and only once every package is made."""
    cmake.prepare()
    tools = toolchain()
    build = PortableBuild(tools)
    with tempfile.TemporaryDirectory(prefix="polyhive-package-") as folder:
        scratch = Path(folder)
        python_tree, out = scratch / "python", scratch / "dist"
        out.mkdir()
        build.compile(python_tree)
        _tarball(tools, build, scratch, out)
        _duckdb_archive(tools, python_tree, scratch, out)
        _wheel(tools, python_tree, scratch, out)
        _debian_package(scratch, out)
        sums = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in sorted(out.iterdir())]
        (out / "SHA256SUMS").write_text("".join(sums))
        shutil.rmtree(DIST, ignore_errors=True)
        shutil.move(out, DIST)
    for file in sorted(DIST.iterdir()):
        print(file.relative_to(ROOT))
