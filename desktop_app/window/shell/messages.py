"""How the window tells and asks. No dialog blocks: its answer comes by callback."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QPlainTextEdit,
    QWidget,
)

from desktop_app.state.wording import readable, tr
from desktop_app.window.shell.controls import column, label, styled

MOST_LINES = 5000  # Of a dialog's list.


class Notice(QDialog):
    """A heading, an explanation, perhaps a list, and perhaps something to agree to."""

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        text: str,
        lines: list[str],
        agree: str,
        asking: bool = False,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Lookalike")
        self.setMinimumWidth(620 if lines else 440)
        self.title, self.text = label(title, "heading", wrap=True), label(readable(text), wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        if len(lines) > MOST_LINES:
            lines = [*lines[:MOST_LINES], tr("… and {count:,} more", count=len(lines) - MOST_LINES)]
        self.list = QPlainTextEdit(readable("\n".join(lines)))
        self.list.setReadOnly(True)
        self.list.setFixedHeight(self.fontMetrics().lineSpacing() * min(len(lines) + 3, 15))
        self.list.setTabStopDistance(self.fontMetrics().averageCharWidth() * 26)
        self.list.setTabChangesFocus(True)
        self.list.setAccessibleName(title)
        buttons = QDialogButtonBox()
        safe = buttons.addButton(buttons.StandardButton.Cancel if asking else buttons.StandardButton.Close)
        if agree:
            styled(buttons.addButton(agree, buttons.ButtonRole.AcceptRole), "primary")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(
            column(self.title, self.text, self.list, buttons, margins=(20, 18, 20, 16), spacing=12)
        )
        self.list.setVisible(bool(lines))
        self.resize(self.minimumWidth(), self.heightForWidth(self.minimumWidth()))
        safe.setDefault(True)
        safe.setFocus()


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


class Messages(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.toast = label(kind="toast")
        self.toast.setParent(window)
        self.toast.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.toast.hide()
        self._fading = QTimer(self, singleShot=True)
        self._fading.timeout.connect(self.toast.hide)
        window.installEventFilter(self)

    @property
    def front(self) -> QWidget:
        """What a new dialog belongs to."""
        return QApplication.activeModalWidget() or self._window

    def say(self, text: str) -> None:
        """In passing: it needs no answer, and goes by itself."""
        self.toast.setText(readable(text))
        self._place_toast()
        self.toast.show()
        self.toast.raise_()
        self._fading.start(2000 + 50 * len(text))
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._window, self.toast.text()))

    def tell(self, title: str, text: str, lines: list[str] | None = None) -> None:
        present(Notice(self.front, title, text, lines or [], agree=""))

    def refuse(self, reason: str) -> None:
        self.tell(tr("That didn't work"), reason)

    def confirm(
        self, title: str, text: str, agree: str, then: Callable[[], object], lines: list[str] | None = None
    ) -> None:
        dialog = Notice(self.front, title, text, lines or [], agree, asking=True)
        dialog.accepted.connect(lambda: then())
        present(dialog)

    def ask_name(self, title: str, question: str, suggestion: str, then: Callable[[str], object]) -> None:
        dialog = QInputDialog(self.front)
        dialog.setWindowTitle(title)
        dialog.setLabelText(question)
        dialog.setTextValue(suggestion)
        dialog.resize(400, dialog.sizeHint().height())
        dialog.textValueSelected.connect(lambda name: name.strip() and then(name.strip()))
        present(dialog)

    def ask_folder(self, title: str, then: Callable[[Path], object], start: Path | None = None) -> None:
        dialog = QFileDialog(self.front, title, str(start or Path.home()))
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
        present(dialog)

    def ask_files(
        self, title: str, then: Callable[[list[Path]], object], start: Path, kinds: list[str]
    ) -> None:
        dialog = QFileDialog(self.front, title, str(start))
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setNameFilters(kinds)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
        present(dialog)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place_toast()
        return False

    def _place_toast(self) -> None:
        self.toast.setWordWrap(False)
        width = min(self.toast.sizeHint().width(), 640, self._window.width() - 40)
        self.toast.setWordWrap(width < self.toast.sizeHint().width())
        height = self.toast.heightForWidth(width)
        self.toast.setGeometry(
            (self._window.width() - width) // 2, self._window.height() - height - 56, width, height
        )
