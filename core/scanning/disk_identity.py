"""Names the folder that a path leads to, so that it can be told from a bare mount point or another disk."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from core.mounts import mount_of
from core.scanning.folder_identity import inode_of

VOLUME_IDS = Path("/dev/disk/by-uuid")
_STOCK_IDS = ("0000-0000", "1234-5678")  # Many cameras give every card that they format one of these.
_STOCK_SERIALS = [str(int(name.replace("-", ""), 16)) for name in _STOCK_IDS]  # As Windows gives them.


def disk_identity(path: str) -> str | None:
    """None where the system knows a disk only by its slot, which the next disk gets too.

    Its lines are the volume and inode, the inode with its time of creation, and the depth of the mount point.
    """
    status = os.stat(path)
    if (name := _volume_and_inode(path, status)) is None:
        return None
    mount = mount_of(Path(os.path.realpath(path)))
    return f"{name}\n{inode_of(path, status)}\n{len(Path(mount.mountpoint).parts) if mount else 0}"


def is_same_folder(before: str | None, now: str | None) -> bool:
    return bool(before and now and _lines(before)[0] == _lines(now)[0])


def was_made_again(folder: Path, before: str | None, now: str | None) -> bool:
    """Whether the folder was deleted, and another made in its place on the same disk.

    A mount point can't have been. Nor has a folder that lies beside the new one under another name.
    """
    if not before or not now or os.path.ismount(folder):
        return False
    (old_name, old_inode, old_mount), (name, _, mount) = _lines(before), _lines(now)
    volume, _, old_number = old_name.rstrip("'").rpartition(":")
    if volume in ("", *_STOCK_SERIALS) or volume != name.rpartition(":")[0] or old_mount not in ("", mount):
        return False
    with suppress(OSError), os.scandir(folder.parent) as entries:
        beside = [entry for entry in entries if str(entry.inode()) == old_number and entry.is_dir()]
        return not any(old_inode in ("", inode_of(entry.path, os.stat(entry))) for entry in beside)
    return True


def _lines(identity: str) -> list[str]:
    """Format 2 stored only the first."""
    return [*identity.split("\n"), "", ""][:3]


def _volume_and_inode(path: str, status: os.stat_result) -> str | None:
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
