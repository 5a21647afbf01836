"""The disk space and the time that indexing a folder will take."""

import os
from dataclasses import dataclass
from pathlib import Path

from core.errors import LookalikeError
from core.indexing.jobs import Task
from core.progress import Control
from core.scanning import scanner
from core.scanning.folder_scan import Layout
from core.scanning.walker_thread import WalkerThread
from core.storage.catalogue import Catalogue
from core.storage.paths import IN_TREE, tree
from core.storage.photos import LACKS_DETAIL, LACKS_QUICK, code_versions

_BYTES_A_PHOTO = 40_000  # Codes, catalogue row and a thumbnail of the usual size.
_PACE = {Task.QUICK: "quick_seconds", Task.DETAIL: "detail_seconds"}
_ENOUGH_PHOTOS = 50


@dataclass(frozen=True)
class Estimate:
    photos: int  # All in the folder. The space and the time are for those that still need them.
    bytes: int
    seconds: float


def note_pace(catalogue: Catalogue, task: Task, photos: int, worker_seconds: float) -> None:
    if task in _PACE and photos >= _ENOUGH_PHOTOS:
        with catalogue.transaction() as db:
            db.execute(f"UPDATE state SET {_PACE[task]} = ?", (worker_seconds / photos,))


def estimate(catalogue: Catalogue, folder: Path, workers: int, control: Control) -> Estimate:
    folder = Path(os.path.abspath(folder.expanduser()))
    db = catalogue.db
    photos = _count_photos(WalkerThread(folder, Layout.read(db).excluded), folder, control)
    done = db.execute(
        f"""SELECT total(has_problem OR NOT {LACKS_QUICK}), total(has_problem OR NOT {LACKS_DETAIL})
            FROM photos WHERE {IN_TREE} AND missing_since IS NULL AND NOT offline AND NOT online_only""",
        {**tree(folder), **code_versions()},
    ).fetchone()
    quick, detail = (max(0, photos - int(count)) for count in done)
    quick_seconds, detail_seconds = db.execute(f"SELECT {', '.join(_PACE.values())} FROM state").fetchone()
    seconds = (quick * quick_seconds + detail * detail_seconds) / workers
    return Estimate(photos, (quick + detail) * _BYTES_A_PHOTO // 2, seconds)


def _count_photos(walker: WalkerThread, folder: Path, control: Control) -> int:
    photos = 0
    try:
        while not walker.finished:
            control.checkpoint()
            if walker.silence >= scanner.HUNG_SECONDS:
                raise LookalikeError(f"{folder} can't be listed: its disk does not answer.")
            for seen in walker.take():
                listing = seen.listing
                if listing.error and listing.path == str(folder):
                    raise LookalikeError(f"{folder} can't be listed: {listing.error}.")
                photos += listing.photo_count - listing.online_only_count
    finally:
        walker.dismiss()
    return photos
