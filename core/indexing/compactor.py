"""Keeps the index files up to date with the catalogue, on a thread of its own."""

import threading
from contextlib import suppress

from core.analysers.registry import INDEXED
from core.progress import Control
from core.scanning.walk import file_state
from core.storage.catalogue import Catalogue
from core.storage.code_tables import last_serials
from core.storage.library_files import INDEX_FOLDER

_STAMP = "index.stamp"
_TICK_SECONDS = 0.05
_EVERY_SECONDS = 3.0
_ENOUGH_CODES = 256  # In a large library, even an update with nothing to write takes a while.


class Compactor:
    def __init__(self, catalogue: Catalogue, control: Control) -> None:
        self._catalogue = catalogue
        self._control = control
        self._begun = threading.Event()
        self._ready = threading.Event()
        self._ending = threading.Event()
        self._final = False
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._update_regularly, name="lookalike-segments", daemon=True)
        self._thread.start()

    def begin(self) -> None:
        """Starts the regular updates. A run that stores no codes needs only the last one."""
        self._begun.set()

    def wait_until_ready(self) -> None:
        """No code may be stored before the first update: a file left by a newer catalogue could claim it."""
        while not self._ready.wait(_TICK_SECONDS):
            self._control.checkpoint()
        if self._error:
            raise self._error

    def finish(self) -> None:
        self._final = True
        self._end()
        while self._thread.is_alive():
            self._control.checkpoint()
            self._thread.join(_TICK_SECONDS)
        self.wait_until_ready()

    def close(self) -> None:
        """A file that is being written is finished in the background; it is whole or absent in any case."""
        self._end()
        self._thread.join(0.2)

    def _end(self) -> None:
        self._ending.set()
        self._begun.set()

    def _update_regularly(self) -> None:
        try:
            self._begun.wait()
            seen = float("-inf")
            while not self._ending.is_set():
                if (written := self._codes_written()) - seen >= _ENOUGH_CODES:
                    seen = written
                    self._update(final=False)
                    self._ready.set()
                self._ending.wait(_EVERY_SECONDS)
            if self._final:
                self._update_last()
        except Exception as error:
            self._error = error
        finally:
            self._ready.set()
            self._catalogue.close()

    def _update_last(self) -> None:
        """The last update, unless the catalogue and the files are as the one before left them."""
        catalogue = self._catalogue
        contents = catalogue.revision(), catalogue.library_id, [(one.name, one.version) for one in INDEXED]
        stamp = catalogue.folder / _STAMP
        with suppress(OSError):
            if stamp.read_bytes() == self._stamp_of(contents):
                return
        if not self._update(final=True):
            return
        with suppress(OSError):  # Without it, the next run merely looks again.
            stamp.touch(0o600)
            stamp.write_bytes(self._stamp_of(contents))

    def _stamp_of(self, contents: object) -> bytes:
        files = sorted((self._catalogue.folder / INDEX_FOLDER).iterdir())
        return ascii([contents, *((file.name, file_state(file.stat())) for file in files)]).encode()

    def _codes_written(self) -> float:
        with self._catalogue.reading() as db:
            return last_serials(db, INDEXED)

    def _update(self, final: bool) -> bool:
        from core.storage.segment_writer import update_segments  # Slow to import.

        return update_segments(self._catalogue, final=final)
