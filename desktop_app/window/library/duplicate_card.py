"""One group of copies, side by side."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from core.library.photos import Photo
from desktop_app.state.duplicate_choices import DuplicateChoices
from desktop_app.state.wording import bytes_text, dotted, folder_text, name_text, pixels_text, plural, tr
from desktop_app.window.browse.drawing import draw_tag
from desktop_app.window.browse.photo_commands import open_files, show_in_folder
from desktop_app.window.browse.thumbnails import Thumbnails
from desktop_app.window.shell.controls import (
    STRETCH,
    ShortLabel,
    button,
    column,
    frame,
    label,
    row,
    scrolling,
    styled,
)
from desktop_app.window.shell.services import Services

if TYPE_CHECKING:
    from core.search.duplicates import Group

TILE = QSize(230, 160)
PAIR_WIDTH = 2 * TILE.width() + 16 + 2 * 14  # Of a card with two tiles.
MOST_SHOWN = 50  # Of one group.


def card_height(metrics: QFontMetrics) -> int:
    return TILE.height() + 6 * metrics.height() + 72


class CopyPicture(QWidget):
    def __init__(self, photo: Photo, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.photo, self._thumbnails = photo, thumbnails
        self.fitted = (
            QSize(photo.width, photo.height)
            .scaled(TILE, Qt.AspectRatioMode.KeepAspectRatio)
            .expandedTo(QSize(1, 1))
        )
        self.going = False
        self.setFixedSize(TILE)
        thumbnails.arrived.connect(self.update)
        self.setAccessibleName(name_text(photo.path))

    def paintEvent(self, event: QPaintEvent) -> None:
        place = QRect(0, 0, self.fitted.width(), self.fitted.height())
        place.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), self.palette().alternateBase())
            if thumbnail := self._thumbnails.get(self.photo.id):
                painter.setOpacity(0.45 if self.going else 1)
                painter.drawPixmap(place, thumbnail.pixmap)
                painter.setOpacity(1)
                if thumbnail.offline:
                    draw_tag(painter, self.rect(), Qt.AlignmentFlag.AlignTop, tr("Offline"))


class DuplicateCard(QFrame):
    ticked = Signal()
    grown = Signal()

    def __init__(
        self,
        services: Services,
        group: "Group",
        choices: DuplicateChoices,
        thumbnails: Thumbnails,
        keep_all: Callable[[], object],
    ) -> None:
        super().__init__()
        styled(self, "card")
        self._services, self.group, self._choices = services, group, choices
        self._thumbnails = thumbnails
        self.pictures: list[CopyPicture] = []
        self.ticks: list[QCheckBox] = []
        count = len(group.photos)
        title = label(plural("{n} copy", "{n} copies", count), "strong")
        self.note = ShortLabel(
            tr("The first {most} are shown", most=MOST_SHOWN) if count > MOST_SHOWN else "", "muted"
        )
        self.keep = button(tr("Keep both") if count == 2 else tr("Keep all"), keep_all)
        self.keep.setToolTip(tr("These won't be listed as duplicates again"))
        self._tiles = row(STRETCH, spacing=16)
        strip = scrolling(frame(self._tiles, "panel"))
        strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(
            column(row(title, self.note, self.keep, grow=self.note), strip, margins=(14, 10, 14, 2))
        )
        self._add_pair()

    def show_ticks(self) -> None:
        """A group that is kept whole stays in its place, or the next would slide under a double click."""
        kept = self._choices.is_kept_whole(self.group)
        self.keep.setEnabled(not kept)
        if kept:
            self.note.setText(tr("Kept. They won't be listed again"))
        for picture, tick in zip(self.pictures, self.ticks, strict=True):
            picture.going = picture.photo.id in self._choices.ticked
            tick.setChecked(picture.going)
            tick.setEnabled(not kept)
            picture.update()

    def _add_pair(self) -> None:
        """A large group is not made all at once, which would hold up the window."""
        for photo in self.group.photos[len(self.pictures) :][:2]:
            picture = CopyPicture(photo, self._thumbnails)
            self._tiles.insertWidget(len(self.pictures), self._tile(picture), 0, Qt.AlignmentFlag.AlignTop)
            self.pictures.append(picture)
        self.show_ticks()
        self.grown.emit()
        if len(self.pictures) < min(len(self.group.photos), MOST_SHOWN):
            QTimer.singleShot(10, self, self._add_pair)

    def _tile(self, picture: CopyPicture) -> QWidget:
        photo, best, services = picture.photo, self.group.photos[0], self._services
        if photo is best:
            verdict = label(tr("Best copy"), "accent")
        elif photo.id in self.group.identical:
            verdict = label(tr("Identical file"), "strong")
        elif photo.width * photo.height < best.width * best.height:
            verdict = label(tr("Smaller version"), "strong")
        else:
            verdict = label(tr("Another version"), "strong")
        tick = QCheckBox(tr("Move to trash"))
        tick.setAccessibleName(tr("Move {name} to the trash", name=name_text(photo.path)))
        tick.clicked.connect(lambda: self._tick(photo, tick.isChecked()))
        self.ticks.append(tick)
        facts = dotted(pixels_text(photo.width, photo.height), photo.format.upper(), bytes_text(photo.size))
        opening = button(tr("Open"), lambda: open_files(services, [photo.path]), "link")
        showing = button(tr("Folder"), lambda: show_in_folder(services, photo.path), "link")
        showing.setAccessibleName(tr("Show in folder"))
        lines = (
            verdict,
            ShortLabel(name_text(photo.path), cut_middle=True),
            ShortLabel(folder_text(photo.path.parent), "muted", cut_middle=True),
            ShortLabel(facts, "muted"),
            row(tick, STRETCH, opening, showing, spacing=0),
        )
        tile = frame(column(picture, column(*lines, spacing=2)))
        tile.setFixedWidth(TILE.width())
        return tile

    def _tick(self, photo: Photo, ticked: bool) -> None:
        if not self._choices.tick(self.group, photo.id, ticked):
            self._services.messages.say(tr("One copy always stays. Untick another first."))
        self.ticked.emit()
