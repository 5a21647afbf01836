"""Brings the catalogue's list of one folder's files into line with the disk. No file is opened."""

import json
import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core.scanning.missing_files import MissingFiles, mark_offline
from core.scanning.unpaired_files import unpaired
from core.scanning.walk import Found
from core.scanning.walker_thread import SeenDirectory, WalkerThread
from core.storage.catalogue import Catalogue
from core.storage.paths import loaded, stored


@dataclass(frozen=True)
class Layout:
    roots: tuple[tuple[int, Path], ...]
    excluded: frozenset[Path]

    @classmethod
    def read(cls, db: sqlite3.Connection) -> "Layout":
        roots = db.execute("SELECT id, path FROM folders ORDER BY id DESC")
        excluded = db.execute("SELECT path FROM excluded")
        return cls(
            tuple((folder, loaded(path)) for folder, path in roots),
            frozenset(loaded(path) for (path,) in excluded),
        )


class FoldersChanged(Exception):
    """The user changed the folders, so the scans that are under way no longer hold."""


class _Row(NamedTuple):
    id: int
    size: int
    mtime_ns: int
    ctime_ns: int
    candidates: str
    companions: str
    offline: int
    outage: int
    online_only: int
    was_read: int


class Scan:
    def __init__(self, catalogue: Catalogue, layout: Layout, folder: int, root: Path) -> None:
        self.folder = folder
        self.root = root
        self.photos = 0
        self._catalogue = catalogue
        self._layout = layout
        self._videos = 0
        self._online_only = 0
        self._missing = MissingFiles(root)
        self._out_of_reach: set[str] = set()
        self._absent: dict[bytes, _Row] = {}
        rows = catalogue.db.execute(
            "SELECT path, id, fingerprint, is_mount FROM directories WHERE folder = ?", (folder,)
        )
        self._unseen = {os.fsdecode(path): rest for path, *rest in rows}
        self.walker = WalkerThread(root, layout.excluded)

    def step(self) -> None:
        """Takes in what the walk has found by now, and draws the conclusions once it has ended."""
        changed = [seen for seen in self.walker.take() if self._count(seen)]
        if changed or self.walker.finished:
            with self._catalogue.transaction() as db:
                self._check_layout(db)
                for seen in changed:
                    self._apply(db, seen)
                if self.walker.finished:
                    self._conclude(db)

    def give_up(self) -> None:
        self.walker.dismiss()
        with self._catalogue.transaction() as db:
            mark_offline(db, self.folder, self.root)
            db.execute("UPDATE folders SET offline = 1 WHERE id = ?", (self.folder,))

    def _check_layout(self, db: sqlite3.Connection) -> None:
        if Layout.read(db) != self._layout:
            raise FoldersChanged

    def _count(self, seen: SeenDirectory) -> bool:
        """Also says whether the directory needs a closer look."""
        listing = seen.listing
        self.photos += listing.photo_count
        self._videos += listing.videos
        self._out_of_reach.update(listing.dangling)
        if seen.is_mount or (listing.path == str(self.root) and not listing.error):
            self._missing.disks[Path(listing.path)] = seen.disk
        self._online_only += listing.online_only_count
        _, fingerprint, is_mount = self._unseen.pop(listing.path, (None, None, False))
        return fingerprint is None or fingerprint != seen.fingerprint or seen.is_mount > is_mount

    def _apply(self, db: sqlite3.Connection, seen: SeenDirectory) -> None:
        listing = seen.listing
        problem = listing.error and f"it can't be listed: {listing.error}"
        if problem and listing.path == str(self.root) and self._has_photos(db):
            problem = None  # It shows as offline, which is an ordinary state.
        db.execute(
            """INSERT INTO directories (folder, path, is_mount, problem) VALUES (?, ?, ?, ?)
               ON CONFLICT (path) DO UPDATE SET is_mount = is_mount OR excluded.is_mount,
                   problem = excluded.problem, fingerprint = NULL""",
            (self.folder, stored(listing.path), seen.is_mount, problem),
        )
        if listing.error:
            self._out_of_reach.add(listing.path)
            return
        (directory,) = db.execute(
            "SELECT id FROM directories WHERE path = ?", (stored(listing.path),)
        ).fetchone()
        rows = _rows_in(db, directory)
        raws, videos = unpaired(db, directory, listing)
        self._videos += videos
        settled = not videos  # Don't cache the fingerprint: these videos are counted only here.
        for found in listing.photos + raws:
            row = rows.pop(stored(found.path), None)
            self._match(db, directory, listing.path, found, row)
            settled = settled and not (row and row.offline)
        self._absent |= rows
        if settled and not rows:
            db.execute("UPDATE directories SET fingerprint = ? WHERE id = ?", (seen.fingerprint, directory))

    def _has_photos(self, db: sqlite3.Connection) -> bool:
        return bool(db.execute("SELECT 1 FROM tally WHERE folder = ? AND photos", (self.folder,)).fetchall())

    def _match(
        self, db: sqlite3.Connection, directory: int, where: str, found: Found, row: _Row | None
    ) -> None:
        candidates = json.dumps(found.candidates) if found.candidates else "[]"
        if row and (found.online_only or (row.size, row.mtime_ns) == (found.size, found.mtime_ns)):
            self._keep(db, row, found, candidates)
            return
        if row:
            db.execute("UPDATE photos SET missing_since = strftime('%s') WHERE id = ?", (row.id,))
            self._missing.replaced(where, row.id, row.outage, bool(row.was_read), row.size == found.size)
        if not found.online_only:
            db.execute(
                "INSERT INTO photos (folder, directory, path, size, mtime_ns, ctime_ns, candidates)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                (
                    self.folder,
                    directory,
                    stored(found.path),
                    found.size,
                    found.mtime_ns,
                    found.ctime_ns,
                    candidates,
                ),
            )

    def _keep(self, db: sqlite3.Connection, row: _Row, found: Found, candidates: str) -> None:
        if row.offline:
            self._missing.returned(row.id, row.outage)
        if found.online_only and not row.was_read:
            db.execute("DELETE FROM photos WHERE id = ?", (row.id,))
        elif found.online_only != row.online_only:
            db.execute("UPDATE photos SET online_only = ? WHERE id = ?", (found.online_only, row.id))
        if found.online_only:
            return
        if candidates != row.candidates:  # A file that has changed is no companion until it is checked again.
            checked = json.loads(row.candidates)
            kept = [f for f in json.loads(row.companions) if f in checked and tuple(f) in found.candidates]
            db.execute(
                "UPDATE photos SET candidates = ?, companions = ?, rejected = '[]', stale_metadata = 1"
                " WHERE id = ?",
                (candidates, json.dumps(kept), row.id),
            )
        if found.ctime_ns != row.ctime_ns and row.was_read:  # It stays visible while its digest is checked.
            db.execute("UPDATE photos SET stale_metadata = 1, problem = NULL WHERE id = ?", (row.id,))
        elif found.ctime_ns != row.ctime_ns:
            db.execute(
                "UPDATE photos SET ctime_ns = ?, digest = NULL, problem = NULL WHERE id = ?",
                (found.ctime_ns, row.id),
            )

    def _note_absent(self, rows: dict[bytes, _Row]) -> None:
        for name, row in rows.items():
            if (path := os.fsdecode(name)) not in self._out_of_reach:
                self._missing.absent(os.path.dirname(path), row.id, row.outage, bool(row.was_read))

    def _conclude(self, db: sqlite3.Connection) -> None:
        below_unreached = tuple(os.path.join(path, "") for path in self._out_of_reach)
        gone = [
            directory
            for path, (directory, _, _) in self._unseen.items()
            if path not in self._out_of_reach and not path.startswith(below_unreached)
        ]
        for path in self._out_of_reach:
            mark_offline(db, self.folder, Path(path))
        self._note_absent(self._absent)
        for directory in gone:
            self._note_absent(_rows_in(db, directory))
        self._missing.settle(db, self.folder)
        db.executemany(
            "DELETE FROM directories WHERE id = :id"
            " AND NOT EXISTS (SELECT 1 FROM photos WHERE directory = :id AND missing_since IS NULL)",
            ({"id": directory} for directory in gone),
        )
        if str(self.root) in self._out_of_reach:
            db.execute("UPDATE folders SET offline = 1 WHERE id = ?", (self.folder,))
        else:
            db.execute(
                """UPDATE folders SET videos = ?, online_only = ?,
                       offline = ? AND EXISTS (
                           SELECT 1 FROM tally WHERE folder = folders.id AND offline AND photos)
                   WHERE id = ?""",
                (self._videos, self._online_only, not self.photos, self.folder),
            )


def _rows_in(db: sqlite3.Connection, directory: int) -> dict[bytes, _Row]:
    rows = db.execute(
        """SELECT path, id, size, mtime_ns, ctime_ns, candidates, companions, offline, outage, online_only,
               was_read
           FROM photos WHERE directory = ? AND missing_since IS NULL""",
        (directory,),
    )
    return {path: _Row(*rest) for path, *rest in rows}
