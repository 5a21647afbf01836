"""What the system says of the disks that paths lie on."""

from pathlib import Path
from typing import Any

import psutil

_NETWORK_SYSTEMS = ("nfs", "cifs", "smb", "afpfs", "webdav", "davfs", "fuse.", "macfuse", "9p", "afs", "ceph")


def mount_of(path: Path) -> Any:
    """psutil's partition, or None."""
    around = [mount for mount in psutil.disk_partitions(all=True) if path.is_relative_to(mount.mountpoint)]
    return max(reversed(around), key=lambda mount: len(mount.mountpoint), default=None)


def mounts_within(folder: Path) -> list[Any]:
    return [
        mount for mount in psutil.disk_partitions(all=True) if Path(mount.mountpoint).is_relative_to(folder)
    ]


def is_on_network(folder: Path) -> bool:
    """Whether the folder, or a mount within it, can be changed without this machine hearing of it."""
    return folder.drive.startswith("\\\\") or any(
        mount.fstype.startswith(_NETWORK_SYSTEMS) or "remote" in mount.opts.split(",")
        for mount in filter(None, [mount_of(folder), *mounts_within(folder)])
    )
