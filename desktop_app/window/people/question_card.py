"""Asks "Is this also Emma?" about one group or face after another."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from core import Person, Question
from desktop_app.state.wording import photos_text, tr
from desktop_app.window.people.controller import PeopleController
from desktop_app.window.people.face_list import PADDING, FaceList, Tile
from desktop_app.window.services import Services
from desktop_app.window.widgets.controls import ElidedLabel, button, column, row, styled

FACE_SIDE = 88
MOST_SHOWN = 60


class QuestionCard(QFrame):
    face_opened = Signal(int)

    def __init__(self, services: Services, controller: PeopleController) -> None:
        super().__init__()
        styled(self, "card")
        self._services, self._controller = services, controller
        self._person: Person | None = None
        self._skipped: set[int] = set()  # The first face of each question that was passed over.
        self.question: Question | None = None
        self.title, self.note = ElidedLabel(kind="heading"), ElidedLabel(kind="muted")
        self.faces = FaceList(services, FACE_SIDE)
        self.faces.setFixedHeight(FACE_SIDE + 2 * PADDING + 2)
        self.faces.setSelectionMode(FaceList.SelectionMode.NoSelection)
        self.faces.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.faces.opened.connect(self.face_opened)
        answers = (
            button(tr("Yes (Y)"), lambda: self.answer(True), "primary"),
            button(tr("No (N)"), lambda: self.answer(False)),
            button(tr("Skip (S)"), self.skip),
        )
        top = row(self.title, self.note, *answers, grow=self.note)
        self.setLayout(column(top, self.faces, margins=(14, 10, 14, 6), spacing=4))
        self.hide()

    def ask_about(self, person: Person | None) -> None:
        """The question on show stays until it is answered, unless the person is another."""
        is_same = person and self._person and (person.id, person.name) == (self._person.id, self._person.name)
        self._person = person
        if not is_same:
            self._skipped.clear()
            self._show(None)
        if self.question is None:
            self.reload()

    def reload(self) -> None:
        engine, person, skipped = self._services.engine, self._person, set(self._skipped)
        self.question = None

        def first_open() -> Question | None:
            if not (person and person.name):
                return None
            questions = engine.people.questions(person.id, len(skipped) + 1)
            return next((one for one in questions if one.faces[0].id not in skipped), None)

        self._services.queues.people.submit(first_open, self._show, topic=self)

    def answer(self, is_right: bool) -> None:
        """Keys that come before the next question is shown do nothing."""
        if (question := self.question) and self._person:
            self.question, name = None, self._person.name
            message = tr("Confirmed as {name}", name=name) if is_right else tr("Not {name}", name=name)
            self._controller.correct(lambda: self._services.engine.people.answer(question, is_right), message)

    def skip(self) -> None:
        if self.question:
            self._skipped.add(self.question.faces[0].id)
            self.reload()

    def _show(self, question: Question | None) -> None:
        self.question = question
        self.setVisible(question is not None)
        if question and self._person:
            first, name = question.faces[0], self._person.name
            is_member = first.person == question.person
            self.title.setText(
                tr("Is this really {name}?", name=name)
                if is_member
                else tr("Is this also {name}?", name=name)
            )
            is_taken = first.name and not is_member
            self.note.setText(
                tr("Now {name}", name=first.name) if is_taken else photos_text(len(question.faces))
            )
            self.faces.show_tiles([Tile(face.id, face.id) for face in question.faces[:MOST_SHOWN]])
