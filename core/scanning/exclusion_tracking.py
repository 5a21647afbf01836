"""Keeps what the user excluded out of the library when folders and photos move."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import xxhash

from core.scanning import moved_photos
from core.scanning.folder_identity import has_sampled_files
from core.scanning.folder_scan import FoldersChanged
from core.scanning.folders import Folders
from core.scanning.walk import Listing
from core.scanning.walker_thread import SeenDirectory, WalkerThread
from core.storage import directories, exclusions, files
from core.storage.catalogue import Catalogue
from core.storage.exclusions import Identity
from core.storage.secure_delete import wipe

_DAY_SECONDS = 86_400


class ExclusionTracker:
    """Looks at one folder's directories before the scan does, so that nothing excluded is ever stored."""

    def __init__(self, catalogue: Catalogue, root: Path, walker: WalkerThread) -> None:
        self._catalogue = catalogue
        self._root = root
        self._walker = walker
        with catalogue.reading() as db:
            self._identities = exclusions.identities(db)
        self._new: dict[Path, bool] = {}  # Whether the catalogue lacked a directory when it was sighted.

    def check(self, seen_directories: list[SeenDirectory]) -> None:
        """If one is an excluded folder in a new place, moves the exclusion and raises FoldersChanged."""
        for seen in seen_directories:
            for old, identity in self._identities:
                if new := self._new_place(old, identity, seen):
                    self._follow(old, new, identity, seen)
                    raise FoldersChanged

    def note_identities(self) -> None:
        if changed := [item for item in self._walker.identities.items() if item not in self._identities]:
            with self._catalogue.transaction() as db:
                for path, identity in changed:
                    exclusions.note_identity(db, path, identity)

    def _new_place(self, old: Path, identity: Identity, seen: SeenDirectory) -> Path | None:
        if identity.inode and identity.inode == seen.inode:
            path = Path(seen.listing.path)
            return None if path == self._root else path
        if old in self._walker.excluded_times:
            return None
        # A folder that was there before is no new place of the excluded one, even if it has the same files.
        path = Path(seen.listing.path)
        if path != self._root and self._is_new(path) and has_sampled_files(seen.listing, identity):
            top = Path(*path.parts[: len(path.parts) - identity.depth])
            return top if self._new.get(top) else None
        return None

    def _is_new(self, path: Path) -> bool:
        if path not in self._new:
            with self._catalogue.reading() as db:
                self._new[path] = not directories.exists(db, path)
        return self._new[path]

    def _follow(self, old: Path, new: Path, identity: Identity, seen: SeenDirectory) -> None:
        # Known by its files alone, it may be a copy of a folder whose disk is unplugged.
        has_moved = old.parent == new.parent or (identity.inode and identity.inode == seen.inode)
        with self._catalogue.transaction() as db:
            if has_moved and old not in self._walker.excluded_times and not os.path.isdir(old):
                exclusions.move_tree(db, old, new)
            else:
                exclusions.extend(db, old, new, identity)
        if Folders(self._catalogue).delete_within(new):
            wipe(self._catalogue)


def forget_moved_photos(
    catalogue: Catalogue, excluded_times: dict[Path, int], listings: Callable[[Path], Iterable[Listing]]
) -> None:
    """Wipes the missing photos that are now in an excluded folder.

    Those folders may be huge, so they are searched only if they or the missing photos changed, or once a day.
    """
    with catalogue.reading() as db:
        missing, last_search = files.missing(db) if excluded_times else [], exclusions.last_search(db)
    facts = [row.id for row in missing], sorted(excluded_times.items()), time.time() // _DAY_SECONDS
    state = xxhash.xxh64_hexdigest(ascii(facts).encode())
    if not missing or state == last_search:
        return
    moved = moved_photos.found_in((found for top in excluded_times for found in listings(top)), missing)
    with catalogue.transaction() as db:
        moved_photos.delete(db, moved)
        exclusions.note_search(db, state)
    if moved:
        wipe(catalogue)
