"""The one picture that the details and the viewer show: the current photo, or else the newest example."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from core.media.box import Box
from core.query.query import Example
from core.search.results import Reason
from core.storage.photos import Photo
from desktop_app.state.wording import source_text
from desktop_app.window.browse.gallery import Gallery
from desktop_app.window.browse.pictures import photo_of, thumbnail_image
from desktop_app.window.search.searches import Searches
from desktop_app.window.shell.services import Services


@dataclass(frozen=True)
class Subject:
    source: Path | bytes
    photo: Photo | None  # None for a picture from outside the library.
    thumbnail: QImage | None
    outline: Box | None
    reason: Reason = Reason.NONE
    example: Example | None = None

    @property
    def name(self) -> str:
        return source_text(self.source)


class Spotlight(QObject):
    changed = Signal()

    def __init__(self, services: Services, gallery: Gallery, searches: Searches, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._gallery, self._searches = services, gallery, searches
        self._clicked: Example | None = None
        self.subject: Subject | None = None
        gallery.selection_changed.connect(self._follow)
        searches.query_changed.connect(self._follow)  # A box can be drawn before the answer is there.

    def point_at(self, example: Example) -> None:
        self._clicked = example
        self._gallery.select(lambda selection: selection.clear())

    def find_in_box(self, box: Box) -> None:
        if self.subject is None:
            return
        boxed = Example(self.subject.source, box)
        if self.subject.example:
            self._clicked = boxed
            self._searches.swap_example(self.subject.example, boxed)
        else:
            self._searches.find_like([boxed])

    def _follow(self) -> None:
        engine, query = self._services.engine, self._searches.query
        place, sheet = self._gallery.selection.current, self._gallery.sheet
        example = (
            self._clicked
            if self._clicked in (*query.like, *query.unlike)
            else next(reversed(query.like), None)
        )

        def look_up() -> Subject | None:
            if place is not None and sheet is not None:
                results = sheet.results
                current = engine.photos.get(int(results.ids[place]))
                thumbnail, reason = thumbnail_image(engine, current.id), Reason(results.reasons[place])
                return Subject(current.path, current, thumbnail, results.boxes.get(current.id), reason)
            if example is None:
                return None
            photo = photo_of(engine, example)
            preview = thumbnail_image(engine, photo.id) if photo else None
            return Subject(example.source, photo, preview, example.box, example=example)

        self._services.lanes.lookups.ask(look_up, self._show, lambda _: self._show(None), topic=self)

    def _show(self, subject: Subject | None) -> None:
        if subject != self.subject:
            self.subject = subject
            self.changed.emit()
