"""Tracks the picture that the details and the viewer show: the current photo, or else the newest example."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from core import Box, Example, Face, Photo, Reason, person_filter
from desktop_app.state.wording import source_text
from desktop_app.window.photos.gallery import Gallery
from desktop_app.window.search.searches import Searches
from desktop_app.window.services import Services
from desktop_app.window.services.images import example_of, photo_of, thumbnail_image


@dataclass(frozen=True)
class ShownPicture:
    source: Path | bytes
    photo: Photo | None  # None for a picture from outside the library.
    thumbnail: QImage | None
    outline: Box | None
    reason: Reason = Reason.NONE
    example: Example | None = None
    faces: tuple[Face, ...] = ()

    @property
    def name(self) -> str:
        return source_text(self.source)


class CurrentPhoto(QObject):
    changed = Signal()
    unnamed_face_chosen = Signal(object)

    def __init__(self, services: Services, gallery: Gallery, searches: Searches, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._gallery, self._searches = services, gallery, searches
        self._clicked: Example | None = None
        self.shown: ShownPicture | None = None
        self.take_box: Callable[[int, Box], None] | None = None
        self._taken: dict[int, Box] = {}  # By photo.
        gallery.selection_changed.connect(self.reload)
        searches.query_changed.connect(self.reload)  # A box can be drawn before the results arrive.

    def show_example(self, example: Example) -> None:
        self._clicked = example
        self._gallery.select(lambda selection: selection.clear())

    def send_boxes_to(self, take_box: Callable[[int, Box], None] | None) -> None:
        """While it is set, it gets a box on a listed photo with the photo's id, and no search starts."""
        self.take_box, self._taken = take_box, {}
        self.changed.emit()
        self.reload()

    def use_box(self, box: Box) -> None:
        if self.shown is None:
            return
        if self.take_box and self.shown.photo and not self.shown.example:
            self._taken[self.shown.photo.id] = box
            self.take_box(self.shown.photo.id, box)
            self.reload()
        elif self.shown.example:
            self._clicked = Example(self.shown.source, box)
            self._searches.swap_example(self.shown.example, self._clicked)
        elif photo := self.shown.photo:
            self._services.queues.lookups.submit(
                lambda: [example_of(self._services.engine, photo, box)], self._searches.find_like
            )

    def find_person(self, face: Face) -> None:
        if face.name:
            self._searches.find_text(person_filter(face.name))
        else:
            self.unnamed_face_chosen.emit(face)

    def reload(self) -> None:
        engine, query = self._services.engine, self._searches.query
        position, sections = self._gallery.selection.current, self._gallery.sections
        example = (
            self._clicked
            if self._clicked in (*query.like, *query.unlike)
            else next(reversed(query.like), None)
        )

        def look_up() -> ShownPicture | None:
            if position is not None and sections is not None:
                results = sections.results
                current = engine.photos.get(int(results.ids[position]))
                thumbnail, reason = thumbnail_image(engine, current.id), Reason(results.reasons[position])
                outline = self._taken.get(current.id) or results.boxes.get(current.id)
                return ShownPicture(current.path, current, thumbnail, outline, reason)
            if example is None:
                return None
            photo = photo_of(engine, example)
            preview = thumbnail_image(engine, photo.id) if photo else None
            return ShownPicture(example.source, photo, preview, example.box, example=example)

        def with_faces() -> ShownPicture | None:
            shown = look_up()
            if shown and shown.photo:
                return replace(shown, faces=tuple(engine.people.faces_in(shown.photo.id)))
            return shown

        self._services.queues.lookups.submit(with_faces, self._show, lambda _: self._show(None), topic=self)

    def _show(self, shown: ShownPicture | None) -> None:
        if shown != self.shown:
            self.shown = shown
            self.changed.emit()
