"""Records which RAW files and videos the workers found to belong to a still, and tells the scan the rest.

The scan opens no file. It gives each photo its `candidates` by name, and a worker sorts them into
`companions` and `rejected`. A partner that every still of its name rejects is a photo or a counted video.
"""

from __future__ import annotations

import json
import os
import sqlite3
from typing import TYPE_CHECKING, NamedTuple

from core.indexing.jobs import Job
from core.media.names import Role, role_of
from core.media.pairing import is_partner
from core.scanning.walk import Found, Listing
from core.storage.paths import stored

if TYPE_CHECKING:
    from core.media.same_shot import Verdict

_IS_BROKEN = "problem IS NOT NULL AND NOT retry"


class _Row(NamedTuple):
    size: int
    mtime_ns: int
    ctime_ns: int
    candidates: str
    companions: str
    rejected: str
    is_broken: int


def unpaired(db: sqlite3.Connection, directory: int, listing: Listing) -> tuple[list[Found], int]:
    """Of the partners by name: the RAW files that are photos of their own, and the number of videos."""
    if not listing.name_groups:
        return [], 0
    select = f"""SELECT path, size, mtime_ns, ctime_ns, candidates, companions, rejected, {_IS_BROKEN}
                 FROM photos WHERE directory = ? AND missing_since IS NULL"""
    rows = {
        os.path.basename(os.fsdecode(path)): _Row(*rest) for path, *rest in db.execute(select, (directory,))
    }
    raws, videos = [], 0
    for group in listing.name_groups:
        partners = set(filter(is_partner, group))
        taken, rejected = set(), set(partners)
        for still in filter(listing.companions.__contains__, group):
            accepts, rejects = _verdict_of(rows.get(still), listing.found(still, group), partners)
            taken |= accepts
            rejected &= rejects
        for name in sorted(partners - taken):
            if role_of(name) is Role.VIDEO:
                videos += name in rejected
            elif name in rejected or name in rows:  # It stays a photo while the stills are checked again.
                raws.append(listing.found(name, group))
    return raws, videos


def _verdict_of(row: _Row | None, still: Found, partners: set[str]) -> tuple[set[str], set[str]]:
    """What the still has accepted and rejected. That holds only while none of the files has changed."""
    if row is None or (row.size, row.mtime_ns, row.ctime_ns) != (still.size, still.mtime_ns, still.ctime_ns):
        return set(), set()
    if row.is_broken:
        return set(), partners
    if row.candidates != json.dumps(still.candidates):
        return set(), set()
    return {name for name, *_ in json.loads(row.companions)}, {name for name, *_ in json.loads(row.rejected)}


def record_verdict(db: sqlite3.Connection, photo: int, verdict: Verdict) -> bool:
    """Says whether the directory must be scanned again."""
    candidates, old_companions, old_rejected = db.execute(
        "SELECT candidates, companions, rejected FROM photos WHERE id = ?", (photo,)
    ).fetchone()
    companions, rejected = (
        json.dumps([file for file in json.loads(candidates) if file[0] in {path.name for path in paths}])
        for paths in (verdict.companions, verdict.rejected)
    )
    if (companions, rejected) == (old_companions, old_rejected):
        return False
    db.execute("UPDATE photos SET companions = ?, rejected = ? WHERE id = ?", (companions, rejected, photo))
    is_photo = "SELECT 1 FROM photos WHERE path = ? AND missing_since IS NULL"
    return rejected != old_rejected or any(
        db.execute(is_photo, (stored(path),)).fetchone() for path in verdict.companions
    )


def release_partners(db: sqlite3.Connection, job: Job) -> bool:
    """A broken still must not hide its RAW file. Says whether the directory must be scanned again."""
    if not any(is_partner(path.name) for path in job.candidates):
        return False
    release = f"UPDATE photos SET companions = '[]', stale_metadata = 1 WHERE id = ? AND {_IS_BROKEN}"
    return bool(db.execute(release, (job.photo,)).rowcount)
