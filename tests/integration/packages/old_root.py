"""A root with glibc 2.28 and GCC 7's C++ runtime, and none of the libraries that Polyhive is built with."""

import os
import shutil
import subprocess
from pathlib import Path

from dev.package.toolchain import TARGET, toolchain


class OldRoot:
    """It shares the machine's network, so that it reaches the test servers on loopback."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.mounts: list[Path] = []
        tools = toolchain()
        for part in ("lib64", "usr/lib64/gconv"):
            shutil.copytree(tools / "compiler" / TARGET / "sysroot" / part, folder / part)
        for library in ("libstdc++.so.6", "libgcc_s.so.1"):
            shutil.copy(tools / "runtime/lib" / library, folder / "lib64")
        self.write("/etc/passwd", f"tester:x:{os.getuid()}:{os.getgid()}::/tmp:/bin/false\n")
        self.write("/etc/hosts", "127.0.0.1 localhost\n")
        self.write("/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n")
        for scratch in ("tmp", "var/tmp"):
            (folder / scratch).mkdir(parents=True)

    def write(self, path: str, content: str | bytes) -> None:
        file = self.folder / path.lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)

    def command(self, *words: str | Path, **variables: str) -> list[str]:
        """Each of `mounts` is seen read-only, under its own path."""
        sandbox = ["bwrap", "--bind", self.folder, "/", "--proc", "/proc", "--dev", "/dev", "--chdir", "/tmp"]
        sandbox += ["--unshare-pid", "--die-with-parent", "--clearenv"]
        for mount in self.mounts:
            sandbox += ["--ro-bind", mount, mount]
        for name, value in {"HOME": "/tmp", **variables}.items():
            sandbox += ["--setenv", name, value]
        return [str(word) for word in (*sandbox, *words)]

    def run(self, *words: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(self.command(*words, **variables), capture_output=True, text=True, check=False)

    def output_of(self, *words: str | Path, **variables: str) -> str:
        ran = self.run(*words, **variables)
        assert ran.returncode == 0, f"status {ran.returncode}: {ran.stdout}{ran.stderr}"
        return ran.stdout
