"""One run of the indexer: scan, then each task in turn, and again from the top when something changes."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import Cancelled
from core.indexing.backlog import Backlog
from core.indexing.compactor import Compactor
from core.indexing.estimate import note_pace
from core.indexing.jobs import FileChanged, Job, Outcome, Task
from core.indexing.pool import MOST_WORKERS, Pool
from core.indexing.recorder import record
from core.models.store import ModelStore
from core.progress import Control, Meter, OnProgress, Stage
from core.scanning.folder_scan import FoldersChanged, Layout
from core.scanning.missing_files import forget_expired
from core.scanning.move_detection import MoveDetector
from core.scanning.scanner import Scanner
from core.scanning.walker_thread import WalkerThread
from core.storage.catalogue import Catalogue

_SQL_STEPS = 100_000
_TICK_SECONDS = 0.05
_COMMIT_SECONDS = 0.5
_COMMIT_OUTCOMES = 100
_CAPACITY_SECONDS = 5.0
_MOST_CATCH_UPS = 3  # A file that never stops changing must not keep the run going.
_WORK_PER_SCAN = 4  # While files keep arriving, rescans take no more than a fifth of the time.


class Run:
    def __init__(
        self,
        catalogue: Catalogue,
        model: ModelStore,
        worker_limit: Callable[[int], int],
        on_progress: OnProgress,
        control: Control,
        files_changed: threading.Event,
        hung: dict[Path, WalkerThread],
    ) -> None:
        self._catalogue = catalogue
        self._model = model
        self._worker_limit = worker_limit
        self._on_progress = on_progress
        self._control = control
        self._files_changed = files_changed
        self._scanner = Scanner(catalogue, control, hung)
        self._pool = Pool(1, catalogue.folder / "huge.lock")
        self._twins = MoveDetector()
        quick, detail = Meter(Stage.QUICK, on_progress), Meter(Stage.DETAIL, on_progress)
        self._meters = {Task.INSPECT: Meter(Stage.SCAN, on_progress), Task.QUICK: quick, Task.DETAIL: detail}
        self._has_model = False
        self._saw_changes = False
        self._pairs_changed = False
        self._catch_ups = 0
        self._next_scan = 0.0
        self._next_capacity = 0.0
        self._segments = Compactor(catalogue, control)

    def complete(self, quick: bool) -> None:
        with self._catalogue.transaction() as db:
            db.execute("UPDATE photos SET problem = NULL, retry = 0 WHERE problem IS NOT NULL AND retry")
        tasks = [Task.INSPECT, Task.QUICK] if quick else list(Task)
        while True:
            with suppress(FoldersChanged):
                self._scan()
                is_done = all(self._work_off(task) and not self._pairs_changed for task in tasks)
                if is_done and not self._wait_for_news():
                    break
        self._pool.close()
        self._segments.finish()

    def close(self) -> None:
        self._pool.close()
        self._scanner.close()
        self._segments.close()

    @contextmanager
    def _interruptible(self) -> Iterator[None]:
        """Lets a cancel break into long work in SQLite."""
        db = self._catalogue.db
        db.set_progress_handler(lambda: self._control.cancelled, _SQL_STEPS)
        try:
            yield
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
                raise Cancelled from None
            raise
        finally:
            with suppress(sqlite3.ProgrammingError):  # It was closed, being damaged.
                db.set_progress_handler(None, 0)

    def _scan(self) -> None:
        self._files_changed.clear()
        self._catch_ups += self._saw_changes
        self._saw_changes = self._pairs_changed = False
        self._has_model = self._model.ready
        meter = Meter(Stage.SCAN, self._on_progress)
        meter.begin()
        began = time.monotonic()
        with self._interruptible():
            self._scanner.scan_all(meter)
        self._next_scan = began + (1 + _WORK_PER_SCAN) * (time.monotonic() - began)
        meter.report()

    def _has_news(self) -> bool:
        return (
            Layout.read(self._catalogue.db) != self._scanner.layout
            or self._model.ready != self._has_model
            or self._scanner.has_news
            or (self._saw_changes and self._catch_ups < _MOST_CATCH_UPS)
        )

    def _wait_for_news(self) -> bool:
        """False once there is nothing left to wait for."""
        while not self._has_news():
            if not self._scanner.silent_folders:
                return False
            if self._files_changed.wait(_TICK_SECONDS):
                break
            self._control.checkpoint()
        return True

    def _work_off(self, task: Task) -> bool:
        """False if it broke off for another scan."""
        self._control.checkpoint()
        model = self._model.prepared if self._has_model else None
        with self._interruptible():
            backlog = Backlog(self._catalogue, task, model, self._scanner.silent_folders)
        if count := len(backlog):
            began = time.monotonic()
            undisturbed = self._drive(backlog, self._meters[task])
            if undisturbed and self._has_model:
                seconds = (time.monotonic() - began) * self._pool.limit
                note_pace(self._catalogue, task, count - len(backlog), seconds)
        if backlog:
            return False
        if task is Task.INSPECT:  # Only now is it known which of the vanished files have moved.
            with self._catalogue.transaction() as db:
                self._twins.settle_outages(db)
            while forget_expired(self._catalogue):
                self._control.checkpoint()
        return True

    def _drive(self, backlog: Backlog, meter: Meter) -> bool:
        """Feeds the pool until the backlog is done or there is news. Says whether it ran without a pause."""
        meter.begin(len(backlog))
        self._segments.begin()
        outcomes: list[tuple[Job, Outcome]] = []
        feeding = undisturbed = True
        next_commit = time.monotonic() + _COMMIT_SECONDS
        while (feeding and backlog) or self._pool.busy:
            if self._control.cancelled or (self._control.paused and not self._pool.busy):
                self._commit(outcomes)
                meter.report()
                self._control.checkpoint()
                meter.restart_clock()
                undisturbed = False
            if feeding and not self._control.paused:
                self._feed(backlog, meter)
            fresh = self._pool.collect(_TICK_SECONDS)
            outcomes += fresh
            meter.advance(len(fresh))
            now = time.monotonic()
            if now >= next_commit or len(outcomes) >= _COMMIT_OUTCOMES:
                if feeding and not self._control.paused:
                    self._feed(backlog, meter)  # The workers go on while this thread writes.
                self._commit(outcomes)
                next_commit = now + _COMMIT_SECONDS
                files_changed = self._files_changed.is_set() and now >= self._next_scan
                feeding = feeding and not (files_changed or self._has_news())
        self._commit(outcomes)
        meter.report()
        return undisturbed

    def _feed(self, backlog: Backlog, meter: Meter) -> None:
        if time.monotonic() >= self._next_capacity:
            self._pool.limit = min(self._worker_limit(self._pool.size), MOST_WORKERS)
            self._next_capacity = time.monotonic() + _CAPACITY_SECONDS
        while backlog and self._pool.has_room(len(backlog)):
            job = backlog.take()
            if job is None:
                meter.advance(1)
                return
            self._pool.submit(job)

    def _commit(self, outcomes: list[tuple[Job, Outcome]]) -> None:
        if outcomes:
            self._segments.wait_until_ready()
            self._pairs_changed |= record(self._catalogue, outcomes, self._twins)
            self._saw_changes |= any(isinstance(outcome, FileChanged) for _, outcome in outcomes)
            outcomes.clear()
