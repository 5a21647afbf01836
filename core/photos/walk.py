"""Lists the photos under a folder. No file is opened."""

import os
import stat
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from core.photos.names import ROLES, Role, is_photo_name
from core.photos.pairing import pair
from core.photos.skipping import LIBRARY_MARKER, holds_own_files, is_skipped_folder

__all__ = ["Companion", "Found", "Listing", "is_photo_name", "walk"]

Companion = tuple[str, int, int]  # Name, size, mtime_ns.

# Where each system keeps the marks of a hidden folder and of a file whose content is only in the cloud.
_FLAGS = {"win32": "st_file_attributes", "darwin": "st_flags"}.get(sys.platform)
_HIDDEN = {"st_file_attributes": stat.FILE_ATTRIBUTE_HIDDEN, "st_flags": stat.UF_HIDDEN}
_ONLINE_ONLY = {
    "st_file_attributes": stat.FILE_ATTRIBUTE_OFFLINE | 0x40000 | 0x400000,  # Recall on open, on data access.
    "st_flags": 0x40000000,  # SF_DATALESS.
}
_JUNCTION = 0xA0000003  # Windows does not count it as a link, but it can loop like one.
_ICLOUD_STUB = ".icloud"  # Before macOS 14, an evicted a.jpg is a small file named .a.jpg.icloud.


class Found(NamedTuple):
    """Of an online-only photo, the size and the time may not be those of its content."""

    path: str
    size: int
    mtime_ns: int
    companions: tuple[Companion, ...] = ()
    online_only: bool = False


@dataclass(frozen=True)
class Listing:
    """With an error, nothing is known of the folder or of what lies below it."""

    path: str
    photos: list[Found] = field(default_factory=list)
    videos: int = 0
    error: str | None = None


def walk(root: Path, excluded: Collection[Path] = ()) -> Iterator[Listing]:
    """One listing for each folder, a parent before its children.

    Links are followed unless they lead back into the root, or to something that was listed already.
    """
    return _Walk(root, excluded).listings()


class _Walk:
    def __init__(self, root: Path, excluded: Collection[Path]) -> None:
        self._root = os.fspath(root)
        self._excluded = {os.fspath(path) for path in excluded}
        self._folders = [self._root]
        self._folder_links: list[str] = []
        self._covered: set[str] = set()  # Real paths: all at or below one is listed elsewhere, or unwanted.

    def listings(self) -> Iterator[Listing]:
        self._covered = {os.path.realpath(path) for path in (self._root, *self._excluded)}
        while self._folders or self._folder_links:
            if not self._folders:
                link = self._folder_links.pop(0)
                target = os.path.realpath(link)
                # A link to a folder above the root would bring in all of the root's neighbours.
                if not Path(os.path.realpath(self._root)).is_relative_to(target) and self._claim(target):
                    self._folders.append(link)
                continue
            folder = self._folders.pop()
            try:
                yield self._list(folder)
            except OSError as error:
                yield Listing(folder, error=(error.strerror or str(error)).lower())

    def _claim(self, target: str) -> bool:
        if target in self._covered or any(str(above) in self._covered for above in Path(target).parents):
            return False
        self._covered.add(target)
        return True

    def _list(self, folder: str) -> Listing:
        folder_name = os.path.basename(folder)
        with os.scandir(folder) as scan:
            entries = {entry.name: entry for entry in scan}
        if LIBRARY_MARKER in entries:
            return Listing(folder)

        names: dict[Role, list[str]] = {role: [] for role in Role}
        by_extension = {extension: names[role] for extension, role in ROLES.items()}
        files: dict[str, os.stat_result] = {}
        online_only: set[str] = set()
        subfolders = []
        for name, entry in entries.items():
            try:
                if name[0] == ".":
                    if not name.endswith(_ICLOUD_STUB) or (name := name[1 : -len(_ICLOUD_STUB)]) in entries:
                        continue
                    online_only.add(name)
                elif entry.is_dir():
                    subfolders.append(entry)
                    continue
                stem, _, extension = name.rpartition(".")
                same_role = by_extension.get(extension.lower())
                if same_role is None or not stem or not entry.is_file():
                    continue
                if entry.is_symlink() and not self._claim(os.path.realpath(entry.path)):
                    continue
                status = files[name] = entry.stat()
            except OSError as error:
                if isinstance(error, FileNotFoundError) or entry.is_symlink():
                    continue  # Deleted just now, or a link that leads nowhere.
                raise
            same_role.append(name)
            if _FLAGS and getattr(status, _FLAGS) & _ONLINE_ONLY[_FLAGS]:
                online_only.add(name)

        self._queue(folder_name, subfolders)
        if not files or not holds_own_files(folder_name):
            return Listing(folder)
        companions, videos = pair(names)
        prefix = os.path.join(folder, "")
        photos = []
        for name, others in companions.items():
            status = files[name]
            # Reading an online-only companion would download it, so it counts only once it is here.
            local = (
                tuple(
                    (n, files[n].st_size, files[n].st_mtime_ns)
                    for n in sorted(others)
                    if n not in online_only
                )
                if others
                else ()
            )
            photos.append(
                Found(prefix + name, status.st_size, status.st_mtime_ns, local, name in online_only)
            )
        return Listing(folder, photos, videos)

    def _queue(self, parent_name: str, subfolders: list[os.DirEntry[str]]) -> None:
        folders, links = [], []
        for entry in subfolders:
            if is_skipped_folder(parent_name, entry.name) or entry.path in self._excluded:
                continue
            is_link = entry.is_symlink()
            if _FLAGS:
                status = entry.stat(follow_symlinks=False)
                if getattr(status, _FLAGS) & _HIDDEN[_FLAGS]:
                    continue
                is_link = is_link or getattr(status, "st_reparse_tag", 0) == _JUNCTION
            (links if is_link else folders).append(entry.path)
        self._folders += sorted(folders, reverse=True)
        self._folder_links += sorted(links)
