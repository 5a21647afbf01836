"""The People page: everyone, or one person, or the reason why there is no one to show."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QStackedLayout

from core import Face, Person
from desktop_app.state.wording import photos_text, plural, tr
from desktop_app.window.library.overview import Overview
from desktop_app.window.people.controller import PeopleController
from desktop_app.window.people.face_list import FaceList, Tile
from desktop_app.window.people.person_view import PersonView
from desktop_app.window.services import Services
from desktop_app.window.widgets.controls import (
    HEADER_HEIGHT,
    PAGE_MARGIN,
    Choice,
    ElidedLabel,
    button,
    column,
    frame,
    label,
    row,
    styled,
)
from desktop_app.window.widgets.empty_state import EmptyState

FACE_SIDE = 112
USUAL, SEEN_ONCE, HIDDEN = range(3)


class PeoplePage(QFrame):
    photos_wanted = Signal(str)  # A person's name.
    face_opened = Signal(int)

    def __init__(self, services: Services, controller: PeopleController, overview: Overview) -> None:
        super().__init__()
        styled(self, "page")
        self._services, self._controller, self._overview = services, controller, overview
        self._people: dict[int, Person] = {}
        self._has_chosen = False
        self.note, self._hint = ElidedLabel(kind="muted"), ElidedLabel(kind="muted")
        self.section = QComboBox()
        self.section.setAccessibleName(tr("Which people"))
        self.section.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.section.addItems([""] * 3)
        parts = (label(tr("People"), "heading"), self.note, self.section)
        header = frame(row(*parts, margins=(PAGE_MARGIN, 0, PAGE_MARGIN, 0), grow=self.note))
        header.setFixedHeight(HEADER_HEIGHT)
        self.list = FaceList(services, FACE_SIDE, with_names=True)
        self.list.setAccessibleName(tr("People"))
        self._open = button(tr("Review"), lambda: self.show_person(self.list.selected[0]))
        self._merge, self._hide = button(tr("Merge"), self._merge_selected), button("", self._hide_selected)
        footer = row(self._hint, self._open, self._merge, self._hide, grow=self._hint)
        body = column(self.list, footer, margins=(PAGE_MARGIN, 0, PAGE_MARGIN, 8), grow=self.list)
        self._everyone = frame(column(header, body, spacing=0, grow=body))
        self._everyone.setFocusProxy(self.list)
        self.person, self.empty_state = PersonView(services, controller), EmptyState()
        self._pages = QStackedLayout(self)
        for page in (self._everyone, self.person, self.empty_state):
            self._pages.addWidget(page)
        self.section.activated.connect(self._choose_section)
        self.list.opened.connect(self.show_person)
        self.list.named.connect(self._name)
        self.list.deleted.connect(self._hide_selected)
        self.list.selection_changed.connect(self._show_selection)
        self.person.closed.connect(self.show_everyone)
        self.person.photos_wanted.connect(self.photos_wanted)
        self.person.face_opened.connect(self.face_opened)
        controller.changed.connect(self._show_people)
        overview.changed.connect(self._show_progress)
        for faces in (self.list, self.person.faces):
            overview.pictures_changed.connect(faces.forget_images)
        self._switch_to(self._everyone)

    @property
    def shows_person(self) -> bool:
        return self._pages.currentWidget() is self.person

    def show_everyone(self) -> None:
        self.person.show_person(None)
        self._switch_to(self._everyone)

    def show_person(self, person: int) -> None:
        self.person.show_person(person)
        self._switch_to(self.person)

    def ask_who(self, face: Face) -> None:
        engine = self._services.engine

        def name(text: str) -> None:
            self._controller.correct(
                lambda: engine.people.name_face(face.id, text), tr("Named {name}", name=text)
            )

        self._services.messages.ask_name(tr("Name"), tr("Who is this?"), "", name)

    def showEvent(self, event: QShowEvent) -> None:
        self._controller.set_shown(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._controller.set_shown(False)

    def _switch_to(self, page: QFrame) -> None:
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        self._pages.setCurrentWidget(page)
        self.setFocusProxy(page)
        if had_focus:
            page.setFocus()

    def _choose_section(self) -> None:
        self._has_chosen = True
        self._show_people()

    def _show_people(self) -> None:
        self._people = {person.id: person for person in self._controller.people or ()}
        sections: list[list[Tile]] = [[], [], []]
        for one in self._people.values():
            section = HIDDEN if one.hidden else USUAL if one.name or one.photos > 1 else SEEN_ONCE
            sections[section].append(Tile(one.id, one.face, one.name, photos_text(one.photos)))
        for place, title in enumerate((tr("Named or seen again"), tr("Seen once"), tr("Hidden"))):
            self.section.setItemText(place, f"{title} ({len(sections[place]):,})")
        if not self._has_chosen:
            self.section.setCurrentIndex(SEEN_ONCE if sections[SEEN_ONCE] and not sections[USUAL] else USUAL)
        self.list.known_names = self._controller.names
        self.list.show_tiles(sections[self.section.currentIndex()])
        self._show_selection()
        self._show_progress()

    def _show_progress(self) -> None:
        controller, status = self._controller, self._overview.status
        if not self.isVisible() or controller.people is None:
            return
        waiting = status.pending if status and controller.has_models else 0
        note = plural("Still looking through {n} photo", "Still looking through {n} photos", waiting)
        self.note.setText(
            note if waiting else "" if controller.has_models else tr("The face models are missing")
        )
        if not controller.people:
            self.empty_state.display("people", *self._explanation(bool(waiting or self._overview.working)))
        page = self._everyone if controller.people else self.empty_state
        if self._pages.currentWidget() not in (page, self.person):
            self._switch_to(page)

    def _explanation(self, is_working: bool) -> tuple[str, str, list[Choice]]:
        controller = self._controller
        privacy = tr("Faces never leave this computer.")
        if not controller.is_on:
            text = tr("Lookalike looks for no faces, and keeps none.")
            return tr("People are switched off"), text, [(tr("Switch on"), self._switch_on)]
        if controller.is_getting_models and not controller.has_models:
            return tr("Getting the face models"), privacy, []
        if not controller.has_models:
            text = tr(
                "They are YuNet and SFace, 11 MB together, from OpenCV's repositories on Hugging Face. "
                "You can also choose a folder that holds both files."
            )
            choices: list[Choice] = [(tr("Use a folder I have…"), controller.choose_model_folder)]
            if controller.can_download:
                choices.insert(0, (tr("Download"), controller.fetch_models))
            return (
                tr("Finding people needs two small models"),
                f"{text}\n\n{controller.model_problem or privacy}",
                choices,
            )
        if is_working:
            text = tr("People appear here once the photos have been read.")
            return tr("Looking for faces"), f"{text} {privacy}", []
        return tr("No people found"), tr("There are no clear faces in your photos."), []

    def _switch_on(self) -> None:
        self._controller.switch(True)

    def _show_selection(self) -> None:
        count = len(self.list.selected)
        self._hint.setText(tr("Select a face and type its name. The same name merges"))
        self._open.setEnabled(count == 1)
        self._merge.setEnabled(count == 2)
        self._hide.setEnabled(count > 0)
        self._hide.setText(tr("Unhide") if self.section.currentIndex() == HIDDEN else tr("Hide"))

    def _name(self, person: int, name: str) -> None:
        if person in self._people:
            self._controller.name(self._people[person], name)

    def _merge_selected(self) -> None:
        engine, (into, other) = self._services.engine, self.list.selected
        self._controller.correct(lambda: engine.people.merge(other, into), tr("Merged"))

    def _hide_selected(self) -> None:
        people = [self._people[key] for key in self.list.selected]
        self._controller.hide(people, self.section.currentIndex() != HIDDEN)
