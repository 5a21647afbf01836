"""Logs uncaught exceptions, and reports them in a dialog."""

import logging
import sys
import threading
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

import platformdirs
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication

from desktop_app.state.wording import path_text, tr
from desktop_app.window.services.desktop import open_file
from desktop_app.window.widgets.messages import MessageDialog, present


class UnexpectedErrors(QObject):
    _caught = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        folder = platformdirs.user_log_path("lookalike", appauthor=False, ensure_exists=True)
        self.log: Path = folder / "lookalike.log"
        self._handler = RotatingFileHandler(
            self.log, maxBytes=1_000_000, backupCount=1, encoding="utf-8", errors="replace", delay=True
        )
        self._handler.setFormatter(logging.Formatter("%(asctime)s %(threadName)s %(message)s"))
        self._reported: set[str] = set()
        self._dialog: MessageDialog | None = None
        self._caught.connect(self._report, Qt.ConnectionType.QueuedConnection)

    def __enter__(self) -> "UnexpectedErrors":
        self._hooks = sys.excepthook, threading.excepthook
        logging.getLogger().addHandler(self._handler)
        sys.excepthook = self._catch
        threading.excepthook = lambda raised: self._catch(raised.exc_type, raised.exc_value, None)
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if kind and isinstance(error, Exception):  # The window failed to open, and there may be no console.
            self._catch(kind, error, trace)
            QApplication.sendPostedEvents(self)
            if self._dialog:
                self._dialog.exec()
        sys.excepthook, threading.excepthook = self._hooks
        logging.getLogger().removeHandler(self._handler)
        self._handler.close()

    def _catch(self, kind: type, error: BaseException | None, trace: TracebackType | None) -> None:
        logging.getLogger(__name__).error("Unexpected error", exc_info=error)
        self._caught.emit(f"{kind.__name__}: {error}")

    def _report(self, summary: str) -> None:
        if self._dialog or summary in self._reported:  # Show one dialog at a time, and each error only once.
            return
        self._reported.add(summary)
        text = tr(
            "Your photos are untouched. If Lookalike misbehaves now, start it again.\n\n"
            "{error}\n\nThe details are in {log}",
            error=summary[:300],
            log=path_text(self.log),
        )
        parent = QApplication.activeWindow()
        self._dialog = MessageDialog(parent, tr("Something went wrong"), text, [], tr("Open the log"))
        self._dialog.accepted.connect(lambda: open_file(self.log))
        self._dialog.finished.connect(self._forget_dialog)
        present(self._dialog)

    def _forget_dialog(self) -> None:
        self._dialog = None
