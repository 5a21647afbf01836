"""Tells files that were deleted from files that left with their disk.

If the system says that a folder is the one of the last scan, or was made again on the same disk, the files
that it lacks have been deleted. Otherwise the disk is recognised by its photos: by any one that is still in
its place or, if the system says that the folder is a different one, by most of them.
"""

import os
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from core.scanning.disk_identity import is_same_folder, was_made_again
from core.storage import directories, outages
from core.storage.catalogue import Catalogue, Connection
from core.storage.files import FileRow

KEEP_SECONDS = 30 * 86_400
_FORGOTTEN_AT_ONCE = 500


@dataclass
class _Losses:
    """Files that are not in their places, or that other files have replaced."""

    files: list[int] = field(default_factory=list)
    read: int = 0  # How many of them had been read.

    def add(self, other: "_Losses") -> None:
        self.files += other.files
        self.read += other.read


class MissingFiles:
    """Gathers evidence during a scan. Nothing is decided before the whole folder has been seen."""

    def __init__(self, root: Path) -> None:
        self.disks: dict[Path, str | None] = {}  # The identities of the root and the mounts, as seen now.
        self._root = root
        self._losses: defaultdict[tuple[str, int], _Losses] = defaultdict(_Losses)  # By directory and outage.
        self._returned: defaultdict[int, list[int]] = defaultdict(list)  # By outage.
        self._last_outage = 0  # Windows' clock is too coarse to tell two of them apart.

    def absent(self, row: FileRow) -> None:
        """Also for a file whose path another file has taken."""
        directory = os.path.dirname(os.fsdecode(row.path))
        self._losses[directory, row.outage].add(_Losses([row.id], bool(row.item)))

    def returned(self, row: FileRow) -> None:
        self._returned[row.outage].append(row.id)

    def settle(self, db: Connection, folder: int) -> None:
        # Files that were only out of reach belong to the disk that was seen last, so they count as evidence.
        outages.mark_online(db, self._returned[0])
        last_seen = directories.disks(db) if self._losses else {}
        for (disk, outage), losses in self._by_disk(db, folder):
            outages.mark_offline(db, losses.files)
            before = outages.disk_of(db, outage) if outage else last_seen.get(disk)
            if self._is_there(db, folder, disk, outage, before, losses):
                outages.mark_missing(db, losses.files)
            elif not outage:
                self._last_outage = max(time.time_ns(), self._last_outage + 1)
                # An empty name records that the disk had no identity, and what is there now has one.
                name = before or ("" if self.disks.get(disk) else None)
                outages.begin(db, self._last_outage, name, losses.files)
        for returned in self._returned.values():
            outages.mark_online(db, returned)
        directories.set_disks(db, self.disks)

    def _is_there(
        self, db: Connection, folder: int, disk: Path, outage: int, before: str | None, losses: _Losses
    ) -> bool:
        """Whether the disk that these files were on is the one that has just been scanned."""
        lost = losses.read
        now = self.disks.get(disk)
        if (
            lost <= 0
            or is_same_folder(before, now)
            or (disk == self._root and was_made_again(disk, before, now))
        ):
            return True
        needed = lost + 1 if before else 1
        if outage:
            return len(self._returned[outage]) >= needed
        # If only one photo has gone, new files count as evidence too.
        only_read = bool(before) or lost > 1
        return outages.count_online(db, folder, disk, only_read, needed) >= needed

    def _by_disk(self, db: Connection, folder: int) -> list[tuple[tuple[Path, int], _Losses]]:
        """Inner disks come first."""
        if not self._losses:
            return []
        mounts = sorted(directories.mounts(db, folder), reverse=True)
        disks: defaultdict[tuple[Path, int], _Losses] = defaultdict(_Losses)
        for (directory, outage), losses in self._losses.items():
            disk = next((mount for mount in mounts if Path(directory).is_relative_to(mount)), self._root)
            disks[disk, outage].add(losses)
        return sorted(disks.items(), key=lambda item: os.fspath(item[0][0]), reverse=True)


def forget_expired(catalogue: Catalogue) -> bool:
    """Deletes some of the files that have been missing for too long. Says whether more are left."""
    with catalogue.transaction() as db:
        deleted = outages.delete_missing(db, time.time() - KEEP_SECONDS, _FORGOTTEN_AT_ONCE)
    return deleted == _FORGOTTEN_AT_ONCE
