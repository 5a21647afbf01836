"""Recognises a new file by its bytes: a moved photo keeps its item, and a copy gets the same results."""

import time
from collections import Counter

from core.storage import items, outages
from core.storage.catalogue import Connection
from core.storage.files import FileRow


class MoveDetector:
    """Lasts for one run."""

    def __init__(self) -> None:
        self._began = time.time_ns()
        self._moved_from: Counter[int] = Counter()  # By outage.

    def recognise(self, db: Connection, new: FileRow) -> int | None:
        """The id of the file's row from now on, or None if it has to be analysed as a new one."""
        # Files that seemed to leave with their disk during this run may only have been moved.
        found = items.with_same_content(db, new.id, self._began)
        if found is None:
            return None
        known, has_left, outage = found
        if not has_left and new.replaces:  # It may yet take over the item that had its path.
            return None
        if not has_left:
            items.copy(db, known, new.id)
            return new.id
        items.move(db, known, new.id)
        if outage:
            self._moved_from[outage] += 1
        return known

    def settle_outages(self, db: Connection) -> None:
        """If most of the files that seemed unplugged have turned up elsewhere, the rest were deleted."""
        for outage, moved in self._moved_from.items():
            if len(rest := outages.files_of(db, outage)) <= moved:
                outages.mark_missing(db, rest)
