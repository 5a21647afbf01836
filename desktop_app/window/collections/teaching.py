"""Teaching a concept by marking photos right and wrong, and the bar that shows meanwhile."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QFrame, QSizePolicy

from core import Box, field_filter
from desktop_app.state.wording import dotted, tr
from desktop_app.window.photos.current_photo import CurrentPhoto
from desktop_app.window.photos.gallery import Gallery
from desktop_app.window.search.searches import Searches
from desktop_app.window.services import Services
from desktop_app.window.services.images import resized, thumbnail_image
from desktop_app.window.widgets.controls import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    frame,
    icon_button,
    label,
    row,
    styled,
)

if TYPE_CHECKING:
    from core import Concept

MOST_MARKED = 500  # Photos that can be marked at a time.
MOST_ASKED = 3
QUESTION_SIZE = QSize(128, 96)
_FITTED = Qt.AspectRatioMode.KeepAspectRatio


class Teaching(QObject):
    changed = Signal()

    def __init__(
        self, services: Services, searches: Searches, gallery: Gallery, current: CurrentPhoto, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._services, self._searches, self._gallery, self._current = services, searches, gallery, current
        self.questions: dict[int, QImage] = {}  # The thumbnails of the photos that it is least sure of.
        self.concepts: list[Concept] = []
        self.name = ""  # The concept being taught, if any.

    def load(self) -> None:
        self._change()

    def begin(self) -> None:
        question = tr("What is it called? It may be a pet, your car, a kind of place…")
        self._services.messages.ask_name(tr("Teach a concept"), question, "", self._teach)

    def open(self, name: str) -> None:
        self._teach(name)
        self.show_matches()

    def show_matches(self) -> None:
        self._searches.find_text(field_filter("concept", self.name))

    def finish(self) -> None:
        self._teach("")

    def mark(self, right: bool) -> None:
        if len(self._gallery.selection) > MOST_MARKED:
            self._services.messages.show_toast(
                tr("Mark up to {most} photos at a time. A few are enough.", most=MOST_MARKED)
            )
            return
        self.mark_photos(self._gallery.selection.ids.tolist(), right)

    def mark_photos(self, ids: list[int], right: bool, boxes: dict[int, Box] | None = None) -> None:
        taught, name = self._services.engine.taught, self.name
        self._change(lambda: taught.mark(name, ids if right else [], [] if right else ids, boxes))

    def forget(self, name: str) -> None:
        def forget() -> None:
            if name == self.name:
                self.finish()
            self._change(lambda: self._services.engine.taught.forget(name))

        text = tr("The marks that you made for it are lost. No photos are deleted.")
        self._services.messages.confirm(tr("Forget “{name}”?", name=name), text, tr("Forget"), forget)

    def _teach(self, name: str) -> None:
        self.name, self.questions = name, {}
        self._current.send_boxes_to(self._mark_box if name else None)
        self._gallery.set_marks({})
        self.changed.emit()
        self.load()

    def _mark_box(self, photo: int, box: Box) -> None:
        self.mark_photos([photo], True, {photo: box})

    def _ask(self) -> None:
        engine, name = self._services.engine, self.name

        def look_up() -> dict[int, QImage]:
            photos = engine.searcher.photos_to_ask_about(name, MOST_ASKED)
            return {photo: thumbnail_image(engine, photo) for photo in photos}

        def show(questions: dict[int, QImage]) -> None:
            if name == self.name:
                self.questions = questions
                self.changed.emit()

        self._services.queues.suggestions.submit(look_up, show, topic=self)

    def _change(self, work: Callable[[], object] | None = None) -> None:
        engine, name = self._services.engine, self.name

        def change_and_list() -> "tuple[list[Concept], dict[int, bool]]":
            if work:
                work()
            return engine.taught.all(), engine.taught.marks(name) if name else {}

        def show(loaded: "tuple[list[Concept], dict[int, bool]]") -> None:
            self.concepts, marks = loaded
            if name and name == self.name:
                self._gallery.set_marks(marks)
                self._ask()
            self.changed.emit()
            if work:
                self._searches.refresh()

        queue = self._services.queues.suggestions
        (queue.submit_change if work else queue.submit)(change_and_list, show)


class Question(QFrame):
    """A photo that the concept is unsure of, with a button for each answer."""

    def __init__(self, teaching: Teaching) -> None:
        super().__init__()
        self.photo, self._picture = 0, label()
        self.yes = icon_button("right", tr("Yes"), lambda: teaching.mark_photos([self.photo], True), 24)
        self.no = icon_button("wrong", tr("No"), lambda: teaching.mark_photos([self.photo], False), 24)
        self.setLayout(row(self._picture, column(self.yes, self.no, spacing=0), spacing=2))

    def show_photo(self, photo: int, thumbnail: QImage) -> None:
        self.photo, ratio = photo, self.devicePixelRatioF()
        pixmap = QPixmap.fromImage(
            resized(thumbnail, thumbnail.size().scaled(QUESTION_SIZE * ratio, _FITTED))
        )
        pixmap.setDevicePixelRatio(ratio)
        self._picture.setPixmap(pixmap)


class TeachingBar(QFrame):
    def __init__(self, teaching: Teaching, gallery: Gallery) -> None:
        super().__init__()
        styled(self, "banner")
        self._teaching, self._gallery = teaching, gallery
        self.title, self.text = ElidedLabel(kind="strong"), label(wrap=True)
        self.right = button(tr("Right"), lambda: teaching.mark(True), icon_name="right")
        self.right.setToolTip(tr("The selected photos show it (Y)"))
        self.wrong = button(tr("Wrong"), lambda: teaching.mark(False), icon_name="wrong")
        self.wrong.setToolTip(tr("The selected photos don't show it (N)"))
        self.matches = button(tr("Show matches"), teaching.show_matches)
        words = column(self.title, self.text, spacing=2)
        parts = (words, self.right, self.wrong, self.matches, button(tr("Done"), teaching.finish))
        self.questions = [Question(teaching) for _ in range(MOST_ASKED)]
        self._asking = frame(
            row(label(tr("Do these show it?"), wrap=True), *self.questions, STRETCH, spacing=14)
        )
        # In a narrow window the last questions are cut off, and don't widen it.
        self._asking.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(column(row(*parts, spacing=6, grow=words), self._asking, margins=(16, 8, 12, 8)))
        self.hide()
        teaching.changed.connect(self._show_state)
        gallery.selection_changed.connect(self._show_state)

    def _show_state(self) -> None:
        marks = self._gallery.marks
        right = sum(marks.values())
        self.setVisible(bool(self._teaching.name))
        counts = tr("{right} right, {wrong} wrong", right=right, wrong=len(marks) - right)
        self.title.setText(dotted(tr("Teaching “{name}”", name=self._teaching.name), counts))
        self.text.setText(
            tr("Mark more to improve it. Keys: Y for right, N for wrong.")
            if right
            else tr("Find two photos of it, select them and click Right. Or drag a box around it.")
        )
        asked = list(self._teaching.questions.items())
        self._asking.setVisible(bool(asked))
        for number, question in enumerate(self.questions):
            question.setVisible(number < len(asked))
            if number < len(asked):
                question.show_photo(*asked[number])
        self.right.setEnabled(bool(len(self._gallery.selection)))
        self.wrong.setEnabled(self.right.isEnabled())
        self.matches.setEnabled(bool(right))
