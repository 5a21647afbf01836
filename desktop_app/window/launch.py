"""Opens the window, or hands the arguments to the one that is open."""

import gc
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings

from core.engine import Engine
from core.errors import Cancelled, LookalikeError
from core.query.query import Query
from desktop_app.state.wording import tr
from desktop_app.window.library.opening import open_library
from desktop_app.window.shell.application import Application
from desktop_app.window.shell.messages import Notice
from desktop_app.window.shell.preferences import Preferences
from desktop_app.window.shell.single_instance import Reception
from desktop_app.window.shell.theme import apply_theme
from desktop_app.window.shell.unexpected import UnexpectedErrors

if TYPE_CHECKING:
    from desktop_app.window.main_window import MainWindow

CLOSING_SECONDS = 0.6
# Many Qt calls give up the GIL, and beside a busy lane each then waits this long. The default is 5 ms.
SWITCH_SECONDS = 0.0002


def launch(paths: list[Path], library: Path | None) -> int:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & set(os.environ):
        raise LookalikeError(
            "There is no screen to open the window on. For the command line, see lookalike --help."
        )
    sys.setswitchinterval(SWITCH_SECONDS)
    app = Application()
    settings = QSettings()
    try:
        engine = open_library(library, settings)
    except Cancelled:
        return 0
    except LookalikeError as error:
        apply_theme(Preferences(settings).appearance)
        Notice(None, tr("Lookalike can't open its library"), str(error), [], agree="").exec()
        raise
    reception = Reception(app)
    if not reception.open(engine.catalogue.folder, paths):
        return 0
    app.file_opened.connect(lambda path: reception.receive([path]))

    threading.Thread(target=_read_ahead, args=[engine], daemon=True).start()
    from desktop_app.window.main_window import MainWindow  # A second launch is spared this.

    with engine, UnexpectedErrors():
        window = MainWindow(engine, settings)
        reception.arrived.connect(window.parts.arrivals.take_paths)
        reception.arrived.connect(window.come_forward)
        window.parts.folders.library_moved.connect(lambda: reception.open(engine.catalogue.folder, []))
        # What has loaded by then stays, and a full collection that went through it would stall the window.
        window.parts.warmed_up.connect(lambda: gc.freeze())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: _quit(window))
        window.show()
        if paths:
            reception.receive(paths)  # With those of any launches that came while this one started.
        status = app.exec()
        reception.close()

    deadline = time.monotonic() + CLOSING_SECONDS
    lanes = window.services.lanes
    for lane in lanes.all:
        lane.join(max(deadline - time.monotonic(), 0))
    if any(lane.worker.is_alive() for lane in lanes.all):
        # The library survives this; an interpreter that is torn down under a thread may not.
        os._exit(status)
    return status


def _quit(window: "MainWindow") -> None:
    window.parts.copying.stop()  # There is nobody to ask.
    Application.closeAllWindows()


def _read_ahead(engine: Engine) -> None:
    """Loads the list of photos while the window is being built."""
    with suppress(LookalikeError):  # The window's own search meets the same fault, and tells of it.
        engine.searcher.search(Query())
