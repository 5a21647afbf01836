"""What the window shows while a library is upgraded, and after a damaged one is repaired."""

import sqlite3
from contextlib import closing

import pytest
from filelock import FileLock
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from core import Cancelled, Engine
from desktop_app.window.app.open_library import OpeningDialog, open_library
from tests.upgrades.conftest import unpack_format_2


def format_of(library):
    with closing(sqlite3.connect(library / "catalogue.sqlite")) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def is_open(widget):
    return isinstance(widget, OpeningDialog) and widget.isVisible()


def open_while(look, library, settings):
    """Calls `look` with the progress dialog each time that the dialog handles events."""
    timer = QTimer(interval=0)
    timer.timeout.connect(lambda: [look(one) for one in QApplication.topLevelWidgets() if is_open(one)])
    timer.start()
    try:
        return open_library(library, settings)
    finally:
        timer.stop()


def test_an_upgrade_shows_its_progress_and_can_be_quit(qapp, tmp_path, settings):
    library, titles = unpack_format_2(tmp_path) / "library", []
    other_program = FileLock(library / "create.lock")  # While it is held, the upgrade waits.
    other_program.acquire()
    with pytest.raises(Cancelled):
        open_while(lambda dialog: dialog.findChild(QPushButton).click(), library, settings)
    assert format_of(library) == 2

    def read(dialog):
        titles.append(dialog.title.text())
        if len(titles) == 5:  # It handles events though no progress is made.
            other_program.release()

    with open_while(read, library, settings) as engine:
        assert engine.photos.status().photos and format_of(library) > 2
    assert titles[:5] == ["Upgrading the library"] * 5
    assert not any(map(is_open, QApplication.topLevelWidgets()))


def test_a_banner_reports_a_repair_until_the_damaged_file_is_deleted(indexed, models, open_window):
    folder = indexed.catalogue.folder
    indexed.close()
    with open(folder / "catalogue.sqlite", "r+b") as file:
        file.seek(file.seek(0, 2) // 2 // 65536 * 65536)
        file.write(b"\xff" * 65536)
    with Engine(folder, models) as engine:
        [damaged] = engine.catalogue.old_catalogues()
        user = open_window(engine)
        banner = user.controllers.recovery
        assert banner.isVisible() and banner.title.text() == "The library has been repaired"
        assert "Photos saved" in banner.text.text() and damaged.name in banner.text.text()
        user.push("Delete the old file…")
        user.answer("Cancel")
        assert damaged.exists() and banner.isVisible()
        user.push("Delete the old file…")
        user.answer("Delete")
        user.wait(banner.isHidden)
        assert not damaged.exists()
        user.wait_until_read(12)
