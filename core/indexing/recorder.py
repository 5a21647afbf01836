"""Writes what the workers found into the catalogue."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from typing import TYPE_CHECKING

from core.indexing.jobs import Done, Failed, Job, Outcome, Task
from core.indexing.twins import Twins
from core.library.catalogue import Catalogue
from core.library.paths import stored
from core.library.photos import code_versions

if TYPE_CHECKING:
    from core.photos.metadata import Metadata

_MOST_KILLS = 2
_CODES = {Task.QUICK: "quick", Task.DETAIL: "detail"}


def record(catalogue: Catalogue, outcomes: Iterable[tuple[Job, Outcome]], twins: Twins) -> None:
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
                _record_failure(db, job.photo, outcome)
            elif not isinstance(outcome, Done):
                continue
            elif job.task is Task.INSPECT and not was_read:
                _record_identity(db, job, outcome, twins)
            else:
                _record_work(db, job, outcome)


def _record_failure(db: sqlite3.Connection, photo: int, failure: Failed) -> None:
    db.execute(
        "UPDATE photos SET problem = :reason, kills = kills + :costly,"
        " retry = :passing AND kills + :costly < :most WHERE id = :photo",
        {
            "reason": failure.reason.encode(
                errors="replace"
            ).decode(),  # It may quote a name that isn't text.
            "costly": failure.costly,
            "passing": failure.passing,
            "most": _MOST_KILLS,
            "photo": photo,
        },
    )


def _record_identity(db: sqlite3.Connection, job: Job, done: Done, twins: Twins) -> None:
    db.execute("UPDATE photos SET digest = ? WHERE id = ?", (done.digest, job.photo))
    if (photo := twins.inherit(db, job.photo)) and done.metadata:
        _record_metadata(db, photo, done.metadata)


def _record_work(db: sqlite3.Connection, job: Job, done: Done) -> None:
    if pixels := done.pixels:
        db.execute(
            "UPDATE photos SET digest = ?, width = ?, height = ?, format = ? WHERE id = ?",
            (done.digest, pixels.width, pixels.height, pixels.format, job.photo),
        )
        db.execute("INSERT OR IGNORE INTO thumbnails VALUES (?, ?)", (job.photo, pixels.thumbnail))
    if done.metadata:
        _record_metadata(db, job.photo, done.metadata)
    if done.code is not None:
        kind = _CODES[job.task]
        db.execute(
            f"INSERT OR REPLACE INTO {kind}_codes (photo, version, data) VALUES (?, ?, ?)",
            (job.photo, code_versions()[kind], done.code),
        )


def _record_metadata(db: sqlite3.Connection, photo: int, metadata: Metadata) -> None:
    from core.library.text_index import index_text

    db.execute(
        """UPDATE photos SET taken = :taken, camera = :camera, from_camera = :from_camera, title = :title,
               caption = :caption, keywords = :keywords, rating = :rating, latitude = :latitude,
               longitude = :longitude, place = :place, stale_metadata = 0
           WHERE id = :photo""",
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
    from core.features.places import place_name

    return place_name(metadata.latitude, metadata.longitude)
