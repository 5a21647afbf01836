"""The examples and filters of a query, as chips inside the search field."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap, QWheelEvent
from PySide6.QtWidgets import QFrame, QMenu, QScrollArea, QSizePolicy, QToolButton, QWidget

from core import Example
from desktop_app.state.wording import readable, source_text, tr
from desktop_app.window.services import Services
from desktop_app.window.services.images import example_image
from desktop_app.window.widgets.controls import icon_button, literal, row, styled, tooltip
from desktop_app.window.widgets.theme import icon
from desktop_app.window.widgets.wheel import touchpad_pixels

HEIGHT = 30
PICTURE = 24
GAP = 5  # Qt leaves no space between a button's icon and its text.
WIDEST_LABEL = 170


class _Chip(QFrame):
    def __init__(self, text: str, remove: Callable[[], object]) -> None:
        super().__init__()
        styled(self, "chip")
        self.setFixedHeight(HEIGHT)
        self.body = QToolButton()
        self.body.setText(
            literal(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, WIDEST_LABEL))
        )
        self.body.setAccessibleName(text)
        self.cross = icon_button("close", tr("Remove {chip}", chip=text), remove, side=12)
        self.setLayout(row(self.body, self.cross, margins=(0, 0, 4, 0), spacing=0))


class FilterChip(_Chip):
    def __init__(self, text: str, remove: Callable[[], object], as_words: Callable[[], object]) -> None:
        super().__init__(readable(text), remove)
        self.menu = QMenu(self)
        self.menu.addAction(tr("Search for It as Plain Words"), as_words)
        self.menu.addAction(tr("Remove"), remove)
        self.body.setToolTip(tooltip(tr("Understood as a filter: {filter}", filter=readable(text))))
        self.body.clicked.connect(lambda: self.menu.popup(self.mapToGlobal(self.rect().bottomLeft())))


class ExampleChip(_Chip):
    def __init__(
        self, services: Services, example: Example, unlike: bool, brief: bool, remove: Callable[[], object]
    ) -> None:
        text = tr("Not like this") if unlike else tr("This thing") if example.box else tr("Like this")
        super().__init__(text, remove)
        name = source_text(example.source)
        self.body.setToolTip(tooltip(tr("{name}\nClick to draw a box on it", name=name)))
        if unlike or not brief:
            self.body.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        if brief and unlike:
            self.body.setText(tr("Not"))
        self.body.setIconSize(QSize(PICTURE + GAP, PICTURE))
        self.body.setIcon(icon("photo"))
        side = round(PICTURE * self.devicePixelRatio())
        pictures = services.queues.pictures
        pictures.submit(
            lambda: example_image(services.engine, example, side),
            self._show_picture,
            lambda _: self.body.setIcon(icon("warning")),  # The search reports the error.
            topic=self.body,
        )
        self.destroyed.connect(lambda _=None, topic=self.body: pictures.cancel(topic))

    def _show_picture(self, image: QImage) -> None:
        density = self.devicePixelRatio()
        picture = QPixmap(self.body.iconSize() * density)
        picture.setDevicePixelRatio(density)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.drawImage(QRect(0, 0, PICTURE, PICTURE), image)
        self.body.setIcon(QIcon(picture))


class ChipRow(QScrollArea):
    """A row that is as wide as its chips, and scrolls if they don't fit."""

    def __init__(self) -> None:
        super().__init__()
        self._chips: dict[object, QWidget] = {}
        self._row = row(spacing=4)
        self._row.setSizeConstraint(self._row.SizeConstraint.SetFixedSize)
        self._content = QWidget()
        self._content.setLayout(self._row)
        self.setWidget(self._content)
        self._content.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def show_chips(self, makers: dict[object, Callable[[], QWidget]]) -> None:
        """Chips whose key was there before stay as they are, so that typing doesn't make them flicker."""
        for key, chip in self._chips.items():
            self._row.removeWidget(chip)
            if key not in makers:
                chip.hide()
                chip.deleteLater()
        self._chips = {key: self._chips.get(key) or make() for key, make in makers.items()}
        for chip in self._chips.values():
            self._row.addWidget(chip)
            chip.show()
        self.setVisible(bool(makers))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(self._row.sizeHint().width(), HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, HEIGHT)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().viewportEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar = self.horizontalScrollBar()
        delta = event.angleDelta() if (pixels := touchpad_pixels(event)).isNull() else pixels
        bar.setValue(bar.value() - delta.x() - delta.y())
