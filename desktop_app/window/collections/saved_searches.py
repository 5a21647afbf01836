"""Saves, lists and deletes named searches."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from core import Query
from desktop_app.state.wording import readable, tr
from desktop_app.window.search.searches import Searches
from desktop_app.window.services import Services


class SavedSearches(QObject):
    changed = Signal()

    def __init__(self, services: Services, searches: Searches, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._searches = services, searches
        self.saved: dict[str, Query] = {}
        self.too_new: dict[str, str] = {}  # Those saved by a newer version, and why each can't be run.
        self.reload()

    def reload(self) -> None:
        self._change(lambda: None)

    def save(self) -> None:
        query, engine, messages = self._searches.query, self._services.engine, self._services.messages

        def store(name: str) -> None:
            self._change(lambda: engine.saved.save(name, query))

        def check(name: str) -> None:
            name = next((known for known in self.saved if readable(known) == readable(name)), name)
            if self.saved.get(name, query) == query and name not in self.too_new:
                store(name)
            else:
                text = tr("A saved search is already called “{name}”.", name=name)
                messages.confirm(tr("Replace the saved search?"), text, tr("Replace"), lambda: store(name))

        messages.ask_name(
            tr("Save this search"), tr("A name for it in the sidebar:"), readable(query.text.strip()), check
        )

    def delete(self, name: str) -> None:
        self._services.messages.confirm(
            tr("Delete the saved search “{name}”?", name=name),
            tr("No photos are deleted."),
            tr("Delete"),
            lambda: self._change(lambda: self._services.engine.saved.delete(name)),
        )

    def _change(self, work: Callable[[], object]) -> None:
        def change_and_list() -> tuple[dict[str, Query], dict[str, str]]:
            work()
            return self._services.engine.saved.all(), self._services.engine.saved.too_new()

        self._services.queues.changes.submit_change(change_and_list, self._take)

    def _take(self, listed: tuple[dict[str, Query], dict[str, str]]) -> None:
        self.saved, self.too_new = listed
        self.changed.emit()
