"""Opens the library before there is a window, and shows the progress of an upgrade or a repair."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QProgressDialog

from core import Cancelled, Engine, Progress
from desktop_app.state.summaries import progress_text
from desktop_app.state.wording import tr
from desktop_app.window.services.preferences import Preferences
from desktop_app.window.widgets.theme import apply_theme

_STEPS = 1000


def open_library(library: Path | None, settings: QSettings) -> Engine:
    """Raises Cancelled if the user stops it, which leaves the library as it was."""

    @cache
    def dialog() -> QProgressDialog:
        apply_theme(Preferences(settings).appearance)
        made = QProgressDialog("", tr("Quit"), 0, 0, autoClose=False, autoReset=False)
        made.setMinimumWidth(440)
        made.setWindowTitle("Lookalike")
        made.show()
        return made

    def show(progress: Progress) -> None:
        dialog().setLabelText(progress_text(progress))
        dialog().setMaximum(_STEPS if progress.total else 0)
        dialog().setValue(_STEPS * progress.done // max(progress.total, 1))
        QApplication.processEvents()
        if dialog().wasCanceled():
            raise Cancelled

    try:
        return Engine(library, on_progress=show)
    finally:
        if dialog.cache_info().currsize:
            dialog().hide()
            dialog().deleteLater()
