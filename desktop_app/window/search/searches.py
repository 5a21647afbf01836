"""The current query, and the searches that answer it."""

import time
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from core.search.parser import QueryError
from core.search.query import Example, Match, Query, Sort
from desktop_app.state.history import History
from desktop_app.state.sheet import Sheet
from desktop_app.state.wording import tr
from desktop_app.window.shell.services import Services

MOST_EXAMPLES = 12
REST = 4  # After a refresh, the next waits this many times as long as it took.
SLOW_MS = 300  # A search that takes longer says that it is running.


class Searches(QObject):
    query_changed = Signal(bool)  # Whether by typing.
    answered = Signal(object, bool)  # The Sheet, and whether it was come back to.
    refreshed = Signal(object, bool)  # The Sheet, and whether the user is waiting for it.
    failed = Signal()
    state_changed = Signal()

    def __init__(self, services: Services, parent: QObject) -> None:
        super().__init__(parent)
        self._services = services
        self.history = History()
        self.error: Exception | None = None
        self.running = self.slow = False
        self._ranked = self._outdated = False
        self._slow_timer = QTimer(self, singleShot=True, interval=SLOW_MS)
        self._slow_timer.timeout.connect(self._note_slowness)
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._catch_up)

    @property
    def query(self) -> Query:
        return self.history.current

    @property
    def active(self) -> bool:
        return bool(self.query.text.strip() or self.query.like or self.query.unlike)

    def go(self, query: Query, typing: bool = False) -> None:
        if len(query.like) + len(query.unlike) > MOST_EXAMPLES:
            self._services.messages.say(tr("A search takes up to {most} pictures.", most=MOST_EXAMPLES))
            return
        if not query.like:
            query = replace(query, match=Match.OVERALL)
        self.history.go(query, typing)
        self._run(typing, returning=False)

    def step(self, by: int) -> None:
        self.history.step(by)
        self._run(typing=False, returning=True)

    def show_all(self) -> None:
        self.go(Query())

    def find_text(self, text: str) -> None:
        self.go(Query(text))

    def find_like(self, examples: Sequence[Example]) -> None:
        self.go(Query(like=tuple(examples)))

    def set_text(self, text: str, typing: bool = False) -> None:
        self.go(replace(self._refined(), text=text), typing)

    def add_examples(self, examples: Sequence[Example], unlike: bool = False) -> None:
        query = self._without(examples)
        if unlike:
            self.go(replace(query, unlike=(*query.unlike, *examples)))
        else:
            self.go(replace(query, like=(*query.like, *examples)))

    def remove_example(self, example: Example) -> None:
        self.go(self._without([example]))

    def swap_example(self, old: Example, new: Example) -> None:
        def swapped(examples: tuple[Example, ...]) -> tuple[Example, ...]:
            return tuple(new if example == old else example for example in examples)

        self.go(replace(self.query, like=swapped(self.query.like), unlike=swapped(self.query.unlike)))

    def set_sort(self, sort: Sort) -> None:
        self.go(replace(self.query, sort=sort))

    def set_match(self, match: Match) -> None:
        self.go(replace(self.query, match=match))

    def library_changed(self) -> None:
        self._outdated = True
        self._catch_up()

    def refresh(self, urgent: bool = True) -> None:
        """Asks the same again. Urgent is for a change that the user made and expects to see."""
        self._outdated = self.running
        if self.running:
            return
        query, began = self.query, time.monotonic()

        def show(sheet: Sheet) -> None:
            self._rest.start(round(1000 * REST * (time.monotonic() - began)))
            if self.error:
                self._settle(None)
                self.answered.emit(sheet, False)
            else:
                self.refreshed.emit(sheet, urgent)

        self._services.lanes.refresh.ask(lambda: self._search(query), show, self._settle, topic=self)

    def _refined(self) -> Query:
        """The order chosen for browsing doesn't carry over to a search, which starts with the best."""
        return self.query if self._ranked else replace(self.query, sort=Sort.BEST)

    def _without(self, examples: Sequence[Example]) -> Query:
        return replace(
            self._refined(),
            like=tuple(example for example in self.query.like if example not in examples),
            unlike=tuple(example for example in self.query.unlike if example not in examples),
        )

    def _search(self, query: Query) -> Sheet:
        return Sheet(query, self._services.engine.searcher.search(query))

    def _run(self, typing: bool, returning: bool) -> None:
        query = self.query

        def show(sheet: Sheet) -> None:
            self._ranked = sheet.results.ranked
            self.running, self.error = False, None
            self.answered.emit(sheet, returning)
            self._settle(None)

        self.running, self._outdated = True, False
        if not self._slow_timer.isActive():
            self._slow_timer.start()
        lanes = self._services.lanes
        for lane in (lanes.search, lanes.picture_search, lanes.refresh):
            lane.withdraw(self)
        lane = lanes.picture_search if query.like or query.unlike else lanes.search
        lane.ask(lambda: self._search(query), show, self._settle, topic=self)
        self.query_changed.emit(typing)

    def _settle(self, error: Exception | None) -> None:
        # Text that can't be parsed may be half typed. The field points it out, and the last results stay.
        self.error = None if isinstance(error, QueryError) else error
        self.running = self.slow = False
        self._slow_timer.stop()
        if self.error:
            self.failed.emit()
        self.state_changed.emit()
        self._catch_up()

    def _note_slowness(self) -> None:
        self.slow = True
        self.state_changed.emit()

    def _catch_up(self) -> None:
        if not self._outdated or self.running or self._rest.isActive():
            return
        if self._services.lanes.refresh.busy:
            self._rest.start(SLOW_MS)
        else:
            self.refresh(urgent=False)
