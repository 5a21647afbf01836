"""The places to go: all photos, duplicates, folders, saved searches and taught concepts."""

from collections.abc import Callable
from functools import partial

from core.query.parser import plain_words
from core.query.query import Query
from desktop_app.state.wording import tr
from desktop_app.window.parts import Parts
from desktop_app.window.shell.entry_list import Entry, EntryList
from desktop_app.window.sidebar_folders import FolderEntries
from desktop_app.window.stage import Stage


class Sidebar(EntryList):
    def __init__(self, parts: Parts, stage: Stage) -> None:
        super().__init__()
        self._parts, self._stage = parts, stage
        self.setAccessibleName(tr("Sidebar"))
        self.setMinimumWidth(160)
        self._folders = FolderEntries(parts, self._shows, self)
        for signal in (self._folders.changed, parts.saving.changed, parts.teaching.changed):
            signal.connect(self._list_places)
        for signal in (parts.searches.query_changed, stage.changed):
            signal.connect(lambda: self.viewport().update())
        self._list_places()

    def _shows(self, wanted: Callable[[Query], bool]) -> Callable[[], bool]:
        return lambda: not self._stage.shows_duplicates and wanted(self._parts.searches.query)

    def _list_places(self) -> None:
        parts, stage = self._parts, self._stage
        searches, saving, teaching, status = (
            parts.searches,
            parts.saving,
            parts.teaching,
            parts.overview.status,
        )
        total = f"{status.photos:,}" if status else ""
        entries = [
            Entry(
                tr("All photos"),
                "photo",
                searches.show_all,
                total,
                self._shows(lambda _: not searches.active),
            ),
            Entry(tr("Duplicates"), "copies", stage.show_duplicates, lit=lambda: stage.shows_duplicates),
            Entry(tr("Folders")),
            *self._folders.entries(),
            Entry(tr("Add a folder…"), "add", parts.folders.choose, quiet=True),
        ]
        if saving.saved or saving.too_new:
            entries.append(Entry(tr("Saved searches")))
        for name, query in saving.saved.items():
            lit, menu = self._shows(query.__eq__), [(tr("Delete…"), partial(saving.delete, name))]
            entries.append(Entry(name, "bookmark", partial(searches.go, query), lit=lit, tip=name, menu=menu))
        for name, reason in saving.too_new.items():
            explain = partial(parts.services.messages.refuse, reason)
            menu = [(tr("Delete…"), partial(saving.delete, name))]
            entries.append(Entry(name, "bookmark", explain, quiet=True, tip=name, menu=menu))
        entries.append(Entry(tr("Your concepts")))
        for name in (concept.name for concept in teaching.concepts):
            lit = self._shows(Query(plain_words(name)).__eq__)
            menu = [(tr("Forget…"), partial(teaching.forget, name))]
            entries.append(Entry(name, "concept", partial(teaching.open, name), lit=lit, tip=name, menu=menu))
        tip = tr("Show Lookalike a few photos of something, and find it by its name")
        entries.append(Entry(tr("Teach a concept…"), "add", teaching.begin, quiet=True, tip=tip))
        self.show_entries(entries)
