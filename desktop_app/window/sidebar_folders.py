"""The sidebar's folders, which unfold to their subfolders."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.query.parser import folder_filter
from core.query.query import Query
from core.storage.folders import Folder
from desktop_app.state.wording import distinct_names, name_text, path_text, tr
from desktop_app.window.browse.photo_commands import open_files
from desktop_app.window.parts import Parts
from desktop_app.window.shell.entry_list import Entry

REST_MS = 2000
AT_ONCE = 200  # Subfolders of one folder. The rest wait behind an entry of their own.

Found = dict[Path, dict[Path, bool]]  # Each folder's subfolders, and whether those have any.
Shows = Callable[[Callable[[Query], bool]], Callable[[], bool]]


class FolderEntries(QObject):
    changed = Signal()

    def __init__(self, parts: Parts, shows: Shows, parent: QObject) -> None:
        super().__init__(parent)
        self._parts, self._shows = parts, shows
        self._unfolded: dict[Path, int] = {}  # How many subfolders of each are listed.
        self._listed: tuple[Found, dict[Path, int]] = {}, {}
        self._within: dict[Path, list[Entry]] = {}  # By library folder.
        parts.overview.changed.connect(self.changed)
        self._due = QTimer(self, singleShot=True, interval=REST_MS)
        self._due.timeout.connect(self._look)
        parts.overview.photos_changed.connect(lambda: self._due.isActive() or self._due.start())
        parts.overview.changed.connect(self._look, Qt.ConnectionType.SingleShotConnection)

    def entries(self) -> Iterator[Entry]:
        folders = self._parts.overview.folders
        names = distinct_names([folder.path for folder in folders])
        for folder in folders:
            yield replace(self._root(folder), text=names[folder.path])
            yield from self._within.get(folder.path, ())

    def _look(self) -> None:
        services, roots = self._parts.services, [folder.path for folder in self._parts.overview.folders]
        unfolded = dict(self._unfolded)

        def look() -> tuple[Found, dict[Path, list[Entry]]]:
            found = {path: services.engine.folders.subfolders(path) for path in {*roots, *unfolded}}
            return found, {root: list(self._below(root, 1, found, unfolded)) for root in roots}

        def show(news: tuple[Found, dict[Path, list[Entry]]]) -> None:
            if (news[0], unfolded) != self._listed:
                self._listed, self._within = (news[0], unfolded), news[1]
                self.changed.emit()

        services.lanes.subfolders.ask(look, show, lambda _: None, topic=self)  # The overview tells of faults.

    def _list(self, path: Path, count: int) -> None:
        self._unfolded[path] = count
        self._look()

    def _below(self, parent: Path, depth: int, found: Found, unfolded: dict[Path, int]) -> Iterator[Entry]:
        if not (count := unfolded.get(parent)):
            return
        for path, has_more in islice(found[parent].items(), count):
            entry = self._entry(path, has_more, bool(unfolded.get(path)))
            exclude = (tr("Exclude…"), partial(self._parts.folders.exclude, path))
            yield replace(entry, depth=depth, menu=[*entry.menu, exclude])
            yield from self._below(path, depth + 1, found, unfolded)
        if (rest := len(found[parent]) - count) > 0:
            more = partial(self._list, parent, count + AT_ONCE)
            yield Entry(tr("{count:,} more…", count=rest), "add", more, quiet=True, depth=depth)

    def _root(self, folder: Folder) -> Entry:
        commands, path, (found, unfolded) = self._parts.folders, folder.path, self._listed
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
            partial(self._parts.searches.find_text, text),
            lit=self._shows(lambda query: f" {text} " in f" {query.text} "),
            tip=path_text(path),
            menu=[(tr("Open in File Manager"), partial(open_files, self._parts.services, [path]))],
            fold=partial(self._list, path, 0 if unfolded else AT_ONCE) if has_more else None,
            unfolded=unfolded,
        )
