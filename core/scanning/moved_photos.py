"""Finds and deletes the rows that photos left behind when they were moved into an excluded folder."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from core.errors import LookalikeError
from core.media.digest import file_digest
from core.scanning.disk_identity import disk_identity, is_same_folder
from core.scanning.walk import Listing, file_state
from core.storage.paths import loaded, stored


class Trace(NamedTuple):
    """A photo's row, as far as it tells which file that was."""

    id: int
    path: bytes
    size: int
    mtime_ns: int
    ctime_ns: int
    digest: bytes | None
    is_missing: bool


_SELECT = "SELECT id, path, size, mtime_ns, ctime_ns, digest, missing_since IS NOT NULL FROM photos"


def missing_photos(db: sqlite3.Connection) -> list[Trace]:
    """Leaves out those that a new file of the same size may yet turn out to be."""
    rows = db.execute(
        f"""{_SELECT} INDEXED BY photos_missing WHERE missing_since IS NOT NULL AND size NOT IN (
                SELECT size FROM photos INDEXED BY photos_to_read
                WHERE (stale_metadata OR quick_version = '') AND NOT offline
                    AND digest IS NULL AND missing_since IS NULL AND problem IS NULL)"""
    )
    return [Trace(*row) for row in rows]


def moved_into(db: sqlite3.Connection, folder: Path, listings: Iterable[Listing]) -> list[Trace]:
    """The photos that are now in the folder, also those that no scan has missed at their old place yet."""
    rows = db.execute(f"{_SELECT} WHERE missing_since IS NOT NULL OR NOT offline")
    found = found_in(listings, map(Trace._make, rows))
    tops = db.execute(
        "SELECT path, disk FROM directories WHERE is_mount OR path IN (SELECT path FROM folders)"
        " ORDER BY path DESC"
    )
    disks = {loaded(path): disk for path, disk in tops}
    return [trace for trace in found if trace.is_missing or _has_left(trace, folder, disks)]


def found_in(listings: Iterable[Listing], traces: Iterable[Trace]) -> set[Trace]:
    by_size_or_name: defaultdict[int | bytes, list[Trace]] = defaultdict(list)
    for trace in traces:
        by_size_or_name[trace.size].append(trace)
        by_size_or_name[os.path.basename(trace.path)].append(trace)
    found: set[Trace] = set()
    for listing in listings:
        for name, status in listing.files.items():
            # A file of the same name that was written since may be the photo, edited after its move.
            namesakes = by_size_or_name.get(stored(name), [])
            found.update(trace for trace in namesakes if status.st_mtime_ns > trace.ctime_ns)
            found.update(_with_same_content(listing, name, by_size_or_name.get(status.st_size, [])))
    return found


def delete(db: sqlite3.Connection, traces: Iterable[Trace]) -> None:
    """Earlier versions of the same files go too, as do the folders that held nothing else."""
    traces = list(traces)
    db.executemany("UPDATE photos SET missing_since = 0 WHERE id = ?", ((trace.id,) for trace in traces))
    paths = {trace.path for trace in traces}
    missing = db.execute("SELECT id, path FROM photos WHERE missing_since IS NOT NULL").fetchall()
    db.executemany("DELETE FROM photos WHERE id = ?", ((photo,) for photo, path in missing if path in paths))
    db.executemany(
        """DELETE FROM directories WHERE path = ? AND NOT is_mount AND path NOT IN (SELECT path FROM folders)
               AND NOT EXISTS (SELECT 1 FROM photos WHERE directory = directories.id)""",
        {(stored(parent),) for path in paths for parent in loaded(path).parents},
    )


def _with_same_content(listing: Listing, name: str, same_size: list[Trace]) -> Iterator[Trace]:
    """The file is opened only if its time doesn't settle it, and never if that would download it."""
    _, mtime_ns, _ = file_state(listing.files[name])
    if same_time := [trace for trace in same_size if trace.mtime_ns == mtime_ns]:
        yield from same_time
    elif same_size and name not in listing.online_only:
        with suppress(OSError, LookalikeError):
            digest = file_digest(Path(listing.path, name))
            yield from (trace for trace in same_size if trace.digest == digest)


def _has_left(trace: Trace, folder: Path, disks: dict[Path, str | None]) -> bool:
    """False if its disk may only be unplugged, for then the file in the folder is a copy."""
    path = loaded(trace.path)
    try:
        if file_state(os.stat(path))[:2] == (trace.size, trace.mtime_ns):
            return False
    except OSError as error:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            return False
    top, folders_top = (next(filter(place.is_relative_to, disks), None) for place in (path, folder))
    with suppress(OSError):
        if top and (before := disks[top]):
            return is_same_folder(before, disk_identity(str(top)))
        return top == folders_top
    return False
