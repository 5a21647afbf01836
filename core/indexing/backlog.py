"""What is left to do. It follows from the catalogue alone, which is why a run can resume anywhere."""

import json
from array import array
from collections.abc import Collection
from pathlib import Path

from core.indexing.jobs import Job, Task
from core.library.catalogue import Catalogue
from core.library.paths import loaded
from core.library.photos import LACKS_DETAIL, LACKS_QUICK, code_versions, companion_paths

_READABLE = "missing_since IS NULL AND problem IS NULL AND NOT offline AND NOT online_only"
_MAY_BE_KNOWN = (
    "width IS NULL AND digest IS NULL"
    " AND EXISTS (SELECT 1 FROM photos AS twin WHERE twin.size = photos.size AND twin.width IS NOT NULL)"
)


class Backlog:
    """The photos that wait for one task, newest first."""

    def __init__(
        self, catalogue: Catalogue, task: Task, model: Path | None, silent_folders: Collection[int]
    ) -> None:
        self._catalogue = catalogue
        self._task = task
        self._model = model if task is Task.QUICK else None
        condition, age = {
            Task.INSPECT: (
                f"(width IS NULL OR stale_metadata) AND (width IS NOT NULL OR {_MAY_BE_KNOWN})",
                "mtime_ns",
            ),
            Task.QUICK: (LACKS_QUICK if model else "width IS NULL", "width IS NULL, mtime_ns"),
            Task.DETAIL: (f"{LACKS_DETAIL} AND width IS NOT NULL", "taken"),
        }[task]
        rows = catalogue.db.execute(
            f"""SELECT id FROM photos NOT INDEXED WHERE {condition} AND {_READABLE}
                AND folder NOT IN (SELECT value FROM json_each(:silent)) ORDER BY {age}""",
            {**code_versions(), "silent": json.dumps(list(silent_folders))},
        )
        self._ids = array("q", (photo for (photo,) in rows))

    def __len__(self) -> int:
        return len(self._ids)

    def take(self) -> Job | None:
        """None if that photo has left the library since."""
        photo = self._ids.pop()
        row = self._catalogue.db.execute(
            f"SELECT path, size, mtime_ns, companions, digest FROM photos WHERE id = ? AND {_READABLE}",
            (photo,),
        ).fetchone()
        if row is None:
            return None
        name, size, mtime_ns, companions, digest = row
        path = loaded(name)
        return Job(
            self._task, photo, path, size, mtime_ns, companion_paths(path, companions), digest, self._model
        )
