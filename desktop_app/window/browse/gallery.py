"""The photos on show, and which of them are selected."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from desktop_app.state.selection import Selection
from desktop_app.state.sheet import Sheet
from desktop_app.window.search.searches import Searches

RETRY_MS = 400


class Gallery(QObject):
    replaced = Signal(bool)  # By the answer to another query; whether it was come back to.
    updated = Signal()  # The same query, with other photos.
    selection_changed = Signal()

    def __init__(self, searches: Searches, parent: QObject) -> None:
        super().__init__(parent)
        self.sheet: Sheet | None = None
        self.less_certain = False
        self.selection = Selection(self.ids)
        self.marks: dict[int, bool] = {}  # Right or wrong, while a concept is taught.
        self.holds: list[Callable[[], bool]] = []  # While one is true, photos must not move unasked.
        self._held: Sheet | None = None
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MS)
        self._retry.timeout.connect(self._release)
        searches.answered.connect(self._replace)
        searches.refreshed.connect(self._offer)
        searches.failed.connect(lambda: self.select(Selection.clear))  # The photos are out of sight.

    @property
    def ids(self) -> np.ndarray:
        if self.sheet is None:
            return np.zeros(0, np.int64)
        results = self.sheet.results
        return results.ids if self.less_certain else results.ids[: results.sure]

    def select(self, change: Callable[[Selection], object]) -> None:
        change(self.selection)
        self.selection_changed.emit()

    def choose(self, place: int) -> None:
        self.select(lambda selection: selection.only(place))

    def step(self, by: int) -> None:
        if self.selection.current is not None and 0 <= (place := self.selection.current + by) < len(self.ids):
            self.choose(place)

    def toggle_less_certain(self) -> None:
        self.less_certain = not self.less_certain
        self._carry_over(select_next=False)

    def set_marks(self, marks: dict[int, bool]) -> None:
        self.marks = marks
        self.updated.emit()

    def _replace(self, sheet: Sheet, returning: bool) -> None:
        self.sheet, self._held, self.less_certain = sheet, None, False
        self.selection = Selection(self.ids)
        self.replaced.emit(returning)
        self.selection_changed.emit()

    def _offer(self, sheet: Sheet, urgent: bool) -> None:
        self._held = sheet
        self._release(urgent)

    def _release(self, urgent: bool = False) -> None:
        if self._held is None:
            return
        if not urgent and len(self.ids) and any(hold() for hold in self.holds):
            self._retry.start()
            return
        self.sheet, self._held = self._held, None
        self._carry_over(select_next=urgent)

    def _carry_over(self, select_next: bool) -> None:
        was = self.selection.current
        self.selection = self.selection.carried_to(self.ids)
        if select_next and was is not None and self.selection.current is None and len(self.ids):
            self.selection.only(min(was, len(self.ids) - 1))
        self.updated.emit()
        self.selection_changed.emit()
