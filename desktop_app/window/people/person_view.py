"""One person's faces, with the questions about them and the ways to correct them."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from core import Change, Face, Person
from desktop_app.state.wording import photos_text, plural, tr
from desktop_app.window.people.controller import PeopleController
from desktop_app.window.people.face_list import FaceList, Tile
from desktop_app.window.people.question_card import QuestionCard
from desktop_app.window.services import Services
from desktop_app.window.widgets.controls import (
    HEADER_HEIGHT,
    PAGE_MARGIN,
    ElidedLabel,
    button,
    column,
    frame,
    icon_button,
    literal,
    row,
)

FACE_SIDE = 88
LONGEST_NAME = 140  # In pixels, on a button.


class PersonView(QFrame):
    closed = Signal()
    photos_wanted = Signal(str)  # The person's name.
    face_opened = Signal(int)

    def __init__(self, services: Services, controller: PeopleController) -> None:
        super().__init__()
        self._services, self._controller = services, controller
        self._id: int | None = None
        self.person: Person | None = None
        self.title, self.count = ElidedLabel(kind="heading"), ElidedLabel(kind="muted")
        self._photos = button(tr("Show photos"), lambda: self.photos_wanted.emit(self.title.text()))
        self._rename, self._hide = button("", self._ask_name), button("", self._toggle_hidden)
        back = icon_button("back", tr("All people"), self.closed.emit, side=16)
        parts = (back, self.title, self.count, self._photos, self._rename, self._hide)
        header = frame(row(*parts, margins=(8, 0, PAGE_MARGIN, 0), grow=self.count))
        header.setFixedHeight(HEADER_HEIGHT)
        self.card, self.faces = QuestionCard(services, controller), FaceList(services, FACE_SIDE)
        self.faces.setAccessibleName(tr("Faces"))
        self._hint, self._reject = ElidedLabel(kind="muted"), button("", self._reject_selected)
        self._corrections = (
            self._reject,
            button(tr("Someone else…"), self._move_selected),
            button(tr("Split off"), self._split_selected),
        )
        footer = row(self._hint, *self._corrections, grow=self._hint)
        body = column(
            self.card, self.faces, footer, margins=(PAGE_MARGIN, 0, PAGE_MARGIN, 8), grow=self.faces
        )
        self.setLayout(column(header, body, spacing=0, grow=body))
        self.setFocusProxy(self.faces)
        self.faces.deleted.connect(self._reject_selected)
        self.faces.selection_changed.connect(self._show_selection)
        self.faces.opened.connect(self.face_opened)
        self.card.face_opened.connect(self.face_opened)
        controller.changed.connect(self._follow)
        controller.corrected.connect(self.card.reload)

    def show_person(self, person: int | None) -> None:
        self._id, self.person = person, None
        self.faces.show_tiles([])
        self.card.ask_about(None)
        self._controller.reload()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Y | Qt.Key.Key_N if not event.isAutoRepeat():
                self.card.answer(event.key() == Qt.Key.Key_Y)
            case Qt.Key.Key_S:
                self.card.skip()
            case Qt.Key.Key_Escape:
                self.closed.emit()
            case _:
                super().keyPressEvent(event)

    def _follow(self) -> None:
        if self._id is None or self._controller.people is None:
            return
        self.person = person = next((one for one in self._controller.people if one.id == self._id), None)
        if person is None:
            self.closed.emit()
            return
        self.title.setText(person.name or tr("Unnamed"))
        self.count.setText(photos_text(person.photos))
        self._photos.setVisible(bool(person.name))
        self._rename.setText(tr("Rename…") if person.name else tr("Add a name…"))
        self._hide.setText(tr("Unhide") if person.hidden else tr("Hide"))
        name = self.fontMetrics().elidedText(person.name, Qt.TextElideMode.ElideRight, LONGEST_NAME)
        self._reject.setText(literal(tr("Not {name}", name=name)) if name else tr("Not this person"))
        self.card.ask_about(person)
        self._show_selection()
        engine = self._services.engine
        self._services.queues.people.submit(
            lambda: engine.people.faces_of(person.id), self._show_faces, topic=self
        )

    def _show_faces(self, faces: list[Face]) -> None:
        self.faces.show_tiles([Tile(face.id, face.id) for face in faces if face.person == self._id])

    def _show_selection(self) -> None:
        count = len(self.faces.selected)
        hint = tr("Select any faces that are wrong. Double-click one to see its photo")
        self._hint.setText(plural("{n} face selected", "{n} faces selected", count) if count else hint)
        for correction in self._corrections:
            correction.setEnabled(count > 0)

    def _ask_name(self) -> None:
        def follow_merge(change: Change) -> None:
            self._id = change.person

        if person := self.person:
            self._services.messages.ask_name(
                tr("Name"),
                tr("Who is this?"),
                person.name,
                lambda name: self._controller.name(person, name, follow_merge),
            )

    def _toggle_hidden(self) -> None:
        if self.person:
            self._controller.hide([self.person], not self.person.hidden)

    def _reject_selected(self) -> None:
        if (person := self.person) and (faces := self.faces.selected):
            message = plural("{n} face taken out", "{n} faces taken out", len(faces))
            self._controller.correct(lambda: self._services.engine.people.reject(faces, person.id), message)

    def _move_selected(self) -> None:
        engine, faces = self._services.engine, self.faces.selected

        def move(name: str) -> None:
            self._controller.correct(
                lambda: engine.people.move(faces, name), tr("Moved to {name}", name=name)
            )

        self._services.messages.ask_name(tr("Someone else"), tr("Who is this?"), "", move)

    def _split_selected(self) -> None:
        engine, faces = self._services.engine, self.faces.selected
        self._controller.correct(lambda: engine.people.move(faces), tr("Split off as a new person"))
