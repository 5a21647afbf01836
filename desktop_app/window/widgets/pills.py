"""A flow layout of small rounded buttons."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from desktop_app.window.widgets.controls import Choice, button, tooltip

GAP = 5
WIDEST_TEXT = 190


class Pills(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[QPushButton] = []
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def offer(self, choices: Sequence[Choice], kind: str = "pill", icon_side: int = 0) -> None:
        """With `icon_side`, each button has room for an icon that is set later."""
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = []
        for text, clicked in choices:
            short = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, WIDEST_TEXT)
            pill = button(short, clicked, kind)
            if icon_side:
                blank = QPixmap(icon_side, icon_side)
                blank.fill(Qt.GlobalColor.transparent)
                pill.setIcon(blank)
                pill.setIconSize(QSize(icon_side + 8 * bool(text), icon_side))
            pill.setToolTip(tooltip(text if short != text else ""))
            pill.setCursor(Qt.CursorShape.PointingHandCursor)
            pill.setParent(self)
            pill.show()
            self.buttons.append(pill)
        self._arrange()
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(self.width()))

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        for pill, place in zip(self.buttons, self._places(self.width()), strict=True):
            pill.setGeometry(place)

    def _places(self, width: int) -> Iterator[QRect]:
        x = y = 0
        for pill in self.buttons:
            size = pill.sizeHint()
            if x and x + size.width() > width:
                x, y = 0, y + size.height() + GAP
            yield QRect(x, y, size.width(), size.height())
            x += size.width() + GAP
