"""Asks the disk whether a file is only in the cloud just now. Opening such a file would download it."""

import os
import stat
import sys
from pathlib import Path
from typing import NamedTuple

ICLOUD_STUB = ".icloud"  # Before macOS 14, an evicted a.jpg is a small file named .a.jpg.icloud.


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


def is_online_only(source: Path | bytes) -> bool:
    if isinstance(source, bytes):
        return False
    try:
        status = os.stat(source)
    except OSError:
        return os.path.exists(source.parent / f".{source.name}{ICLOUD_STUB}")
    marks = SYSTEM_MARKS.get(sys.platform)
    return bool(marks and getattr(status, marks.attribute) & marks.online_only)
