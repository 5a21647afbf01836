"""A new file with the bytes of a known photo takes over that photo's work, or gets a copy of it."""

import sqlite3
import time
from collections import Counter

_WHEREABOUTS = "folder, directory, path, mtime_ns, ctime_ns, candidates, companions, rejected"


class MoveDetector:
    """Lasts for one run."""

    def __init__(self) -> None:
        self._began = time.time_ns()
        self._moved_from: Counter[int] = Counter()  # By outage.

    def inherit(self, db: sqlite3.Connection, newcomer: int) -> int | None:
        """The id that the photo has from now on, or None if it has no twin."""
        # Photos that seemed to leave with their disk in this very run may only have been moved.
        found = db.execute(
            """SELECT twin.id, twin.missing_since IS NOT NULL OR twin.outage > :began AS has_left, twin.outage
               FROM photos AS new JOIN photos AS twin USING (size, digest)
               WHERE new.id = :new AND twin.width IS NOT NULL
               ORDER BY has_left DESC, twin.path = new.path DESC LIMIT 1""",
            {"new": newcomer, "began": self._began},
        ).fetchone()
        if found is None:
            return None
        twin, has_left, outage = found
        if not has_left:
            _copy_work(db, twin, newcomer)
            return newcomer
        _move(db, twin, newcomer)
        if outage:
            self._moved_from[outage] += 1
        return twin

    def settle_outages(self, db: sqlite3.Connection) -> None:
        """If most of the photos that seemed unplugged have turned up elsewhere, the rest were deleted."""
        for outage, moved in self._moved_from.items():
            rest = "outage = ? AND missing_since IS NULL"
            if db.execute(f"SELECT count(*) FROM photos WHERE {rest}", (outage,)).fetchone()[0] <= moved:
                db.execute(f"UPDATE photos SET missing_since = strftime('%s') WHERE {rest}", (outage,))


def _move(db: sqlite3.Connection, twin: int, newcomer: int) -> None:
    whereabouts = db.execute(f"SELECT {_WHEREABOUTS} FROM photos WHERE id = ?", (newcomer,)).fetchone()
    db.execute("DELETE FROM photos WHERE id = ?", (newcomer,))
    db.execute(
        f"UPDATE photos SET ({_WHEREABOUTS}) = (?, ?, ?, ?, ?, ?, ?, ?),"
        " missing_since = NULL, offline = 0, outage = 0, online_only = 0 WHERE id = ?",
        (*whereabouts, twin),
    )


def _copy_work(db: sqlite3.Connection, twin: int, newcomer: int) -> None:
    ids = {"twin": twin, "new": newcomer}
    db.execute(
        "UPDATE photos SET (width, height, format) ="
        " (SELECT width, height, format FROM photos WHERE id = :twin) WHERE id = :new",
        ids,
    )
    for table, columns in (
        ("thumbnails", "jpeg"),
        ("quick_codes", "version, data"),
        ("detail_codes", "version, data"),
    ):
        db.execute(
            f"INSERT INTO {table} (photo, {columns}) SELECT :new, {columns} FROM {table} WHERE photo = :twin",
            ids,
        )
