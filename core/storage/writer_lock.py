"""One process at a time indexes or moves a library. The system frees the lock if that process dies."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import LookalikeError
from core.storage.catalogue import Catalogue

WRITER_LOCK = "writer.lock"
WRITER_NAME = "writer.txt"


class LibraryBusy(LookalikeError):
    pass


@contextmanager
def writer_lock(catalogue: Catalogue, purpose: str) -> Iterator[None]:
    catalogue.refresh()
    folder = catalogue.folder
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder / WRITER_LOCK, timeout=0.1, mode=0o600))
            (folder / WRITER_NAME).touch(0o600)
            holder = f"{Path(sys.argv[0]).name} (process {os.getpid()}), which is {purpose}"
            (folder / WRITER_NAME).write_bytes(os.fsencode(holder))
        except Timeout:
            raise LibraryBusy(
                f"The library in {folder} is held by {_holder(folder)}. Try again when that has finished."
            ) from None
        except OSError as error:
            raise LookalikeError(f"The library in {folder} can't be written to: {error.strerror}.") from error
        yield


def _holder(folder: Path) -> str:
    with suppress(OSError):
        return (folder / WRITER_NAME).read_text(errors="replace")
    return "another program"
