"""Remembers the digests of companion files, which the index does not read whole."""

from collections.abc import Callable
from pathlib import Path

import xxhash

from core.media.digest import file_digest
from core.scanning.walk import file_state
from core.storage.catalogue import Catalogue
from core.storage.paths import stored


class CompanionDigests:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._used: set[bytes] = set()

    def get(self, path: Path, read_again: bool, pulse: Callable[[], None]) -> bytes:
        """Raises OSError or UnreadablePhoto."""
        state = xxhash.xxh3_128_digest(stored(path) + repr(file_state(path.stat())).encode())
        self._used.add(state)
        with self._catalogue.guarded():
            select = "SELECT digest FROM companion_digests WHERE state = ?"
            known = self._catalogue.db.execute(select, [state]).fetchone()
        if known and not read_again:
            return bytes(known[0])
        digest = file_digest(path, pulse)
        if known != (digest,):
            with self._catalogue.transaction() as db:
                db.execute("INSERT OR REPLACE INTO companion_digests VALUES (?, ?)", [state, digest])
        return digest

    def forget_unused(self) -> None:
        with self._catalogue.guarded():
            states = self._catalogue.db.execute("SELECT state FROM companion_digests").fetchall()
        if unused := [row for row in states if row[0] not in self._used]:
            with self._catalogue.transaction() as db:
                db.executemany("DELETE FROM companion_digests WHERE state = ?", unused)
