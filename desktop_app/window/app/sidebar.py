"""The places to go: all photos, duplicates, folders, saved searches and taught concepts."""

from collections.abc import Callable
from functools import partial

from core import Query, plain_words
from desktop_app.state.wording import tr
from desktop_app.window.app.controllers import Controllers
from desktop_app.window.app.page_stack import PageStack
from desktop_app.window.app.sidebar_folders import FolderEntries
from desktop_app.window.widgets.entry_tree import Entry, EntryList


class Sidebar(EntryList):
    def __init__(self, controllers: Controllers, pages: PageStack) -> None:
        super().__init__()
        self._controllers, self._pages = controllers, pages
        self.setAccessibleName(tr("Sidebar"))
        self.setMinimumWidth(160)
        self._folders = FolderEntries(controllers, self._shows, self)
        for signal in (
            self._folders.changed,
            controllers.saved_searches.changed,
            controllers.teaching.changed,
        ):
            signal.connect(self._list_entries)
        for signal in (controllers.searches.query_changed, pages.changed):
            signal.connect(lambda: self.viewport().update())
        self._list_entries()

    def _shows(self, wanted: Callable[[Query], bool]) -> Callable[[], bool]:
        return lambda: not self._pages.shows_duplicates and wanted(self._controllers.searches.query)

    def _list_entries(self) -> None:
        controllers, pages = self._controllers, self._pages
        searches, saved_searches, teaching, status = (
            controllers.searches,
            controllers.saved_searches,
            controllers.teaching,
            controllers.overview.status,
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
            Entry(tr("Duplicates"), "copies", pages.show_duplicates, lit=lambda: pages.shows_duplicates),
            Entry(tr("Folders")),
            *self._folders.entries(),
            Entry(tr("Add a folder…"), "add", controllers.folders.choose, quiet=True),
        ]
        if saved_searches.saved or saved_searches.too_new:
            entries.append(Entry(tr("Saved searches")))
        for name, query in saved_searches.saved.items():
            lit, menu = self._shows(query.__eq__), [(tr("Delete…"), partial(saved_searches.delete, name))]
            entries.append(Entry(name, "bookmark", partial(searches.go, query), lit=lit, tip=name, menu=menu))
        for name, reason in saved_searches.too_new.items():
            explain = partial(controllers.services.messages.show_error, reason)
            menu = [(tr("Delete…"), partial(saved_searches.delete, name))]
            entries.append(Entry(name, "bookmark", explain, quiet=True, tip=name, menu=menu))
        entries.append(Entry(tr("Your concepts")))
        for name in (concept.name for concept in teaching.concepts):
            lit = self._shows(Query(plain_words(name)).__eq__)
            menu = [(tr("Forget…"), partial(teaching.forget, name))]
            entries.append(Entry(name, "concept", partial(teaching.open, name), lit=lit, tip=name, menu=menu))
        tip = tr("Show Lookalike a few photos of something, and find it by its name")
        entries.append(Entry(tr("Teach a concept…"), "add", teaching.begin, quiet=True, tip=tip))
        self.show_entries(entries)
