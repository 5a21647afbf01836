"""Tells photos that were deleted from photos that left with their disk.

Device numbers and inodes don't survive replugging, so a disk is known by its photos: while any of those that
were last seen together is still in its place, the disk is there and the others have been deleted.
"""

import os
import sqlite3
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from core.library.catalogue import Catalogue
from core.library.paths import IN_TREE, loaded, tree

KEEP_SECONDS = 30 * 86_400
_FORGOTTEN_AT_ONCE = 500
_ONLINE_IN_FOLDER = "folder = :folder AND missing_since IS NULL AND NOT offline"


@dataclass
class _Losses:
    absent: list[int] = field(default_factory=list)
    replaced: list[int] = field(default_factory=list)
    absent_read: int = 0
    replaced_read: int = 0
    touched: bool = False  # A file has a new time but its old size, so it is probably the same file.

    def add(self, other: "_Losses") -> None:
        self.absent += other.absent
        self.replaced += other.replaced
        self.absent_read += other.absent_read
        self.replaced_read += other.replaced_read
        self.touched |= other.touched


class Absences:
    """Gathers evidence during a scan. Nothing is decided before the whole folder has been seen."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._losses: defaultdict[tuple[str, int], _Losses] = defaultdict(_Losses)  # By directory and outage.
        self._returned: list[int] = []
        self._ended_outages: set[int] = set()

    def absent(self, directory: str, photo: int, outage: int, was_read: bool) -> None:
        losses = self._losses[directory, outage]
        losses.absent.append(photo)
        losses.absent_read += was_read

    def replaced(self, directory: str, photo: int, outage: int, was_read: bool, same_size: bool) -> None:
        losses = self._losses[directory, outage]
        losses.replaced.append(photo)
        losses.replaced_read += was_read
        losses.touched |= same_size

    def returned(self, photo: int, outage: int) -> None:
        self._returned.append(photo)
        self._ended_outages.add(outage)

    def settle(self, db: sqlite3.Connection, folder: int) -> None:
        # Those that were merely out of reach are among the photos last seen, and may vouch for the disk.
        _update(db, "offline = 0", self._returned, only="outage = 0")
        for (disk, outage), losses in self._by_disk(db, folder):
            is_there = outage in self._ended_outages if outage else _is_there(db, folder, disk, losses)
            if is_there or losses.touched:
                _update(db, "missing_since = strftime('%s')", losses.absent)
                _update(db, "missing_since = 0", losses.replaced)
            elif not outage:
                _update(db, f"offline = 1, outage = {time.time_ns()}", losses.absent)
        _update(db, "offline = 0, outage = 0", self._returned, only="outage")

    def _by_disk(self, db: sqlite3.Connection, folder: int) -> list[tuple[tuple[Path, int], _Losses]]:
        """Inner disks come first."""
        if not self._losses:
            return []
        rows = db.execute("SELECT path FROM directories WHERE folder = ? AND is_mount", (folder,))
        mounts = sorted((loaded(path) for (path,) in rows), reverse=True)
        disks: defaultdict[tuple[Path, int], _Losses] = defaultdict(_Losses)
        for (directory, outage), losses in self._losses.items():
            disk = next((mount for mount in mounts if Path(directory).is_relative_to(mount)), self._root)
            disks[disk, outage].add(losses)
        return sorted(disks.items(), key=lambda item: os.fspath(item[0][0]), reverse=True)


def _is_there(db: sqlite3.Connection, folder: int, disk: Path, losses: _Losses) -> bool:
    lost = losses.absent_read + losses.replaced_read
    if not lost:
        return True
    here = f"FROM photos WHERE {IN_TREE} AND {_ONLINE_IN_FOLDER}"
    place = {**tree(disk), "folder": folder}
    last_seen = db.execute(
        f"SELECT count(*) FROM (SELECT 1 {here} AND was_read LIMIT :enough)",
        {**place, "enough": losses.absent_read + 1},
    ).fetchone()[0]
    if last_seen > losses.absent_read:
        return True
    # One photo that gave way to others is no mass deletion.
    return lost == 1 and db.execute(f"SELECT count(*) {here}", place).fetchone()[0] > len(losses.absent)


def _update(db: sqlite3.Connection, change: str, photos: list[int], only: str = "1") -> None:
    db.executemany(f"UPDATE photos SET {change} WHERE id = ? AND {only}", ((photo,) for photo in photos))


def mark_offline(db: sqlite3.Connection, folder: int, top: Path) -> None:
    place = {**tree(top), "folder": folder}
    if db.execute("SELECT 1 FROM tally WHERE folder = :folder AND photos AND NOT offline", place).fetchall():
        db.execute(f"UPDATE photos SET offline = 1 WHERE {IN_TREE} AND {_ONLINE_IN_FOLDER}", place)


def forget_expired(catalogue: Catalogue) -> bool:
    """Deletes some of the photos whose work is no longer worth keeping. Says whether more are left."""
    with catalogue.transaction() as db:
        deleted = db.execute(
            """DELETE FROM photos WHERE id IN (
                   SELECT id FROM photos INDEXED BY photos_missing
                   WHERE missing_since IS NOT NULL AND (missing_since < ? OR width IS NULL) LIMIT ?)""",
            (time.time() - KEEP_SECONDS, _FORGOTTEN_AT_ONCE),
        )
        return deleted.rowcount == _FORGOTTEN_AT_ONCE
