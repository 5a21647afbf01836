"""The sidebar's folder entries. Subfolders are read from the library when their parent is expanded."""

from collections.abc import Callable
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

RELOAD_DELAY_MS = 2000
PAGE_SIZE = 200  # A folder lists this many subfolders at a time, followed by a "more" entry.

Subfolders = dict[Path, dict[Path, bool]]  # Each folder's subfolders, and whether those have any.
Limits = dict[Path, int]  # How many subfolders to list, for each folder that has been expanded.
HighlightWhen = Callable[[Callable[[Query], bool]], Callable[[], bool]]


class FolderEntries(QObject):
    changed = Signal()

    def __init__(self, controllers: Controllers, highlight_when: HighlightWhen, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._overview = controllers.services, controllers.overview
        self._commands, self._searches = controllers.folders, controllers.searches
        self._highlight_when = highlight_when
        self._limits: Limits = {}
        self._loaded: tuple[Subfolders, Limits] = {}, {}
        self._children: dict[Path, list[Entry]] = {}  # By library folder.
        self._reload_timer = QTimer(self, singleShot=True, interval=RELOAD_DELAY_MS)
        self._reload_timer.timeout.connect(self._load)
        self._overview.changed.connect(self.changed)
        self._overview.changed.connect(self._load, Qt.ConnectionType.SingleShotConnection)
        self._overview.photos_changed.connect(self._load_soon)

    def entries(self) -> list[Entry]:
        folders = self._overview.folders
        names = distinct_names([folder.path for folder in folders])
        return [self._root_entry(folder, names[folder.path]) for folder in folders]

    def _load_soon(self) -> None:
        if not self._reload_timer.isActive():
            self._reload_timer.start()

    def _load(self) -> None:
        folders, limits = self._services.engine.folders, dict(self._limits)
        roots = [folder.path for folder in self._overview.folders]

        def read() -> tuple[Subfolders, dict[Path, list[Entry]]]:
            found = {path: folders.subfolders(path) for path in {*roots, *limits}}
            return found, {root: self._child_entries(root, found, limits) for root in roots}

        def show(loaded: tuple[Subfolders, dict[Path, list[Entry]]]) -> None:
            found, children = loaded
            if (found, limits) != self._loaded:
                self._loaded, self._children = (found, limits), children
                self.changed.emit()

        # A failure is ignored here, because the overview reports it.
        self._services.queues.subfolders.submit(read, show, lambda _: None, topic=self)

    def _list_at_least(self, path: Path, count: int) -> None:
        self._limits[path] = max(count, self._limits.get(path, 0))
        self._load()

    def _child_entries(self, parent: Path, found: Subfolders, limits: Limits) -> list[Entry]:
        if parent not in limits:
            return []
        limit, subfolders, entries = limits[parent], iter(found[parent].items()), []
        for path, has_subfolders in islice(subfolders, limit):
            entry = self._entry(path, has_subfolders, self._child_entries(path, found, limits))
            exclude = (tr("Exclude…"), partial(self._commands.exclude, path))
            entries.append(replace(entry, menu=[*entry.menu, exclude]))
        if following := next(subfolders, None):
            text = tr("{count:,} more…", count=len(found[parent]) - limit)
            list_more = partial(self._list_at_least, parent, limit + PAGE_SIZE)
            # It has the next subfolder's key, so that the focus moves on to that one.
            entries.append(Entry(text, "add", list_more, muted=True, key=following[0]))
        return entries

    def _root_entry(self, folder: Folder, name: str) -> Entry:
        commands, path, (found, _) = self._commands, folder.path, self._loaded
        entry = self._entry(path, bool(found.get(path)), self._children.get(path, []))
        return replace(
            entry,
            text=name,
            icon="offline" if folder.offline else "folder",
            badge=tr("offline") if folder.offline else f"{folder.photos:,}",
            muted=folder.offline,
            menu=[
                *entry.menu,
                (tr("Rescan"), commands.rescan),
                (tr("Exclude a Subfolder…"), partial(commands.exclude_within, path)),
                (tr("Locate…"), partial(commands.locate, path)),
                (tr("Remove from Lookalike…"), partial(commands.remove, path)),
            ],
        )

    def _entry(self, path: Path, has_subfolders: bool, children: list[Entry]) -> Entry:
        text = folder_filter(path)
        return Entry(
            name_text(path),
            "folder",
            partial(self._searches.find_text, text),
            is_highlighted=self._highlight_when(lambda query: f" {text} " in f" {query.text} "),
            tooltip=path_text(path),
            menu=[(tr("Open in File Manager"), partial(open_files, self._services, [path]))],
            children=children,
            load_children=partial(self._list_at_least, path, PAGE_SIZE) if has_subfolders else None,
            key=path,
        )
