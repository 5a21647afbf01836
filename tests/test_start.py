"""What start.py decides to run. pip and apt are only recorded here; .ci/run has it run them for real."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import start as original

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="watches exec and sudo")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("start", shutil.copy(original.__file__, tmp_path))
    start = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(start)
    (tmp_path / "pyproject.toml").write_text("one")
    start.PROGRAMS.mkdir(parents=True)
    start.PYTHON.touch()
    state = SimpleNamespace(start=start, commands=[], failing="no such word")

    def record(command, **_):
        state.commands.append(" ".join(map(str, command)))
        return int(state.failing in state.commands[-1])

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(subprocess, "call", record)
    monkeypatch.setattr(os, "execv", lambda _, command: record(command))
    state.count = lambda words: sum(words in command for command in state.commands)
    return state


def test_it_installs_again_only_when_the_requirements_change(checkout):
    checkout.start.main([])
    checkout.start.main(["search", "dog"])
    assert checkout.count("pip install") == 1
    assert checkout.commands[-1].endswith("lookalike search dog")
    Path("pyproject.toml").write_text("two")
    checkout.start.main([])
    assert checkout.count("pip install") == 2


def test_the_test_tools_are_installed_for_the_tests_alone(checkout):
    checkout.start.main([])
    assert checkout.count("[dev]") == 0
    for arguments in (["test"], [], ["test", "-k", "dates"]):
        checkout.start.main(arguments)
    assert (checkout.count("pip install"), checkout.count("[dev]")) == (2, 1)
    assert checkout.commands[-1].endswith("-m pytest -k dates")


def test_a_failed_installation_is_tried_again(checkout):
    checkout.failing = "pip install"
    for _ in range(2):
        with pytest.raises(SystemExit, match="installation failed"):
            checkout.start.main([])
    assert checkout.count("pip install") == 2


@pytest.mark.skipif(not Path("/etc/debian_version").exists(), reason="needs Debian or Ubuntu")
@pytest.mark.parametrize("root", [True, False])
def test_a_missing_library_is_installed_or_its_line_is_printed(checkout, monkeypatch, capsys, root):
    checkout.start.QT_LIBRARIES = {"libc.so.6": "libc6", "libabsent.so.1": "libabsent1"}
    monkeypatch.setattr(os, "geteuid", lambda: 0 if root else 1000)
    monkeypatch.setattr(shutil, "which", lambda _: None)
    checkout.start.main([])
    assert checkout.count("--no-remove libabsent1") == int(root)
    assert ("sudo apt-get install libabsent1" in capsys.readouterr().err) != root
