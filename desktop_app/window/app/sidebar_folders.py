"""The sidebar's folders, which unfold to their subfolders."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core import Folder, Query, folder_filter
from desktop_app.state.wording import distinct_names, name_text, path_text, tr
from desktop_app.window.app.controllers import Controllers
from desktop_app.window.services.open_files import open_files
from desktop_app.window.widgets.entry_tree import Entry

REST_MS = 2000
AT_ONCE = 200  # Subfolders of one folder. The rest wait behind an entry of their own.

Found = dict[Path, dict[Path, bool]]  # Each folder's subfolders, and whether those have any.
Shows = Callable[[Callable[[Query], bool]], Callable[[], bool]]


class FolderEntries(QObject):
    changed = Signal()

    def __init__(self, controllers: Controllers, shows: Shows, parent: QObject) -> None:
        super().__init__(parent)
        self._controllers, self._shows = controllers, shows
        self._unfolded: dict[Path, int] = {}  # How many subfolders of each are listed.
        self._listed: tuple[Found, dict[Path, int]] = {}, {}
        self._within: dict[Path, list[Entry]] = {}  # By library folder.
        controllers.overview.changed.connect(self.changed)
        self._due = QTimer(self, singleShot=True, interval=REST_MS)
        self._due.timeout.connect(self._look)
        controllers.overview.photos_changed.connect(lambda: self._due.isActive() or self._due.start())
        controllers.overview.changed.connect(self._look, Qt.ConnectionType.SingleShotConnection)

    def entries(self) -> Iterator[Entry]:
        folders = self._controllers.overview.folders
        names = distinct_names([folder.path for folder in folders])
        for folder in folders:
            yield replace(self._root(folder), text=names[folder.path])
            yield from self._within.get(folder.path, ())

    def _look(self) -> None:
        services, roots = (
            self._controllers.services,
            [folder.path for folder in self._controllers.overview.folders],
        )
        unfolded = dict(self._unfolded)

        def look() -> tuple[Found, dict[Path, list[Entry]]]:
            found = {path: services.engine.folders.subfolders(path) for path in {*roots, *unfolded}}
            return found, {root: list(self._below(root, 1, found, unfolded)) for root in roots}

        def show(news: tuple[Found, dict[Path, list[Entry]]]) -> None:
            if (news[0], unfolded) != self._listed:
                self._listed, self._within = (news[0], unfolded), news[1]
                self.changed.emit()

        services.queues.subfolders.submit(
            look, show, lambda _: None, topic=self
        )  # The overview tells of faults.

    def _list(self, path: Path, count: int) -> None:
        self._unfolded[path] = count
        self._look()

    def _below(self, parent: Path, depth: int, found: Found, unfolded: dict[Path, int]) -> Iterator[Entry]:
        if not (count := unfolded.get(parent)):
            return
        for path, has_more in islice(found[parent].items(), count):
            entry = self._entry(path, has_more, bool(unfolded.get(path)))
            exclude = (tr("Exclude…"), partial(self._controllers.folders.exclude, path))
            yield replace(entry, depth=depth, menu=[*entry.menu, exclude])
            yield from self._below(path, depth + 1, found, unfolded)
        if (rest := len(found[parent]) - count) > 0:
            more = partial(self._list, parent, count + AT_ONCE)
            yield Entry(tr("{count:,} more…", count=rest), "add", more, quiet=True, depth=depth)

    def _root(self, folder: Folder) -> Entry:
        commands, path, (found, unfolded) = self._controllers.folders, folder.path, self._listed
        entry = self._entry(path, bool(found.get(path)), bool(unfolded.get(path)))
        return replace(
            entry,
            icon="offline" if folder.offline else "folder",
            aside=tr("offline") if folder.offline else f"{folder.photos:,}",
            quiet=folder.offline,
            menu=[
                *entry.menu,
                (tr("Rescan"), commands.rescan),
                (tr("Exclude a Subfolder…"), partial(commands.exclude_within, path)),
                (tr("Locate…"), partial(commands.locate, path)),
                (tr("Remove from Lookalike…"), partial(commands.remove, path)),
            ],
        )

    def _entry(self, path: Path, has_more: bool, unfolded: bool) -> Entry:
        text = folder_filter(path)
        return Entry(
            name_text(path),
            "folder",
            partial(self._controllers.searches.find_text, text),
            lit=self._shows(lambda query: f" {text} " in f" {query.text} "),
            tip=path_text(path),
            menu=[(tr("Open in File Manager"), partial(open_files, self._controllers.services, [path]))],
            fold=partial(self._list, path, 0 if unfolded else AT_ONCE) if has_more else None,
            unfolded=unfolded,
        )
