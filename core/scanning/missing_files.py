"""Tells photos that were deleted from photos that left with their disk.

Where the system vouches that a folder is the very one of the last scan, or was made again on the same disk,
what it lacks has been deleted. Otherwise a disk is known by its photos: by any one that is still in its
place, or, if the system says that the folder is another, by most of them.
"""

import json
import os
import sqlite3
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from core.scanning.disk_identity import is_same_folder, was_made_again
from core.storage.catalogue import Catalogue
from core.storage.paths import IN_TREE, loaded, stored, tree

KEEP_SECONDS = 30 * 86_400
_FORGOTTEN_AT_ONCE = 500
_ONLINE_IN_FOLDER = "folder = :folder AND missing_since IS NULL AND NOT offline"


@dataclass
class _Losses:
    absent: list[int] = field(default_factory=list)
    replaced: list[int] = field(default_factory=list)
    absent_read: int = 0
    replaced_read: int = 0
    touched: int = 0  # Files with a new time but their old size, which are probably the same files.

    def add(self, other: "_Losses") -> None:
        self.absent += other.absent
        self.replaced += other.replaced
        self.absent_read += other.absent_read
        self.replaced_read += other.replaced_read
        self.touched += other.touched


class MissingFiles:
    """Gathers evidence during a scan. Nothing is decided before the whole folder has been seen."""

    def __init__(self, root: Path) -> None:
        self.disks: dict[Path, str | None] = {}  # The identities of the root and the mounts, as seen now.
        self._root = root
        self._losses: defaultdict[tuple[str, int], _Losses] = defaultdict(_Losses)  # By directory and outage.
        self._returned: defaultdict[int, list[int]] = defaultdict(list)  # By outage.
        self._last_outage = 0  # Windows' clock is too coarse to tell two of them apart.

    def absent(self, directory: str, photo: int, outage: int, was_read: bool) -> None:
        losses = self._losses[directory, outage]
        losses.absent.append(photo)
        losses.absent_read += was_read

    def replaced(self, directory: str, photo: int, outage: int, was_read: bool, same_size: bool) -> None:
        losses = self._losses[directory, outage]
        losses.replaced.append(photo)
        losses.replaced_read += was_read
        losses.touched += same_size

    def returned(self, photo: int, outage: int) -> None:
        self._returned[outage].append(photo)

    def settle(self, db: sqlite3.Connection, folder: int) -> None:
        # Those that were merely out of reach are among the photos last seen, and may vouch for the disk.
        _update(db, "offline = 0", self._returned[0])
        for (disk, outage), losses in self._by_disk(db, folder):
            _update(db, "offline = 1", losses.absent, only="NOT offline")
            before = _identity_before(db, disk, outage)
            if self._is_there(db, folder, disk, outage, before, losses):
                _update(db, "missing_since = strftime('%s')", losses.absent)
                _update(db, "missing_since = 0", losses.replaced)
            elif not outage:
                self._last_outage = max(time.time_ns(), self._last_outage + 1)
                db.execute("INSERT OR REPLACE INTO outages VALUES (?, ?)", (self._last_outage, before))
                _update(db, f"outage = {self._last_outage}", losses.absent)
        for photos in self._returned.values():
            _update(db, "offline = 0, outage = 0", photos, only="outage")
        db.executemany(
            "UPDATE directories SET disk = :disk WHERE path = :path AND disk IS NOT :disk",
            ({"disk": disk, "path": stored(path)} for path, disk in self.disks.items()),
        )

    def _is_there(
        self,
        db: sqlite3.Connection,
        folder: int,
        disk: Path,
        outage: int,
        before: str | None,
        losses: _Losses,
    ) -> bool:
        lost = losses.absent_read + losses.replaced_read - losses.touched
        now = self.disks.get(disk)
        if (
            lost <= 0
            or is_same_folder(before, now)
            or (disk == self._root and was_made_again(disk, before, now))
        ):
            return True
        needed = lost + 1 if before else 1
        if outage:
            return len(self._returned[outage]) + losses.touched >= needed
        # One photo that gave way to new ones is no mass deletion.
        witness = "was_read" if before or lost > 1 else "1"
        here = f"SELECT 1 FROM photos WHERE {IN_TREE} AND {_ONLINE_IN_FOLDER} AND {witness} LIMIT :needed"
        place = {**tree(disk), "folder": folder, "needed": needed}
        return db.execute(f"SELECT count(*) FROM ({here})", place).fetchone()[0] + losses.touched >= needed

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


def _identity_before(db: sqlite3.Connection, disk: Path, outage: int) -> str | None:
    if outage:
        row = db.execute("SELECT disk FROM outages WHERE outage = ?", (outage,)).fetchone()
    else:
        row = db.execute("SELECT disk FROM directories WHERE path = ?", (stored(disk),)).fetchone()
    return row[0] if row else None


def _update(db: sqlite3.Connection, change: str, photos: list[int], only: str = "1") -> None:
    among = "id IN (SELECT value FROM json_each(?))"
    db.execute(f"UPDATE photos SET {change} WHERE {among} AND {only}", (json.dumps(photos),))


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
