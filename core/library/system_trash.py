"""The desktop's trash. Nothing here deletes a file for good."""

import os
import sys
from pathlib import Path

if sys.platform == "win32":
    # Its other Windows backend deletes for good whatever the Recycle Bin won't take; this one gives up.
    from send2trash.win.modern import send2trash
else:
    from send2trash import send2trash


def move_to_trash(path: Path) -> None:
    send2trash(os.fspath(path))


def has_trash(folder: Path) -> bool:
    """Whether files in this folder have a trash to go to, as far as that can be told without trying."""
    folder = Path(os.path.realpath(folder))
    if sys.platform == "win32":
        import psutil

        return any(
            disk.mountpoint == folder.anchor and "fixed" in disk.opts for disk in psutil.disk_partitions()
        )
    if sys.platform == "darwin":
        return True
    if folder.stat().st_dev == Path.home().stat().st_dev:
        return _can_make(Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "Trash")
    top = next(above for above in (folder, *folder.parents) if above.is_mount())
    return _can_make(top / ".Trash" / str(os.getuid())) or _can_make(top / f".Trash-{os.getuid()}")


def _can_make(folder: Path) -> bool:
    existing = next(above for above in (folder, *folder.parents) if os.path.exists(above))
    return existing.is_dir() and os.access(existing, os.W_OK)
