"""Notices when the folders change.

The watching is done in a child process: setting watches on a large tree holds the interpreter's lock, and on
a mount that hangs it never ends.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path

from core.child_process import ChildProcess
from core.media.names import is_unsupported_picture, role_of
from core.mounts import is_on_network, mounts_within
from core.progress import Control
from core.scanning.scanner import current_scope
from core.scanning.skipped_folders import is_skipped_folder
from core.scanning.walk import walk
from core.storage.catalogue import Catalogue
from core.storage.folders import ScanScope

RESCAN_SECONDS = 300.0
_RETRY_FACTOR = (
    30  # A local disk is cheap to rescan, and an odd name or a vanished folder may not come up again.
)
_PROBE_SECONDS = 1.0
_QUIET_MS = 400
_LONGEST_DELAY_MS = 3000
# Linux needs a watch for each folder. Left to set them itself, watchfiles stops at the first folder that it
# can't read, and says nothing when a new folder finds no watch left.
_WATCHES_EACH_FOLDER = sys.platform == "linux"


def watch(catalogue: Catalogue, on_change: Callable[[], None], control: Control) -> None:
    while not control.cancelled:
        watched = current_scope(catalogue), catalogue.folder
        child = ChildProcess(_watch_all, *watched, RESCAN_SECONDS)
        try:
            while not control.cancelled and (current_scope(catalogue), catalogue.folder) == watched:
                if child.connection.poll(0.1):
                    while child.connection.poll():
                        child.connection.recv()
                    on_change()
        except (EOFError, ConnectionError):  # It has died. Wait a moment, in case it dies at every start.
            for _ in range(50):
                time.sleep(0 if control.cancelled else 0.1)
        finally:
            child.stop()


def _watch_all(connection: Connection, scope: ScanScope, library: Path, rescan_seconds: float) -> None:
    changed = threading.Event()
    ignored = (*scope.excluded, library.resolve())
    for _, root in scope.roots:
        threading.Thread(
            target=_watch_root, args=(root, ignored, rescan_seconds, changed), daemon=True
        ).start()
    while changed.wait():
        changed.clear()
        connection.send(None)


def _watch_root(
    root: Path, ignored: tuple[Path, ...], rescan_seconds: float, changed: threading.Event
) -> None:
    """Starts afresh whenever a disk comes or goes there, since watches don't survive that."""
    while True:
        disks, pause = _disks_at(root), rescan_seconds
        if disks and not is_on_network(root):
            try:
                _listen(root, ignored, disks, changed)
                continue
            except (FileNotFoundError, PermissionError):  # A folder has changed since it was listed.
                pause /= _RETRY_FACTOR
            except OSError:  # Out of watches.
                pass
            except (RuntimeError, UnicodeError) as error:  # Out of watchers, or at a name that isn't UTF-8.
                if "creating" not in str(error):
                    pause /= _RETRY_FACTOR
        changed.set()
        due = time.monotonic() + pause
        while time.monotonic() < due and _disks_at(root) == disks:
            time.sleep(_PROBE_SECONDS)


def _listen(root: Path, ignored: tuple[Path, ...], disks: object, changed: threading.Event) -> None:
    """Returns when the watches have to be set again, and raises if any of them can't be set."""
    import watchfiles

    folders = _folders_to_watch(root, ignored)
    events = watchfiles.watch(
        *folders,
        recursive=not _WATCHES_EACH_FOLDER,
        watch_filter=lambda change, path: _matters(Path(path), root, ignored),
        step=_QUIET_MS,
        debounce=_LONGEST_DELAY_MS,
        rust_timeout=int(_PROBE_SECONDS * 1000),
        yield_on_timeout=True,
        ignore_permission_denied=False,
    )
    for count, changes in enumerate(events):
        if changes or count == 0:  # What happened before the watches were set has to be looked for.
            changed.set()
        if _disks_at(root) != disks:
            return
        if _WATCHES_EACH_FOLDER and any(path in folders or os.path.isdir(path) for _, path in changes):
            return
        if count == 0 and _folders_to_watch(root, ignored) != folders:
            return


def _folders_to_watch(root: Path, ignored: tuple[Path, ...]) -> set[str]:
    below = walk(root, ignored) if _WATCHES_EACH_FOLDER else ()
    return {str(root), *(listing.path for listing in below if not listing.error)}


def _matters(path: Path, root: Path, ignored: tuple[Path, ...]) -> bool:
    if any(path.is_relative_to(folder) for folder in ignored):
        return False
    names = path.parts[len(root.parts) - 1 :]
    if any(map(is_skipped_folder, names, names[1:-1])) or path.name.startswith("."):
        return False
    return role_of(path.name) is not None or is_unsupported_picture(path.name) or not os.path.isfile(path)


def _disks_at(root: Path) -> tuple[object, ...] | None:
    try:
        status = os.stat(root)
    except OSError:
        return None
    return status.st_dev, status.st_ino, *(mount.mountpoint for mount in mounts_within(root))
