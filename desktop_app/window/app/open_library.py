"""Opens the library before there is a window, and shows the progress of an upgrade or a repair."""

from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QDialog, QProgressBar

from core import Cancelled, Control, Engine, Progress
from desktop_app.state.summaries import progress_text
from desktop_app.state.wording import tr
from desktop_app.window.services.preferences import Preferences
from desktop_app.window.widgets.controls import STRETCH, button, column, icon_label, label, row, set_progress
from desktop_app.window.widgets.theme import apply_theme

POLL_SECONDS = 0.03


class OpeningDialog(QDialog):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Lookalike")
        self.setMinimumWidth(520)
        self.title, self._bar = label(kind="heading"), QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        note = label(tr("Your photos are not changed. If you quit, this starts again next time."), "muted")
        text = column(self.title, self._bar, note, spacing=10)
        top = row(icon_label("lookalike", 56), text, spacing=16, grow=text)
        below = row(STRETCH, button(tr("Quit"), self.reject))
        self.setLayout(column(top, below, margins=(20, 18, 20, 16), spacing=14))

    def show_progress(self, progress: Progress) -> None:
        self.title.setText(progress_text(progress))
        set_progress(self._bar, progress)


def open_library(library: Path | None, settings: QSettings) -> Engine:
    """Raises Cancelled if the user quits.

    The library opens on another thread, so that the dialog stays responsive through a long step.
    """
    control = Control()
    latest: Progress | None = None
    dialog: OpeningDialog | None = None

    def report(progress: Progress) -> None:
        nonlocal latest
        latest = progress
        if control.cancelled:
            raise Cancelled

    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(Engine, library, on_progress=report)
        try:
            while not wait([opening], POLL_SECONDS).done:
                if latest is None:
                    continue
                if dialog is None:
                    apply_theme(Preferences(settings).appearance)
                    dialog = OpeningDialog()
                    dialog.show()
                dialog.show_progress(latest)
                QApplication.processEvents()
                if dialog.isHidden():
                    raise Cancelled
        finally:
            control.cancel()  # If the library is still opening, it stops at its next report.
            if dialog:
                dialog.close()
    return opening.result()
