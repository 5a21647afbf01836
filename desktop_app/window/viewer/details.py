"""The details pane: a preview to draw a box on, why the photo matched, and its metadata."""

from functools import partial

from PySide6.QtCore import QDate, QLocale, Qt, QTime
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFormLayout, QFrame, QLabel, QSizePolicy, QStackedLayout, QWidget

from core import GUESSED_SOURCES, Photo, plain_words, tag_filter
from desktop_app.state.summaries import reason_text
from desktop_app.state.wording import bytes_text, dotted, folder_text, name_text, pixels_text, tr
from desktop_app.window.photos.current_photo import CurrentPhoto, ShownPicture
from desktop_app.window.photos.gallery import Gallery
from desktop_app.window.photos.photo_commands import PhotoCommands
from desktop_app.window.search.searches import Searches
from desktop_app.window.services import Services
from desktop_app.window.viewer.face_buttons import FaceButtons
from desktop_app.window.viewer.picture_view import PictureView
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
)
from desktop_app.window.widgets.pills import Pills

MARGIN = 14
MOST_TAGS = 60


class Details(QFrame):
    def __init__(
        self,
        services: Services,
        gallery: Gallery,
        current_photo: CurrentPhoto,
        searches: Searches,
        photos: PhotoCommands,
    ) -> None:
        super().__init__()
        styled(self, "panel")
        self._services, self._current_photo, self._searches = services, current_photo, searches
        self.setMinimumWidth(260)
        self.setAccessibleName(tr("Details"))
        self.preview = PictureView(services)
        self.preview.boxed.connect(current_photo.use_box)
        self.hint = label("", "muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._picture = frame(column(self.preview, self.hint, spacing=6))
        self.title, self.why = ElidedLabel(kind="heading", cut_middle=True), label(kind="accent", wrap=True)
        self.caption = _selectable(label(wrap=True))
        self.attributes, self.tags = Pills(), Pills()
        self._shows = frame(column(label(tr("Seen in this photo"), "muted"), self.attributes, spacing=5))
        self._tagged = frame(column(label(tr("Tags"), "muted"), self.tags, spacing=5))
        self._form = QFormLayout()
        self._form.setHorizontalSpacing(12)
        self._form.setVerticalSpacing(5)
        self._form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.facts: dict[str, QLabel] = {}
        for name in _facts(None):
            self.facts[name] = _selectable(label(wrap=True))
            self._form.addRow(label(name, "muted"), self.facts[name])
        self.folder = ElidedLabel(cut_middle=True)
        self.folder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._form.addRow(label(tr("Folder"), "muted"), self.folder)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._more, self._open = button("", photos.more_like_this, "primary"), button("", photos.open)
        files = row(self._open, button(tr("Show in folder"), photos.show_in_folder), spacing=6)
        self._buttons = frame(column(self._more, files, margins=(MARGIN, 8, MARGIN, 10), spacing=6))
        names = column(self.title, self.why, spacing=2)
        self.people = FaceButtons(services, current_photo)
        parts = (
            self._picture,
            names,
            self.caption,
            self.people,
            self._shows,
            self._form,
            self._tagged,
            STRETCH,
        )
        self._scrolled = scrolling(frame(column(*parts, margins=(MARGIN, MARGIN, MARGIN, 4), spacing=12)))
        self._scrolled.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(_tips())
        self._pages.addWidget(frame(column(self._scrolled, self._buttons, spacing=0)))
        current_photo.changed.connect(self._show_picture)
        gallery.selection_changed.connect(lambda: self._label_buttons(len(gallery.selection)))

    def show_preview(self, shown: bool) -> None:
        """Shows or hides the preview, which is not needed beside the viewer."""
        self._picture.setVisible(shown)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.preview.setFixedHeight(min(round((self.width() - 2 * MARGIN) * 0.75), self.height() // 2))

    def _label_buttons(self, selected: int) -> None:
        """The pane shows one photo, but its buttons act on all that are selected."""
        many = selected > 1
        self._more.setText(tr("More like these {n:,}", n=selected) if many else tr("More like this"))
        self._open.setText(tr("Open {n:,}", n=selected) if many else tr("Open"))

    def _show_picture(self) -> None:
        shown = self._current_photo.shown
        self._pages.setCurrentIndex(shown is not None)
        self.preview.display(shown)
        if shown is None:
            return
        photo = shown.photo
        self.hint.setText(
            tr("Drag a box around it to mark it as right")
            if self._current_photo.take_box and not shown.example
            else tr("Drag a box around a thing to find it")
        )
        self.title.setText(shown.name)
        _fill(self.why, _why(shown))
        _fill(
            self.caption,
            "\n".join(dict.fromkeys(filter(None, (photo.title, photo.caption)))) if photo else "",
        )
        for name, value in _facts(photo).items():
            self.facts[name].setText(value)
            self._form.setRowVisible(self.facts[name], bool(value))
        self.folder.setText("" if isinstance(shown.source, bytes) else folder_text(shown.source.parent))
        self._form.setRowVisible(self.folder, bool(self.folder.text()))
        tags = photo.keywords[:MOST_TAGS] if photo else ()
        self.tags.offer([(tag, partial(self._searches.find_text, tag_filter(tag))) for tag in tags])
        self._tagged.setVisible(bool(tags))
        self._buttons.setVisible(shown.example is None)
        self._describe(photo)

    def _find_words(self, words: str) -> None:
        self._searches.find_text(plain_words(words, self._searches.vocabulary))

    def _describe(self, photo: Photo | None) -> None:
        def show(names: list[str]) -> None:
            self.attributes.offer([(name, partial(self._find_words, name)) for name in names])
            self._shows.setVisible(bool(names))

        engine, suggestions = self._services.engine, self._services.queues.suggestions
        if photo is None:
            suggestions.cancel(self)
            show([])
        else:
            for stale in self.attributes.buttons:
                stale.setEnabled(False)
            suggestions.submit(
                lambda: engine.searcher.attributes(photo.id), show, lambda _: show([]), topic=self
            )


def _why(shown: ShownPicture) -> str:
    if shown.example:
        return tr("The thing you are looking for") if shown.outline else tr("Your example")
    return tr("Why: {reason}", reason=reason_text(shown.reason)) if shown.reason else ""


def _date_text(photo: Photo) -> str:
    """Only as much of the date as is known."""
    taken, locale = photo.taken, QLocale()
    layout = {"year": tr("yyyy"), "month": tr("MMM yyyy")}.get(photo.taken_precision, tr("d MMM yyyy"))
    clock = locale.toString(QTime(taken.hour, taken.minute), tr("HH:mm"))
    return dotted(
        locale.toString(QDate(taken.year, taken.month, taken.day), layout),
        clock if photo.taken_precision == "second" else "",
        tr("a guess") if photo.taken_source in GUESSED_SOURCES else "",
    )


def _facts(photo: Photo | None) -> dict[str, str]:
    names = (tr("Date"), tr("Place"), tr("Camera"), tr("Rating"), tr("Size"), tr("File"), tr("With"))
    if photo is None:
        return dict.fromkeys(names, "")
    stars = min(max(photo.rating or 0, 0), 5)
    values = (
        _date_text(photo),
        photo.place,
        photo.camera,
        "★" * stars + "☆" * (5 - stars) if stars else "",
        pixels_text(photo.width, photo.height),
        dotted(
            photo.format.upper(),
            bytes_text(photo.size),
            tr("online only") if photo.online_only else tr("offline") if photo.offline else "",
        ),
        "\n".join(map(name_text, photo.companions)),
    )
    return dict(zip(names, values, strict=True))


def _fill(part: QLabel, text: str) -> None:
    part.setText(text)
    part.setVisible(bool(text))


def _selectable(part: QLabel) -> QLabel:
    part.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    part.setMinimumWidth(1)  # A long word must not widen the pane.
    return part


def _tips() -> QWidget:
    tips = (
        (
            tr("Type what you remember"),
            tr("“dog in the snow”, in any language. Add a name, a place or a date."),
        ),
        (
            tr("Drop or paste a picture"),
            tr("Find photos like it, or the original of a crop or a screenshot."),
        ),
        (tr("Draw a box"), tr("Select a photo, then drag a box around a thing to find every photo of it.")),
    )
    parts = [
        column(label(title, "strong", wrap=True), label(text, "muted", wrap=True), spacing=3)
        for title, text in tips
    ]
    return frame(column(STRETCH, *parts, STRETCH, margins=(24, 16, 24, 48), spacing=22))
