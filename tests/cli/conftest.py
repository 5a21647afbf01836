import json
import os
import subprocess
import sys
from typing import NamedTuple

import pytest

from desktop_app.cli import main


class Outcome(NamedTuple):
    status: int
    out: bytes
    err: str

    @property
    def lines(self):
        return os.fsdecode(self.out).splitlines()

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def lookalike(capsysbinary, monkeypatch, tmp_path):
    """Runs a command in this process, in an empty folder, on a fresh library and without the model."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOOKALIKE_LIBRARY", str(tmp_path / "library"))
    monkeypatch.setenv("LOOKALIKE_DEBUG", "1")

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsysbinary.readouterr()
        return Outcome(status, out, err.decode())

    return run


@pytest.fixture
def with_model(lookalike, models, monkeypatch):
    monkeypatch.setenv("LOOKALIKE_MODELS", str(models))


@pytest.fixture
def with_photos(with_model, indexed, monkeypatch):
    monkeypatch.setenv("LOOKALIKE_LIBRARY", str(indexed.catalogue.folder))


@pytest.fixture
def start(lookalike):
    """Starts a command as a process of its own, on the same library as `lookalike`."""
    processes = []

    def run(*arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        processes.append(
            subprocess.Popen([sys.executable, "-m", "desktop_app", *arguments], **pipes | options)
        )
        return processes[-1]

    yield run
    for process in processes:
        with process:
            process.kill()
