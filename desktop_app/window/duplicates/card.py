"""One group of copies, side by side."""

from collections.abc import Callable
from itertools import chain, repeat
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from core import Extra, ExtraKind, Photo
from desktop_app.state.duplicate_choices import DuplicateChoices
from desktop_app.state.duplicate_wording import (
    details_text,
    is_best,
    kinds_text,
    loss_text,
    remarks_text,
    verdict_text,
)
from desktop_app.state.wording import bytes_text, dotted, folder_text, name_text, pixels_text, plural, tr
from desktop_app.window.photos.thumbnails import Thumbnails
from desktop_app.window.services import Services
from desktop_app.window.services.open_files import open_photo, show_photo_in_folder
from desktop_app.window.widgets.controls import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    frame,
    label,
    row,
    scrolling,
    styled,
    tooltip,
)
from desktop_app.window.widgets.drawing import draw_tag

if TYPE_CHECKING:
    from core import Group

TILE = QSize(230, 160)
PAIR_WIDTH = 2 * TILE.width() + 16 + 2 * 14  # The width of a card with two tiles.
MOST_SHOWN = 50  # Photos shown of one group.


def card_height(metrics: QFontMetrics) -> int:
    return TILE.height() + 8 * metrics.height() + 76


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
        self._extras_labels: list[
            tuple[ElidedLabel, ElidedLabel]
        ] = []  # Each tile's two lines about its extras.
        self._photos = choices.review_of(group).photos
        count, copies = len(self._photos), len(group.photos)
        similar = plural("{n} similar photo", "{n} similar photos", count - copies if copies > 1 else count)
        parts = (
            plural("{n} copy", "{n} copies", copies) if copies > 1 else "",
            similar if group.similar else "",
        )
        title = label(dotted(*parts), "strong")
        if group.similar:
            title.setToolTip(
                tooltip(tr("Similar photos are not confirmed as copies, so no button ticks them."))
            )
        self.note = ElidedLabel(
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
        """Shows the ticks. A kept group stays listed, so that a double click can't hit the next group."""
        kept = self._choices.is_kept_whole(self.group)
        self.keep.setEnabled(not kept)
        if kept:
            self.note.setText(tr("Kept. They won't be listed again"))
        for picture, tick, lines in zip(self.pictures, self.ticks, self._extras_labels, strict=True):
            picture.going = picture.photo.id in self._choices.ticked
            tick.setChecked(picture.going)
            tick.setEnabled(not kept)
            picture.update()
            self._show_extras(picture, lines)

    def _show_extras(self, picture: CopyPicture, lines: tuple[ElidedLabel, ElidedLabel]) -> None:
        """Lists what only this copy has, then its other extras."""
        inventory = self._choices.review_of(self.group).inventories[picture.photo.id]
        unique = self._unique(picture.photo)
        shared = list(inventory.extras.difference(unique)) if inventory.readable else []
        parts = []
        if unique and picture.going:
            parts.append((tr("You lose {things}", things=kinds_text(unique)), "danger", unique))
        elif unique:
            parts.append((tr("Only here: {things}", things=kinds_text(unique)), "strong", unique))
        if shared:
            parts.append((tr("With {things}", things=kinds_text(shared)), "muted", shared))
        for line, (text, kind, items) in zip(lines, chain(parts, repeat(("", "muted", []))), strict=False):
            styled(line, kind).setText(text)
            line.setToolTip(tooltip(details_text(items)))

    def _unique(self, photo: Photo) -> list[Extra]:
        """What would be lost with a ticked photo, or for an unticked one, what no other copy has."""
        review, ticked = self._choices.review_of(self.group), self._choices.ticked
        if photo.id in ticked:
            return list(review.losses(photo, review.keepers(ticked)))
        others = [other for other in review.keepers(()) if other.id != photo.id]
        obvious = (
            {ExtraKind.UNREAD, ExtraKind.PICTURE}
            if not review.inventories[photo.id].readable
            else {ExtraKind.PICTURE}
        )
        if photo.id == review.best.id:
            obvious.add(ExtraKind.QUALITY)
        return [item for item in review.losses(photo, others) if item.kind not in obvious]

    def _add_pair(self) -> None:
        """Adds two tiles and schedules the rest, so that a large group does not stall the window."""
        for photo in self._photos[len(self.pictures) :][:2]:
            picture = CopyPicture(photo, self._thumbnails)
            self._tiles.insertWidget(len(self.pictures), self._tile(picture), 0, Qt.AlignmentFlag.AlignTop)
            self.pictures.append(picture)
        self.show_ticks()
        self.grown.emit()
        if len(self.pictures) < min(len(self._photos), MOST_SHOWN):
            QTimer.singleShot(10, self, self._add_pair)

    def _tile(self, picture: CopyPicture) -> QWidget:
        photo, review, services = picture.photo, self._choices.review_of(self.group), self._services
        verdict = label(verdict_text(review, photo), "accent" if is_best(review, photo) else "strong")
        remarks = ElidedLabel(remarks_text(review, photo), "muted")
        self._extras_labels.append((ElidedLabel(), ElidedLabel()))
        tick = QCheckBox(tr("Move to trash"))
        tick.setAccessibleName(tr("Move {name} to the trash", name=name_text(photo.path)))
        tick.clicked.connect(lambda: self._tick(photo, tick.isChecked()))
        self.ticks.append(tick)
        facts = dotted(pixels_text(photo.width, photo.height), photo.format.upper(), bytes_text(photo.size))
        opening = button(tr("Open"), lambda: open_photo(services, photo.id), "link")
        showing = button(tr("Folder"), lambda: show_photo_in_folder(services, photo.id), "link")
        showing.setAccessibleName(tr("Show in folder"))
        lines = (
            row(verdict, remarks, grow=remarks),
            ElidedLabel(name_text(photo.path), cut_middle=True),
            ElidedLabel(folder_text(photo.path.parent), "muted", cut_middle=True),
            ElidedLabel(facts, "muted"),
            *self._extras_labels[-1],
            row(tick, STRETCH, opening, showing, spacing=0),
        )
        tile = frame(column(picture, column(*lines, spacing=2)))
        tile.setFixedWidth(TILE.width())
        return tile

    def _tick(self, photo: Photo, ticked: bool) -> None:
        messages, before = self._services.messages, set(self._choices.ticked)
        if not self._choices.tick(self.group, photo.id, ticked):
            messages.show_toast(tr("One copy always stays. Untick another first."))
        elif ticked and (loss := loss_text(self._unique(photo))):
            messages.show_toast(tr("{name} is ticked, but {loss}", name=name_text(photo.path), loss=loss))
        elif ticked and not before <= self._choices.ticked:
            messages.show_toast(tr("Another copy now stays, as it has something that the rest lack."))
        self.ticked.emit()
