"""Recognises a folder under another name, without writing anything into it."""

import ctypes
import heapq
import os
import struct
import sys
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import xxhash

from core.scanning.walk import Listing, walk
from core.storage.exclusions import Identity

_SAMPLED_FILES = 16
_SEARCHED_FOLDERS = 20
_AT_FDCWD = -100
_STATX_BTIME = 0x800
_STATX = struct.Struct("=I76xqI164x")  # Of Linux's struct statx: the mask, and the time of creation.


def has_sampled_files(listing: Listing, identity: Identity) -> bool:
    """Whether most of the identity's sampled files are in the listing, and most of its files are such."""
    other = _sample(listing, identity.depth)
    return 2 * len(set(identity.sample) & set(other)) > max(len(identity.sample), len(other))


def identify(folder: Path) -> Identity | None:
    """None if there is no such folder."""
    if not os.path.isdir(folder):
        return None
    try:
        inode = inode_of(folder, os.stat(folder))
    except OSError:
        return None
    for listing in islice(walk(folder), _SEARCHED_FOLDERS):
        if listing.files:
            depth = len(Path(listing.path).relative_to(folder).parts)
            return Identity(inode, depth, _sample(listing, depth))
    return Identity(inode, 0, [])


def inode_of(folder: Path | str, status: os.stat_result) -> str:
    """The inode with its time of creation, or else "": a deleted folder's inode is soon given to another."""
    created = _creation_time(folder, status)
    return f"{status.st_ino}@{created}" if created > 0 and status.st_ino else ""


def _creation_time(folder: Path | str, status: os.stat_result) -> float:
    if sys.platform == "win32":
        return status.st_ctime_ns
    if sys.platform != "linux":
        return status.st_birthtime
    answer = ctypes.create_string_buffer(_STATX.size)  # A call that fails leaves it zeroed.
    _libc().statx(_AT_FDCWD, os.fsencode(folder), 0, _STATX_BTIME, answer)
    mask, seconds, nanoseconds = _STATX.unpack(answer)
    return seconds * 10**9 + nanoseconds if mask & _STATX_BTIME else 0


@cache
def _libc() -> Any:
    return ctypes.CDLL(None)


def _sample(listing: Listing, depth: int) -> list[int]:
    """The lowest hashes, so that a few new files change little of it. FAT keeps times to two seconds."""
    subfolders = Path(listing.path).parts[-depth:] if depth else ()
    files = (
        ascii((subfolders, name, status.st_size, status.st_mtime_ns // 2_000_000_000))
        for name, status in listing.files.items()
    )
    return heapq.nsmallest(_SAMPLED_FILES, (xxhash.xxh32_intdigest(file.encode()) for file in files))
