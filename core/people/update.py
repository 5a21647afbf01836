"""Brings the faces and people up to date with the analyser's codes and the user's marks."""

import time

from core.progress import Control, Meter, OnProgress, Stage
from core.storage import faces
from core.storage.catalogue import Catalogue, Connection

_FACES_AT_ONCE = 6000
_PAUSE_SECONDS = 0.15  # Longer than SQLite waits between tries, so that another writer gets its turn.


def group_new_faces(catalogue: Catalogue, on_progress: OnProgress, control: Control) -> None:
    """Each step is one transaction, so it can stop anywhere, and never undoes a correction."""
    with catalogue.reading() as db:
        if not faces.count_due(db):
            return
    with catalogue.transaction() as db:
        faces.note_new_codes(db)
        left = faces.count_due(db)
    meter = Meter(Stage.GROUP, on_progress)
    while left:
        if not meter.has_advanced:
            meter.begin(left)
        control.checkpoint()
        with catalogue.transaction() as db:
            done = settle(db, faces.due_items(db, only_urgent=False), _FACES_AT_ONCE)
        meter.advance(done)
        if left := left - done if 0 < done < left else 0:
            time.sleep(_PAUSE_SECONDS)


def settle(db: Connection, items: list[int], most_faces: float = float("inf")) -> int:
    """Updates these items' faces, and groups the new ones. Returns how many of the items it got to."""
    # These load NumPy and faiss, which a run that finds no face does without.
    from core.people.grouping import group
    from core.people.item_faces import ItemUpdater
    from core.storage import face_table

    updater, done, count = ItemUpdater(db), 0, 0
    while done < len(items) and count < most_faces:
        count += updater.update(items[done])
        done += 1
    if faces.has_new(db):
        table = face_table.load(db)
        group(table)
        face_table.store(db, table)
    faces.publish_names(db)
    return done
