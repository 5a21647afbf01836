"""The places to go: all photos, duplicates, folders, saved searches and taught concepts."""

from functools import partial

from core.library.folders import Folder
from core.search.parser import folder_filter, plain_words
from desktop_app.state.wording import name_text, path_text, tr
from desktop_app.window.browse.photo_commands import open_files
from desktop_app.window.parts import Parts
from desktop_app.window.shell.entry_list import Entry, EntryList
from desktop_app.window.stage import Stage


class Sidebar(EntryList):
    def __init__(self, parts: Parts, stage: Stage) -> None:
        super().__init__()
        self._parts, self._stage = parts, stage
        self.setAccessibleName(tr("Sidebar"))
        self.setMinimumWidth(160)
        for signal in (parts.overview.changed, parts.saving.changed, parts.teaching.changed, stage.changed):
            signal.connect(self._list_places)
        parts.searches.query_changed.connect(self._list_places)
        self._list_places()

    def _list_places(self) -> None:
        parts, duplicates = self._parts, self._stage.shows_duplicates
        searches, saving, teaching, status = (
            parts.searches,
            parts.saving,
            parts.teaching,
            parts.overview.status,
        )
        total = f"{status.photos:,}" if status else ""
        entries = [
            Entry(
                tr("All photos"), "photo", searches.show_all, total, lit=not (searches.active or duplicates)
            ),
            Entry(tr("Duplicates"), "copies", self._stage.show_duplicates, lit=duplicates),
            Entry(tr("Folders")),
            *map(self._folder, parts.overview.folders),
            Entry(tr("Add a folder…"), "add", parts.folders.choose, quiet=True),
        ]
        if saving.saved:
            entries.append(Entry(tr("Saved searches")))
        for name, query in saving.saved.items():
            lit, menu = (
                query == searches.query and not duplicates,
                [(tr("Delete…"), partial(saving.delete, name))],
            )
            entries.append(Entry(name, "bookmark", partial(searches.go, query), lit=lit, tip=name, menu=menu))
        entries.append(Entry(tr("Your concepts")))
        for name in (concept.name for concept in teaching.concepts):
            lit, menu = (
                plain_words(name) == searches.query.text and not duplicates,
                [(tr("Forget…"), partial(teaching.forget, name))],
            )
            entries.append(Entry(name, "concept", partial(teaching.open, name), lit=lit, tip=name, menu=menu))
        tip = tr("Show Lookalike a few photos of something, and find it by its name")
        entries.append(Entry(tr("Teach a concept…"), "add", teaching.begin, quiet=True, tip=tip))
        self.show_entries(entries)

    def _folder(self, folder: Folder) -> Entry:
        commands, searches, path = self._parts.folders, self._parts.searches, folder.path
        text = folder_filter(path)
        return Entry(
            name_text(path),
            "offline" if folder.offline else "folder",
            partial(searches.find_text, text),
            tr("offline") if folder.offline else f"{folder.photos:,}",
            lit=f" {text} " in f" {searches.query.text} " and not self._stage.shows_duplicates,
            quiet=folder.offline,
            tip=path_text(path),
            menu=[
                (tr("Open in File Manager"), partial(open_files, self._parts.services, [path])),
                (tr("Rescan"), commands.rescan),
                (tr("Exclude a Subfolder…"), partial(commands.exclude_within, path)),
                (tr("Locate…"), partial(commands.locate, path)),
                (tr("Remove from Lookalike…"), partial(commands.remove, path)),
            ],
        )
