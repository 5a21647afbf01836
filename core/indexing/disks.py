"""Names the folder that a path leads to, so that it can be told from a bare mount point or another disk."""

import os
import sys
from pathlib import Path


def disk_identity(path: str) -> str | None:
    """None where the system knows a disk only by its slot, which the next disk gets too, as with FAT."""
    status = os.stat(path)
    if sys.platform == "win32":
        serial = status.st_dev  # The volume's own number.
    else:
        serial = os.statvfs(path).f_fsid
        if serial in (0, status.st_dev) and status.st_dev != Path.home().stat().st_dev:
            return None
    return f"{serial}:{status.st_ino}"
