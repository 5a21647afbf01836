"""Lists the photos under a folder. No file is opened."""

import os
import stat
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from core.photos.errors import cause
from core.photos.names import ROLES, is_photo_name, role_of
from core.photos.pairing import pair
from core.photos.skipping import LIBRARY_MARKER, holds_own_files, is_skipped_folder

__all__ = ["Companion", "Found", "Listing", "is_photo_name", "walk"]

Companion = tuple[str, int, int]  # Name, size, mtime_ns.

_Item = TypeVar("_Item")

_PULSE_EVERY = 256
_ICLOUD_STUB = ".icloud"  # Before macOS 14, an evicted a.jpg is a small file named .a.jpg.icloud.
_JUNCTION = 0xA0000003  # Windows does not count it as a link, but it can loop like one.


class Marks(NamedTuple):
    """How a system marks a hidden folder, and a file whose content is only in the cloud."""

    attribute: str
    hidden: int
    online_only: int


SYSTEM_MARKS = {
    # Offline, "recall on open" and "recall on data access".
    "win32": Marks("st_file_attributes", stat.FILE_ATTRIBUTE_HIDDEN, 0x1000 | 0x40000 | 0x400000),
    "darwin": Marks("st_flags", stat.UF_HIDDEN, 0x40000000),  # SF_DATALESS.
}


class Found(NamedTuple):
    """Of an online-only photo, the size and the time may not be those of its content."""

    path: str
    size: int
    mtime_ns: int
    companions: tuple[Companion, ...] = ()
    online_only: bool = False


@dataclass
class Listing:
    """With an error, nothing is known of the path or of what lies below it."""

    path: str
    photos: list[Found] = field(default_factory=list)
    videos: int = 0
    error: str | None = None
    dangling: list[str] = field(
        default_factory=list
    )  # Links that lead nowhere, perhaps to an unplugged disk.


def walk(
    root: Path, excluded: Collection[Path] = (), pulse: Callable[[], None] = lambda: None
) -> Iterator[Listing]:
    """One listing for each folder, a parent before its children.

    A link is followed unless it leads to something that is listed anyway, or to a folder above the root.
    `pulse` is called now and then within a large folder, so that it can be told from a mount that hangs.
    """
    return _Walk(root, excluded, pulse).listings()


class _Walk:
    def __init__(self, root: Path, excluded: Collection[Path], pulse: Callable[[], None]) -> None:
        self._pulse = pulse
        self._root = os.fspath(root)
        self._excluded = {os.fspath(path) for path in excluded}
        self._marks = SYSTEM_MARKS.get(sys.platform)
        self._folders: list[tuple[str, str]] = []  # As reached, and without links.
        self._folder_links: deque[str] = deque()
        self._covered: set[str] = set()  # Real paths that are listed elsewhere, or excluded.
        self._unknown: list[Listing] = []

    def listings(self) -> Iterator[Listing]:
        real_root = os.path.realpath(self._root)
        self._covered = {real_root, *map(os.path.realpath, self._excluded)}
        self._folders.append((self._root, real_root))
        while self._folders or self._folder_links:
            if not self._folders:
                link = self._folder_links.popleft()
                target = os.path.realpath(link)
                if not Path(real_root).is_relative_to(target) and self._claim(target):
                    self._folders.append((link, target))
                continue
            folder, real = self._folders.pop()
            try:
                listing = self._list(folder, real)
            except OSError as error:
                listing = Listing(folder, error=cause(error))
            yield listing
            yield from self._unknown
            self._unknown.clear()

    def _pulsed(self, items: Iterable[_Item]) -> Iterator[_Item]:
        remaining = iter(items)
        while len(batch := list(islice(remaining, _PULSE_EVERY))) == _PULSE_EVERY:
            yield from batch
            self._pulse()
        yield from batch

    def _claim(self, target: str) -> bool:
        """False if the walk gets there by another way."""
        path = Path(target)
        for step in (path, *path.parents):
            if str(step) in self._covered:
                return False
            if is_skipped_folder(step.parent.name, step.name):
                break  # As with git-annex, whose photos are links into a hidden folder.
        self._covered.add(target)
        return True

    def _list(self, folder: str, real: str) -> Listing:
        listing = Listing(folder)
        with os.scandir(folder) as scan:
            entries = {entry.name: entry for entry in self._pulsed(scan)}
        if LIBRARY_MARKER in entries:
            return listing

        files: dict[str, os.stat_result] = {}
        online_only = set()
        subfolders, links, failed = [], [], []
        for name, entry in self._pulsed(entries.items()):
            if name[0] == ".":
                if not name.endswith(_ICLOUD_STUB) or (name := name[1 : -len(_ICLOUD_STUB)]) in entries:
                    continue
                online_only.add(name)
            try:
                if entry.is_file(follow_symlinks=False):
                    if "." in name and name.rpartition(".")[2].lower() in ROLES:
                        files[name] = entry.stat()
                elif name in online_only:
                    continue
                elif entry.is_symlink():
                    links.append(entry)
                elif entry.is_dir():
                    subfolders.append(entry)
            except FileNotFoundError:
                continue  # Deleted just now.
            except OSError as error:
                failed.append((entry.path, error))
        if failed and not files:
            raise failed[0][1]  # The folder can be listed but not entered, or its disk has just gone.
        self._unknown += [Listing(path, error=cause(error)) for path, error in failed]

        if real != folder and len(self._covered) > 1:  # A link may have brought some of them in already.
            prefix = os.path.join(real, "")
            files = {name: status for name, status in files.items() if prefix + name not in self._covered}
        for entry in self._pulsed(sorted(links, key=lambda link: link.name)):
            try:
                status = entry.stat()
            except OSError:
                listing.dangling.append(entry.path)
                continue
            if stat.S_ISDIR(status.st_mode):
                subfolders.append(entry)
            elif (
                stat.S_ISREG(status.st_mode) and role_of(entry.name) and self._claim(os.path.realpath(entry))
            ):
                files[entry.name] = status

        real_name = os.path.basename(real)
        self._queue(subfolders, real, real_name)
        if files and holds_own_files(real_name):
            if marks := self._marks:
                online_only |= {
                    n for n, s in files.items() if getattr(s, marks.attribute) & marks.online_only
                }
            listing.photos, listing.videos = _photos(os.path.join(folder, ""), files, online_only)
        return listing

    def _queue(self, subfolders: list[os.DirEntry[str]], real: str, real_name: str) -> None:
        folders, links = [], []
        for entry in subfolders:
            real_path = os.path.join(real, entry.name)
            if (
                is_skipped_folder(real_name, entry.name)
                or entry.path in self._excluded
                or real_path in self._covered
            ):
                continue
            is_link = entry.is_symlink()
            if self._marks:
                status = entry.stat(follow_symlinks=False)
                if getattr(status, self._marks.attribute) & self._marks.hidden:
                    continue
                is_link = is_link or getattr(status, "st_reparse_tag", 0) == _JUNCTION
            if is_link:
                links.append(entry.path)
            else:
                folders.append((entry.path, real_path))
        self._folders += sorted(folders, reverse=True)
        self._folder_links += sorted(links)


def _photos(prefix: str, files: dict[str, os.stat_result], online_only: set[str]) -> tuple[list[Found], int]:
    companions, videos = pair(files, lambda name: files[name].st_size)

    def described(names: list[str]) -> tuple[Companion, ...]:
        # Reading an online-only companion would download it, so it counts only once it is here.
        return tuple(
            (n, files[n].st_size, files[n].st_mtime_ns) for n in sorted(names) if n not in online_only
        )

    photos = [
        Found(
            prefix + name,
            status.st_size,
            status.st_mtime_ns,
            described(others) if others else (),
            name in online_only,
        )
        for name, others in companions.items()
        for status in [files[name]]
    ]
    return photos, videos
