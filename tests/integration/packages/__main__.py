"""Makes the packages, and tests them beside secured servers: `python3 -m integration.packages PYTEST_ARGUMENTS...`."""

import sys
import tempfile
from pathlib import Path

from dev.package.command import package
from support.servers.wrapper import run_program
from support.tools import packages
from support.tools.console import exit_with


def main() -> int:
    package()
    packages.install(packages.SANDBOX)
    python = packages.python_environment(packages.PYPI_PACKAGES_TEST) / "python"
    secured = [sys.executable, "-B", "-m", "support.secured", "--only=kerberos,kerberos-old,tls", "--instance=packages"]
    with tempfile.TemporaryDirectory(prefix="polyhive-packages-") as folder:
        tests = [str(python), "-B", "-m", "pytest", "-p", "no:cacheprovider", f"--basetemp={folder}/tmp"]
        return run_program([*secured, *tests, str(Path(__file__).parent), *sys.argv[1:]], {})


if __name__ == "__main__":
    exit_with(main)
