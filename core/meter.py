"""Counts the work of one stage, and reports it a few times a second."""

import time
from collections import deque

from core.progress import OnProgress, Progress, Stage

REPORT_SECONDS = 0.2
_RATE_REPORTS = 150  # The rate is that of the last half minute or so.


class Meter:
    def __init__(self, stage: Stage, on_progress: OnProgress, done: int = 0) -> None:
        self._stage = stage
        self._on_progress = on_progress
        self._done = done
        self._total = 0
        self._marks: deque[tuple[float, int]] = deque(maxlen=_RATE_REPORTS)
        self.has_advanced = False

    def begin(self, left: int | None = None) -> None:
        self._total = 0 if left is None else self._done + left
        self.restart_clock()

    def restart_clock(self) -> None:
        self._marks.clear()
        self.report()

    def advance(self, count: int) -> None:
        self._done += count
        self.has_advanced |= count > 0
        if time.monotonic() - self._marks[-1][0] >= REPORT_SECONDS:
            self.report()

    def take_back(self, count: int) -> None:
        """Work that has to be done again."""
        self._done -= count
        self.restart_clock()

    def report(self) -> None:
        now = time.monotonic()
        if self._marks and self._marks[0][1] == self._done:  # The wait for the first result says nothing.
            self._marks.clear()
        self._marks.append((now, self._done))
        then, done_then = self._marks[0]
        rate = (self._done - done_then) / (now - then) if now > then else 0.0
        self._on_progress(Progress(self._stage, self._done, self._total, rate))
