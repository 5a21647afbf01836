"""The folders that the user has put in the library. The walk of one never reaches another."""

import json
import os
import re
import sqlite3
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core.errors import LookalikeError
from core.scanning.folder_identity import identify
from core.scanning.skipped_folders import is_skipped_folder
from core.scanning.walk import SYSTEM_MARKS, walk
from core.storage import exclusions
from core.storage.catalogue import Catalogue
from core.storage.paths import IN_TREE, SEPARATOR, loaded, on_disk, stored, tree
from core.storage.secure_delete import wipe, wipe_codes

_IN_PART = f"folder = :folder AND {IN_TREE}"
_DELETED_AT_ONCE = 500  # Keeps each write short, for the sake of a running indexer.


@dataclass(frozen=True)
class Folder:
    path: Path
    photos: int
    offline: bool
    excluded: tuple[Path, ...]


def roots(db: sqlite3.Connection) -> dict[Path, int]:
    return {loaded(path): id_ for path, id_ in db.execute("SELECT path, id FROM folders ORDER BY path")}


class Folders:
    def __init__(
        self, catalogue: Catalogue, on_relocate: Callable[[Path, Path], None] = lambda old, new: None
    ) -> None:
        """`on_relocate` is called within the transaction, for whatever else stores the folder's path."""
        self._on_relocate = on_relocate
        self._catalogue = catalogue

    def all(self) -> list[Folder]:
        with self._catalogue.guarded():
            db = self._catalogue.db
            counts = dict(db.execute("SELECT folder, sum(photos) FROM tally WHERE was_read GROUP BY folder"))
            rows = db.execute("SELECT id, path, offline FROM folders ORDER BY path").fetchall()
            return [
                Folder(loaded(path), counts.get(id_, 0), bool(offline), exclusions.within(db, loaded(path)))
                for id_, path, offline in rows
            ]

    def subfolders(self, path: Path) -> dict[Path, bool]:
        """Those directly within it that have photos at any depth, by name, and if they have such in turn."""
        below = tree(path)
        with self._catalogue.guarded():
            rows = self._catalogue.db.execute(
                """SELECT substr(path, length(:first) + 1) FROM directories
                   CROSS JOIN labels ON kind = 'directory' AND label = +id
                   WHERE path > :first AND path < :last""",
                below,
            ).fetchall()
        nested: dict[bytes, bool] = {}
        for (relative,) in rows:
            name, _, deeper = relative.partition(SEPARATOR)
            nested[name] = nested.get(name) or bool(deeper)
        return {path / os.fsdecode(name): nested[name] for name in sorted(nested, key=_in_natural_order)}

    def add(self, *paths: Path) -> None:
        """All or none. A folder within one that is there adds nothing; one around others replaces them."""
        known = roots(self._catalogue.db)  # These may be offline.
        new = [path for path in map(self._spelling, paths) if path not in known]
        for path in new:
            self._check_can_hold_photos(path)
        with self._catalogue.transaction() as db:
            for path in new:
                if _root_of(db, path):
                    exclusions.remove(db, path)
                else:
                    db.execute("INSERT INTO folders (path) VALUES (?)", (stored(path),))
                    _merge_nested(db)

    def remove(self, path: Path) -> None:
        """Forgets the folder, and wipes its thumbnails and codes from the disk."""
        path = self._root(path)
        self._delete_photos(roots(self._catalogue.db)[path], path)
        wipe_codes(self._catalogue)  # While it is listed, so that if this fails it can be removed again.
        with self._catalogue.transaction() as db:
            db.execute("DELETE FROM folders WHERE path = ?", (stored(path),))
            exclusions.remove_tree(db, path)
        wipe(self._catalogue)

    def exclude(self, path: Path) -> None:
        """Leaves a subfolder out, and wipes what was stored of it and of photos that were moved into it."""
        from core.scanning import moved_photos  # Loads psutil, which `status` does without.

        path = self._spelling(path)
        db = self._catalogue.db
        root = _root_of(db, path)
        if root is None or root == path:
            raise LookalikeError(f"{path} is not a subfolder of a folder in the library.")
        if self._knows(path) and _is_offline(db, root, path):
            identity = None  # Its disk is not asked, since it may hang.
        elif (identity := identify(path)) is None and (not self._knows(path) or any(root.glob("*"))):
            # A library folder that is gone or empty may have been unplugged since the last scan.
            raise LookalikeError(f"{path} can't be excluded: {_why_no_folder(path)}.")
        with self._catalogue.transaction() as db:
            exclusions.add(db, path)
            if identity:
                exclusions.note_identity(db, path, identity)
        self.delete_within(path)
        if identity:
            moved = moved_photos.moved_into(self._catalogue.db, path, walk(path))
            with self._catalogue.transaction() as db:
                moved_photos.delete(db, moved)
        wipe(self._catalogue)

    def delete_within(self, path: Path) -> bool:
        """Deletes the rows of an excluded subfolder. Says whether there were any, which then need a wipe."""
        with self._catalogue.transaction() as db:
            around = [id_ for root, id_ in roots(db).items() if root in path.parents]  # Innermost last.
            if not around:
                return False
            part = {**tree(path), "folder": around[-1]}
            directories = db.execute(f"DELETE FROM directories WHERE {_IN_PART}", part).rowcount
        return self._delete_photos(around[-1], path) + directories > 0

    def include(self, path: Path) -> None:
        path = self._spelling(path)
        with self._catalogue.transaction() as db:
            exclusions.remove(db, path)

    def relocate(self, old: Path, new: Path) -> None:
        """Points a folder that has moved to its new place. Its photos keep their work."""
        old, new = self._root(old), on_disk(new)
        self._check_can_hold_photos(new)
        with self._catalogue.transaction() as db:
            if new != old:
                _rename_tree(db, old, new)
                _merge_nested(db)
                self._on_relocate(old, new)

    def _spelling(self, path: Path) -> Path:
        """Links are resolved, but not in a path that the library knows: its disk may not answer."""
        plain = Path(os.path.abspath(path.expanduser()))
        return plain if self._knows(plain) else on_disk(plain)

    def _knows(self, path: Path) -> bool:
        known = self._catalogue.db.execute(
            "SELECT 1 FROM folders WHERE path = :path UNION SELECT 1 FROM directories WHERE path = :path"
            " UNION SELECT 1 FROM excluded WHERE path = :path",
            {"path": stored(path)},
        )
        return bool(known.fetchall())

    def _root(self, path: Path) -> Path:
        path = self._spelling(path)
        if path not in roots(self._catalogue.db):
            raise LookalikeError(f"{path} is not one of the library's folders.")
        return path

    def _check_can_hold_photos(self, path: Path) -> None:
        if not os.path.isdir(path):
            raise LookalikeError(f"{path} can't be added: {_why_no_folder(path)}.")
        if path == self._catalogue.folder.resolve():
            raise LookalikeError(f"{path} can't be added: it is where Lookalike keeps its library.")

    def _delete_photos(self, folder: int, top: Path) -> int:
        part = {**tree(top), "folder": folder}
        with self._catalogue.transaction() as db:  # If this breaks off, a scan finds the photos again.
            db.execute(f"UPDATE directories SET fingerprint = NULL WHERE {_IN_PART}", part)
            db.execute(f"DELETE FROM gathered_copies WHERE {IN_TREE}", part)
        ids = [photo for (photo,) in db.execute(f"SELECT id FROM photos WHERE {_IN_PART}", part)]
        for start in range(0, len(ids), _DELETED_AT_ONCE):
            with self._catalogue.transaction() as db:
                batch = json.dumps(ids[start : start + _DELETED_AT_ONCE])
                db.execute("DELETE FROM photos WHERE id IN (SELECT value FROM json_each(?))", (batch,))
        return len(ids)


def _why_no_folder(path: Path) -> str:
    return "it is not a folder" if os.path.exists(path) else "there is no such folder"


def _is_offline(db: sqlite3.Connection, root: Path, path: Path) -> bool:
    (offline,) = db.execute(
        f"""SELECT offline OR (SELECT min(offline) FROM photos WHERE {IN_TREE} AND missing_since IS NULL)
            FROM folders WHERE path = :root""",
        {**tree(path), "root": stored(root)},
    ).fetchone()
    return bool(offline)


def _in_natural_order(name: bytes) -> str:
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), os.fsdecode(name).casefold())


def _root_of(db: sqlite3.Connection, path: Path) -> Path | None:
    return next((root for root in roots(db) if _walk_reaches(root, path)), None)


def _walk_reaches(root: Path, path: Path) -> bool:
    if not path.is_relative_to(root):
        return False
    names = (root.name, *path.relative_to(root).parts)
    steps = [path, *path.parents][: len(names) - 1]
    return not any(map(is_skipped_folder, names, names[1:])) and not any(map(_is_marked_hidden, steps))


def _is_marked_hidden(folder: Path) -> bool:
    """As ~/Library and AppData are, in which cloud drives and the sample photos lie."""
    with suppress(OSError):
        if marks := SYSTEM_MARKS.get(sys.platform):
            return bool(getattr(os.lstat(folder), marks.attribute) & marks.hidden)
    return False


def _merge_nested(db: sqlite3.Connection) -> None:
    ids = roots(db)
    for path, inner in ids.items():
        outer = ids[_root_of(db, path) or path]
        if outer != inner:
            db.execute(  # One that is offline may be a disk of its own.
                "UPDATE directories SET is_mount = 1"
                " WHERE path = (SELECT path FROM folders WHERE id = ? AND offline)",
                (inner,),
            )
            _absorb(db, inner, outer)


def _absorb(db: sqlite3.Connection, folder: int, into: int) -> None:
    db.execute("UPDATE directories SET folder = ? WHERE folder = ?", (into, folder))
    # The names of the folders above a photo are part of its text.
    db.execute("UPDATE photos SET folder = ?, stale_metadata = 1 WHERE folder = ?", (into, folder))
    db.execute("DELETE FROM folders WHERE id = ?", (folder,))


def _rename_tree(db: sqlite3.Connection, old: Path, new: Path) -> None:
    folder = roots(db)[old]
    db.create_function("moved", 1, lambda path: stored(new / loaded(path).relative_to(old)))
    exclusions.move_tree(db, old, new)
    # What was indexed at the new place gives way; the next scan finds it again by its digest.
    others = {**tree(new), "folder": folder}
    db.execute(
        "UPDATE photos SET missing_since = strftime('%s')"
        f" WHERE folder != :folder AND {IN_TREE} AND missing_since IS NULL",
        others,
    )
    db.execute(f"DELETE FROM directories WHERE folder != :folder AND {IN_TREE}", others)
    # In this order no path is taken before it is free, even if one place lies within the other.
    order = "DESC" if new.is_relative_to(old) else "ASC"
    for table, reset in (
        ("directories", "fingerprint = NULL, disk = NULL"),
        ("photos", "offline = 0, outage = 0, stale_metadata = 1"),
    ):
        ids = db.execute(f"SELECT id FROM {table} WHERE folder = ? ORDER BY length(path) {order}", (folder,))
        db.executemany(f"UPDATE {table} SET path = moved(path), {reset} WHERE id = ?", ids.fetchall())
    if same := roots(db).get(new):
        _absorb(db, same, folder)
    db.execute("UPDATE folders SET path = ?, offline = 0 WHERE id = ?", (stored(new), folder))
