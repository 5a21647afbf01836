"""What can be done with the selected photos."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDrag, QGuiApplication

from core.errors import LookalikeError
from core.query.query import Example
from desktop_app.state.wording import name_text, path_text, plural, tr
from desktop_app.window.browse.gallery import Gallery
from desktop_app.window.browse.grid import Grid
from desktop_app.window.browse.trash import move_to_trash
from desktop_app.window.search.searches import MOST_EXAMPLES, Searches
from desktop_app.window.shell import desktop
from desktop_app.window.shell.services import Services

T = TypeVar("T")

MOST_OPENED = 20
MOST_CARRIED = 20_000  # On the clipboard or in a drag; other apps choke on more.
MOST_TRASHED = 20_000  # More is likely a slip, and checking them can't be stopped.
DRAG_PICTURE = 96


def open_files(services: Services, paths: list[Path]) -> None:
    """The disk is asked on a lane first, since the desktop says nothing of a file that isn't there."""

    def launch(_: object) -> None:
        for path in paths:
            if not desktop.open_file(path):
                services.messages.say(tr("No app is set up to open {name}.", name=name_text(path)))

    services.lanes.opening.ask(lambda: [_require(path) for path in paths], launch)


def show_in_folder(services: Services, path: Path) -> None:
    services.lanes.opening.ask(
        lambda: desktop.reveal(_require(path)),
        lambda shown: None if shown else open_files(services, [path.parent]),
    )


def _require(path: Path) -> Path:
    if not path.exists():
        raise LookalikeError(tr("{path} isn't there. Is its disk plugged in?", path=path_text(path)))
    return path


class PhotoCommands:
    def __init__(self, services: Services, gallery: Gallery, searches: Searches, grid: Grid) -> None:
        self._services, self._gallery, self._searches, self._grid = services, gallery, searches, grid

    def more_like_this(self) -> None:
        self._with_examples(self._searches.find_like)

    def also_like_this(self) -> None:
        self._with_examples(self._searches.add_examples)

    def less_like_this(self) -> None:
        self._with_examples(lambda examples: self._searches.add_examples(examples, unlike=True))

    def open(self) -> None:
        self._with_paths(MOST_OPENED, list, lambda paths: open_files(self._services, paths))

    def show_in_folder(self) -> None:
        services, first = self._services, self._gallery.selection.ids[0]
        services.lanes.lookups.ask(
            lambda: services.engine.photos.get(first).path, partial(show_in_folder, services)
        )

    def copy(self) -> None:
        def put(urls: list[QUrl]) -> None:
            QGuiApplication.clipboard().setMimeData(desktop.files_as_mime(urls))
            self._services.messages.say(plural("Copied {n} photo", "Copied {n} photos", len(urls)))

        self._with_paths(MOST_CARRIED, desktop.urls_of, put)

    def copy_paths(self) -> None:
        def put(lines: list[bytes]) -> None:
            QGuiApplication.clipboard().setMimeData(desktop.lines_as_text(lines))
            self._services.messages.say(plural("Copied {n} path", "Copied {n} paths", len(lines)))

        self._with_paths(MOST_CARRIED, lambda paths: list(map(os.fsencode, paths)), put)

    def trash(self) -> None:
        if self._are_few_enough(MOST_TRASHED):
            move_to_trash(self._services, self._gallery.selection.ids, [], self._searches.refresh)

    def drag(self) -> None:
        def carry(urls: list[QUrl]) -> None:
            if not QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:
                return
            drag = QDrag(self._grid)
            drag.setMimeData(desktop.files_as_mime(urls))
            current = self._gallery.selection.current
            if current is not None and (
                thumbnail := self._grid.thumbnails.get(int(self._gallery.ids[current]))
            ):
                drag.setPixmap(
                    thumbnail.pixmap.scaledToHeight(DRAG_PICTURE, Qt.TransformationMode.SmoothTransformation)
                )
            drag.exec(Qt.DropAction.CopyAction)  # The only action offered, so no app may move the files.

        self._with_paths(MOST_CARRIED, desktop.urls_of, carry)

    def _with_examples(self, then: Callable[[list[Example]], object]) -> None:
        self._with_paths(MOST_EXAMPLES, lambda paths: list(map(Example, paths)), then)

    def _with_paths(
        self, most: int, prepare: Callable[[list[Path]], list[T]], then: Callable[[list[T]], object]
    ) -> None:
        """`prepare` runs off the main thread."""
        if self._are_few_enough(most):
            engine, ids = self._services.engine, self._gallery.selection.ids
            self._services.lanes.lookups.ask(
                lambda: prepare(engine.photos.paths(ids)), lambda made: made and then(made)
            )

    def _are_few_enough(self, most: int) -> bool:
        few_enough = len(self._gallery.selection) <= most
        if not few_enough:
            self._services.messages.say(
                tr("That works for up to {most:,} photos at a time. Select fewer.", most=most)
            )
        return few_enough
