"""Runs Python in Linux namespaces of its own, where it can mount disks and lower the system's limits."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

_UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"]


def run_in_namespace(function, *arguments, setup="true", privileged=True):
    """Calls a test module's function with these paths, after the shell command `setup`."""
    if not shutil.which("unshare") or subprocess.run([*_UNSHARE, "sh", "-c", setup], check=False).returncode:
        pytest.skip("needs Linux's user namespaces")
    code = (
        f"import sys, pathlib; from {function.__module__} import {function.__name__} as function;"
        "function(*map(pathlib.Path, sys.argv[1:]))"
    )
    drop = [] if privileged else ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
    command = [*_UNSHARE, "sh", "-c", f'{setup} && exec "$@"', "sh", *drop, sys.executable, "-c", code]
    done = subprocess.run(
        [*command, *arguments], cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
