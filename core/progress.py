"""How a long job reports, pauses and stops."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from core.errors import Cancelled


class Stage(StrEnum):
    DOWNLOAD = "download"
    PREPARE = "prepare"
    BACK_UP = "back up"  # The catalogue, before an upgrade.
    UPGRADE = "upgrade"
    SALVAGE = "salvage"  # A damaged catalogue.
    SCAN = "scan"
    QUICK = "quick"
    DETAIL = "detail"
    COPY = "copy"
    COMPARE = "compare"  # Possible duplicates, on their originals.


COUNTED_IN_BYTES = (Stage.DOWNLOAD, Stage.BACK_UP, Stage.SALVAGE)


@dataclass(frozen=True)
class Progress:
    stage: Stage
    done: int
    total: int  # 0 while it is not known.
    rate: float = 0.0  # A second.

    @property
    def seconds_left(self) -> float | None:
        return (self.total - self.done) / self.rate if self.rate and self.total else None


OnProgress = Callable[[Progress], None]


class Control:
    """Lets one thread pause or cancel the job of another."""

    def __init__(self) -> None:
        self._running = threading.Event()
        self._running.set()
        self.cancelled = False

    @property
    def paused(self) -> bool:
        return not self._running.is_set()

    def pause(self) -> None:
        if not self.cancelled:
            self._running.clear()

    def resume(self) -> None:
        self._running.set()

    def cancel(self) -> None:
        self.cancelled = True
        self._running.set()

    def checkpoint(self) -> None:
        """Waits while paused; raises Cancelled once cancelled."""
        self._running.wait()
        if self.cancelled:
            raise Cancelled
