"""Labels, buttons and rows in the window's style. They show whatever they are given as plain text."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from core import Progress
from desktop_app.window.widgets.theme import icon
from desktop_app.window.widgets.wheel import follow_touchpad

W = TypeVar("W", bound=QWidget)
Choice = tuple[str, Callable[[], object]]  # A button's text, and what it does.
STRETCH = None
PAGE_MARGIN = 16
HEADER_HEIGHT = 48  # The height of the bar at the top of a page.


def styled(widget: W, kind: str) -> W:
    """`kind` picks a rule of the style sheet."""
    if widget.property("kind") != kind:
        widget.setProperty("kind", kind)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget


def tooltip(text: str) -> str:
    return f'<qt style="white-space: pre-wrap">{html.escape(text)}</qt>' if text else ""


def literal(text: str) -> str:
    """Escapes text for buttons and menus, where & would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    return styled(made, kind)


def icon_label(icon_name: str, side: int) -> QLabel:
    made = label()
    made.setPixmap(icon(icon_name).pixmap(side, side))
    return made


class ElidedLabel(QLabel):
    """A one-line label that is elided to fit. Its tooltip has the full text."""

    def __init__(self, text: str = "", kind: str = "", cut_middle: bool = False) -> None:
        super().__init__()
        self._cut = Qt.TextElideMode.ElideMiddle if cut_middle else Qt.TextElideMode.ElideRight
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        styled(self, kind)

    def setText(self, text: str) -> None:
        super().setText(text.replace("\n", " "))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), self._cut, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # Outside dialogs, Qt accepts only Space.
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: str, clicked: Callable[[], object], kind: str = "", icon_name: str = "") -> QPushButton:
    made = styled(_Button(literal(text)), kind)
    if icon_name:
        made.setIcon(icon(icon_name))
        made.setIconSize(QSize(22, 16))  # The extra width separates the icon from the text.
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click must not take the focus from the grid.
    made.clicked.connect(lambda: clicked())
    return made


def icon_button(icon_name: str, name: str, clicked: Callable[[], object], side: int = 20) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(icon_name))
    made.setIconSize(QSize(side, side))
    made.setAccessibleName(name)
    made.setToolTip(tooltip(name))
    made.clicked.connect(lambda: clicked())
    return made


def action_button(action: QAction) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setIconSize(QSize(20, 20))
    made.setAccessibleName(action.iconText())
    return made


class ProgressLine(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setTextVisible(False)
        self.setFixedWidth(140)
        self.setAccessibleName(name)

    def show_progress(self, progress: Progress | None) -> None:
        self.setVisible(progress is not None)
        if progress is not None:
            set_progress(self, progress)


def set_progress(bar: QProgressBar, progress: Progress) -> None:
    bar.setMaximum(1000 if progress.total else 0)
    bar.setValue(1000 * progress.done // max(progress.total, 1))


Item = QWidget | QLayout | None
Margins = tuple[int, int, int, int]


def row(*items: Item, margins: Margins = (0, 0, 0, 0), spacing: int = 8, grow: Item = None) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, margins, spacing, grow)


def column(*items: Item, margins: Margins = (0, 0, 0, 0), spacing: int = 8, grow: Item = None) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, margins, spacing, grow)


def _fill(
    layout: QBoxLayout, items: tuple[Item, ...], margins: Margins, spacing: int, grow: Item
) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))
    return layout


def frame(layout: QLayout, kind: str = "") -> QFrame:
    made = styled(QFrame(), kind)
    made.setLayout(layout)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidgetResizable(True)
    area.setWidget(content)
    follow_touchpad(area)
    return area


def clear_layout(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
