"""Names the folder that a path leads to, so that it can be told from a bare mount point or another disk."""

import os
import sys
from pathlib import Path

from core.library.mounts import mount_of

VOLUME_IDS = Path("/dev/disk/by-uuid")
_STOCK_IDS = ("0000-0000", "1234-5678")  # Many cameras give every card that they format one of these.


def disk_identity(path: str) -> str | None:
    """None where the system knows a disk only by its slot, which the next disk gets too."""
    status = os.stat(path)
    if sys.platform == "win32":
        serial = status.st_dev  # The volume's own number.
    else:
        serial = os.statvfs(path).f_fsid
        if serial in (0, status.st_dev) and status.st_dev != Path.home().stat().st_dev:
            return _identity_by_mount(Path(os.path.realpath(path)), status.st_ino)
    return f"{serial}:{status.st_ino}"


def _identity_by_mount(folder: Path, inode: int) -> str | None:
    """For FAT, XFS and NFS. FAT's inodes change from one mount to the next, so a volume's id stands alone."""
    if (mount := mount_of(folder)) is None:
        return None
    if mount.fstype.startswith("nfs"):
        return ascii(f"{mount.device}:{inode}")
    device = Path(os.path.realpath(mount.device))
    ids = (link.name for link in VOLUME_IDS.glob("*") if link.resolve() == device)
    return next((name for name in ids if name not in _STOCK_IDS), None)
