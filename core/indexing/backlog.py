"""What is left to do. It follows from the catalogue alone, which is why a run can resume anywhere."""

import json
from array import array
from collections.abc import Collection
from pathlib import Path

from core.indexing.jobs import Job, Task
from core.storage.catalogue import Catalogue
from core.storage.paths import loaded
from core.storage.photos import LACKS_DETAIL, LACKS_QUICK, code_versions, companion_paths

_READABLE = "NOT has_problem AND NOT offline AND NOT online_only"
_MAY_BE_KNOWN = (
    "(was_read OR digest IS NULL AND EXISTS"
    " (SELECT 1 FROM photos AS twin WHERE twin.size = photos.size AND twin.width IS NOT NULL))"
)
# The partial indexes of unfinished photos, and their conditions.
_TO_READ = ("photos_to_read", "stale_metadata OR quick_version = ''")
_TO_DETAIL = ("photos_to_detail", "detail_version = ''")


class Backlog:
    """The photos that wait for one task, newest first."""

    def __init__(
        self, catalogue: Catalogue, task: Task, model: Path | None, silent_folders: Collection[int]
    ) -> None:
        self._catalogue = catalogue
        self._task = task
        self._model = model
        state, rest = {
            Task.INSPECT: ("stale_metadata OR NOT was_read", f"AND {_MAY_BE_KNOWN} ORDER BY mtime_ns"),
            Task.QUICK: (LACKS_QUICK if model else "NOT was_read", "ORDER BY NOT was_read, mtime_ns"),
            Task.DETAIL: (f"was_read AND {LACKS_DETAIL}", "ORDER BY taken"),
        }[task]
        waits = f"({state}) AND {_READABLE} AND folder NOT IN (SELECT value FROM json_each(:silent))"
        values = {**code_versions(), "silent": json.dumps(list(silent_folders))}
        index, indexed = _TO_DETAIL if task is Task.DETAIL else _TO_READ
        (is_all_indexed,) = catalogue.db.execute(
            f"SELECT min({indexed}) FROM tally WHERE photos AND {waits}", values
        ).fetchone()
        self._ids = array("q")
        if is_all_indexed is not None:
            # Only codes of another version take a scan, and then most photos wait.
            among = f"INDEXED BY {index} WHERE ({indexed}) AND" if is_all_indexed else "NOT INDEXED WHERE"
            select = f"SELECT id FROM photos {among} {waits} AND missing_since IS NULL {rest}"
            self._ids.extend(photo for (photo,) in catalogue.db.execute(select, values))

    def __len__(self) -> int:
        return len(self._ids)

    def take(self) -> Job | None:
        """None if that photo has left the library since."""
        photo = self._ids.pop()
        row = self._catalogue.db.execute(
            f"SELECT path, size, mtime_ns, ctime_ns, candidates, digest, NOT {LACKS_DETAIL} FROM photos"
            f" WHERE id = :photo AND missing_since IS NULL AND {_READABLE}",
            {**code_versions(), "photo": photo},
        ).fetchone()
        if row is None:
            return None
        name, size, mtime_ns, ctime_ns, listed, digest, done = row
        path = loaded(name)
        candidates = companion_paths(path, listed)
        return Job(self._task, photo, path, size, mtime_ns, ctime_ns, candidates, digest, done, self._model)
