"""Copies one file without replacing any, and without letting more people read it."""

import os
import shutil
import stat
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from core.media.source import opened


def copy_file(source: Path, target: Path) -> os.stat_result:
    """Returns the copy's state. Raises UnreadablePhoto, and then leaves no part of a copy behind."""
    with opened(source, download=True) as original:
        state = os.fstat(original.fileno())
        create = partial(os.open, mode=_mode_of_copy(state, target.parent))
        copy = open(target, "xb", opener=create)  # noqa: SIM115  # Closed below, where a failure removes it.
        try:
            with copy:
                shutil.copyfileobj(original, copy)
        except BaseException:
            target.unlink()
            raise
        with suppress(OSError):  # Some disks keep no times; the copy is good without.
            os.utime(target, ns=(state.st_atime_ns, state.st_mtime_ns))
        return target.stat()


def _mode_of_copy(source: os.stat_result, folder: Path) -> int:
    """The source's permissions. A copy that gets another group gives it only what everyone had."""
    mode = source.st_mode & 0o666
    if sys.platform == "win32":
        return mode
    parent = folder.stat()
    inherits_group = sys.platform == "darwin" or parent.st_mode & stat.S_ISGID
    if source.st_gid == (parent.st_gid if inherits_group else os.getegid()):
        return mode
    everyone = mode & (mode >> 3) & stat.S_IRWXO
    return mode & stat.S_IRWXU | everyone << 3 | everyone
