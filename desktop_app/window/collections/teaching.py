"""Teaching a concept by marking photos right and wrong, and the bar that shows meanwhile."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFrame

from core import field_filter
from desktop_app.state.wording import dotted, tr
from desktop_app.window.photos.gallery import Gallery
from desktop_app.window.search.searches import Searches
from desktop_app.window.services import Services
from desktop_app.window.widgets.controls import ElidedLabel, button, column, label, row, styled

if TYPE_CHECKING:
    from core import Concept

MOST_MARKED = 500  # Photos that can be marked at a time.


class Teaching(QObject):
    changed = Signal()

    def __init__(self, services: Services, searches: Searches, gallery: Gallery, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._searches, self._gallery = services, searches, gallery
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
        name, ids = self.name, self._gallery.selection.ids.tolist()
        self._change(
            lambda: self._services.engine.taught.mark(name, ids if right else [], [] if right else ids)
        )

    def forget(self, name: str) -> None:
        def forget() -> None:
            if name == self.name:
                self.finish()
            self._change(lambda: self._services.engine.taught.forget(name))

        text = tr("The marks that you made for it are lost. No photos are deleted.")
        self._services.messages.confirm(tr("Forget “{name}”?", name=name), text, tr("Forget"), forget)

    def _teach(self, name: str) -> None:
        self.name = name
        self._gallery.set_marks({})
        self.changed.emit()
        self.load()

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
            self.changed.emit()
            if work:
                self._searches.refresh()

        queue = self._services.queues.suggestions
        (queue.submit_change if work else queue.submit)(change_and_list, show)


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
        self.setLayout(row(*parts, margins=(16, 8, 12, 8), spacing=6, grow=words))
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
            else tr("Find photos of it, select them and click Right.")
        )
        self.right.setEnabled(bool(len(self._gallery.selection)))
        self.wrong.setEnabled(self.right.isEnabled())
        self.matches.setEnabled(bool(right))
