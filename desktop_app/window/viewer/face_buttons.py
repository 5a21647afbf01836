"""The details pane's row of the people in a photo: a button with each one's face and name."""

from functools import partial

from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QFrame

from core import Face
from desktop_app.state.wording import tr
from desktop_app.window.photos.current_photo import CurrentPhoto
from desktop_app.window.services import Services
from desktop_app.window.services.images import face_image
from desktop_app.window.widgets.controls import column, label
from desktop_app.window.widgets.pills import Pills

SIDE = 28
MOST_FACES = 16


class FaceButtons(QFrame):
    def __init__(self, services: Services, current_photo: CurrentPhoto) -> None:
        super().__init__()
        self._services, self._current_photo = services, current_photo
        self._faces: list[Face] = []
        self.pills = Pills()
        self.setLayout(column(label(tr("People"), "muted"), self.pills, spacing=5))
        self.hide()
        current_photo.changed.connect(self._show_faces)

    def _show_faces(self) -> None:
        shown = self._current_photo.shown
        faces = sorted(shown.faces if shown else (), key=lambda face: not face.name)[:MOST_FACES]
        if faces == self._faces:
            return
        self._faces = faces
        self.setVisible(bool(faces))
        find = self._current_photo.find_person
        self.pills.offer([(face.name, partial(find, face)) for face in faces], icon_side=SIDE)
        for face, pill in zip(faces, self.pills.buttons, strict=True):
            if not face.name:
                pill.setAccessibleName(tr("Who is this?"))
                pill.setToolTip(tr("Who is this?"))
        engine, side = self._services.engine, round(SIDE * self.devicePixelRatio())

        def show(place: int, image: QImage) -> None:
            if self._faces is faces:
                self.pills.buttons[place].setIcon(QIcon(QPixmap.fromImage(image)))

        for place, face in enumerate(faces):
            load = partial(face_image, engine, face.id, side)
            self._services.queues.faces.submit(
                load, partial(show, place), lambda _: None, topic=(self, place)
            )
