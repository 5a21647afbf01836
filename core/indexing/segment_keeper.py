"""Keeps the index files abreast of the catalogue, on a thread of its own."""

import threading

from core.library.catalogue import Catalogue
from core.progress import Control

_EVERY_SECONDS = 3.0
_ENOUGH_CODES = 256  # In a large library, even an update with nothing to write takes a while.


class SegmentKeeper:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._ending = threading.Event()
        self._final = False
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._keep, name="lookalike-segments", daemon=True)
        self._thread.start()

    def check(self) -> None:
        if self._error:
            raise self._error

    def finish(self, control: Control) -> None:
        self._final = True
        self._ending.set()
        while self._thread.is_alive():
            control.checkpoint()
            self._thread.join(0.05)
        self.check()

    def close(self) -> None:
        """A file that is being written is finished in the background; it is whole or absent in any case."""
        self._ending.set()
        self._thread.join(0.2)

    def _keep(self) -> None:
        try:
            seen = self._codes_written()
            while not self._ending.wait(_EVERY_SECONDS):
                if (written := self._codes_written()) - seen >= _ENOUGH_CODES:
                    seen = written
                    self._update(final=False)
            if self._final:
                self._update(final=True)
        except Exception as error:
            self._error = error
        finally:
            self._catalogue.close()

    def _codes_written(self) -> float:
        sql = "SELECT total(seq) FROM sqlite_sequence WHERE name IN ('quick_codes', 'detail_codes')"
        return self._catalogue.db.execute(sql).fetchone()[0]

    def _update(self, final: bool) -> None:
        from core.library.segments import update_segments  # Slow to import.

        update_segments(self._catalogue, final=final)
