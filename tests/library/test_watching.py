"""Watching goes on beside a folder that can't be read, and rescans take over where watches run out."""

import os
import threading
import time
from contextlib import contextmanager

import pytest

from core.engine import Engine
from core.scanning import watching
from tests.library.namespaces import run_in_namespace
from tests.library.pictures import in_background, picture

PATIENCE = 20


@contextmanager
def watched(home):
    """Gives the event that says a run is due, once the watcher has started."""
    due = threading.Event()
    with Engine(home / "library", home / "no-model") as engine:
        engine.folders.add(home / "album")
        with in_background(lambda control: engine.indexer.watch(due.set, control)):
            assert due.wait(PATIENCE)
            yield due


def notices_photos_beside_unreadable_folders(home):
    folders = [home / "album" / name for name in ("a", "m", "z")]
    for folder in folders:
        (folder / "locked").mkdir(0, parents=True)
    (home / "album/lost+found").mkdir(0)
    assert not os.access(home / "album/lost+found", os.R_OK)
    with watched(home) as due:
        for folder in folders:
            due.clear()
            picture(folder / "new.jpg", 1)
            assert due.wait(PATIENCE)
        (folders[0] / "locked").chmod(0o700)
        time.sleep(3)  # The watches are set again meanwhile.
        due.clear()
        picture(folders[0] / "locked/new.jpg", 1)
        assert due.wait(PATIENCE)


def test_unreadable_folders_leave_the_rest_watched(tmp_path):
    run_in_namespace(notices_photos_beside_unreadable_folders, tmp_path, privileged=False)


def rescans_once_there_are_more_folders(home):
    watching.RESCAN_SECONDS = 0.1
    with watched(home) as due:
        for number in range(5):
            (home / f"album/new {number}").mkdir()
        for _ in range(4):
            due.clear()
            assert due.wait(PATIENCE)


@pytest.mark.parametrize(("limit", "most"), [("watches", 1), ("watches", 3), ("instances", 0)])
def test_where_watches_run_out_it_rescans_from_time_to_time(tmp_path, limit, most):
    (tmp_path / "album/trip").mkdir(parents=True)
    setup = f"echo {most} > /proc/sys/user/max_inotify_{limit}"
    run_in_namespace(rescans_once_there_are_more_folders, tmp_path, setup=setup)
