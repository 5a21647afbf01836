"""Writes what the workers found into the catalogue."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from typing import TYPE_CHECKING

from core.indexing.jobs import Done, Edited, Failed, Job, Outcome, Task
from core.scanning.move_detection import MoveDetector
from core.scanning.unpaired_files import record_verdict, release_partners
from core.storage.catalogue import Catalogue
from core.storage.paths import stored
from core.storage.photos import code_versions

if TYPE_CHECKING:
    from core.media.metadata.combine import Metadata

_MOST_KILLS = 2


def record(catalogue: Catalogue, outcomes: Iterable[tuple[Job, Outcome]], twins: MoveDetector) -> bool:
    """Says whether another scan is due, because files have been paired or parted."""
    changed_directories = set()
    with catalogue.transaction() as db:
        for job, outcome in outcomes:
            row = db.execute(
                "SELECT was_read FROM photos WHERE id = ? AND path = ? AND missing_since IS NULL",
                (job.photo, stored(job.path)),
            ).fetchone()
            if row is None:  # Its folder was removed or moved while the worker read it.
                continue
            (was_read,) = row
            if isinstance(outcome, Failed):
                if job.task is Task.INSPECT and was_read and not (outcome.passing or outcome.costly):
                    # Its stored picture is of a damaged file. The next scan meets it as a new one.
                    db.execute("UPDATE photos SET missing_since = 0 WHERE id = ?", (job.photo,))
                    changed_directories.add(job.path.parent)
                    continue
                _record_failure(db, job.photo, outcome)
                if release_partners(db, job):
                    changed_directories.add(job.path.parent)
            elif isinstance(outcome, Edited):  # The next scan meets it as a new file.
                db.execute("UPDATE photos SET missing_since = 0 WHERE id = ?", (job.photo,))
            elif isinstance(outcome, Done):
                if (outcome.digest, outcome.ctime_ns) != (job.digest, job.ctime_ns):
                    db.execute(
                        "UPDATE photos SET digest = ?, ctime_ns = ? WHERE id = ?",
                        (outcome.digest, outcome.ctime_ns, job.photo),
                    )
                is_newcomer = job.task is Task.INSPECT and not was_read
                if photo := twins.inherit(db, job.photo) if is_newcomer else job.photo:
                    _record_work(db, photo, outcome)
                    if outcome.verdict and record_verdict(db, photo, outcome.verdict):
                        changed_directories.add(job.path.parent)
        for directory in changed_directories:
            db.execute("UPDATE directories SET fingerprint = NULL WHERE path = ?", (stored(directory),))
    return bool(changed_directories)


def _record_failure(db: sqlite3.Connection, photo: int, failure: Failed) -> None:
    reason = failure.reason.encode(errors="replace").decode()  # It may quote a name that isn't text.
    db.execute(
        "UPDATE photos SET problem = :reason, kills = kills + :costly,"
        " retry = :passing AND kills + :costly < :most WHERE id = :photo",
        {
            "reason": reason,
            "costly": failure.costly,
            "passing": failure.passing,
            "most": _MOST_KILLS,
            "photo": photo,
        },
    )


def _record_work(db: sqlite3.Connection, photo: int, done: Done) -> None:
    if pixels := done.pixels:
        db.execute(
            "UPDATE photos SET width = ?, height = ?, format = ? WHERE id = ?",
            (pixels.width, pixels.height, pixels.format, photo),
        )
        db.execute("INSERT OR REPLACE INTO thumbnails VALUES (?, ?)", (photo, pixels.thumbnail))
    if done.metadata:
        _record_metadata(db, photo, done.metadata)
    for kind, code in done.codes.items():
        db.execute(
            f"INSERT OR REPLACE INTO {kind}_codes (photo, version, data) VALUES (?, ?, ?)",
            (photo, code_versions()[kind], code),
        )


def _record_metadata(db: sqlite3.Connection, photo: int, metadata: Metadata) -> None:
    """While a companion can't be read, what was known stays, and each run tries again."""
    from core.storage.text_index import index_text

    db.execute(
        "UPDATE photos SET companion_problem = :problem, stale_metadata = :problem IS NOT NULL"
        " WHERE id = :photo",
        {"problem": metadata.companion_problem, "photo": photo},
    )
    db.execute(
        """UPDATE photos SET taken = :taken, camera = :camera, from_camera = :from_camera, title = :title,
               caption = :caption, keywords = :keywords, rating = :rating, latitude = :latitude,
               longitude = :longitude, place = :place
           WHERE id = :photo AND (taken IS NULL OR companion_problem IS NULL)""",
        {
            **vars(metadata),
            "taken": metadata.taken.isoformat(timespec="seconds"),
            "keywords": json.dumps(metadata.keywords, ensure_ascii=False),
            "place": _place(metadata),
            "photo": photo,
        },
    )
    index_text(db, photo)


def _place(metadata: Metadata) -> str:
    if metadata.latitude is None or metadata.longitude is None:
        return ""
    from core.media.metadata.places import place_name

    return place_name(metadata.latitude, metadata.longitude)
