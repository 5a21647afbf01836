"""What trashing reads from the catalogue, and what undoing it writes."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from core.storage.catalogue import Catalogue
from core.storage.paths import loaded, stored


class Companions(NamedTuple):
    states: dict[str, tuple[int, int]]  # By name: the size and mtime_ns at the last scan.
    verified: bool  # The indexer has read them since, and found that they belong to the photo.


def companions_in(catalogue: Catalogue, folder: Path) -> dict[str, Companions]:
    """By the name of each of the folder's photos."""
    with catalogue.guarded():
        rows = catalogue.db.execute(
            """SELECT path, companions, stale_metadata FROM visible
               WHERE directory = (SELECT id FROM directories WHERE path = ?)""",
            [stored(folder)],
        ).fetchall()
    return {
        loaded(path).name: Companions(
            {name: (size, mtime_ns) for name, size, mtime_ns, *_ in json.loads(companions)}, not stale
        )
        for path, companions, stale in rows
    }


def show_again(catalogue: Catalogue, ids: Iterable[int]) -> None:
    """Undoes `Photos.hide`. A photo whose path has a newer row, or no folder row, waits for a scan."""
    rows = [(photo_id,) for photo_id in ids]
    with catalogue.transaction() as db:
        db.executemany(
            """UPDATE photos SET missing_since = NULL WHERE id = ?
               AND EXISTS (SELECT 1 FROM directories WHERE id = photos.directory)
               AND NOT EXISTS (SELECT 1 FROM photos AS newer
                               WHERE newer.path = photos.path AND newer.missing_since IS NULL)""",
            rows,
        )
        db.executemany(
            """UPDATE directories SET fingerprint = NULL
               WHERE id = (SELECT directory FROM photos WHERE id = ?)""",
            rows,
        )
