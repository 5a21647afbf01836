"""ChildProcess processes that keep out of the user's way and never outlive their parent."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

_NICENESS = 10
_PR_SET_PDEATHSIG = 1


class ChildProcess:
    """Runs `main(connection, *arguments)`. The thread that makes it must also stop it."""

    def __init__(self, main: Callable[..., None], *arguments: object) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_run, args=(main, theirs, *arguments), daemon=True)
        with theirs, _ctrl_c_held_back():
            self.process.start()

    def stop(self) -> None:
        self.process.kill()
        self.process.join(0.5)  # One that is stuck in a hung mount dies only when the mount lets go.
        self.connection.close()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A child inherits this, and so is safe until it has got far enough to ignore the signal."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Its start would let the signal through again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _run(main: Callable[..., None], connection: Any, *arguments: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent answers it.
    _lower_priority()
    _die_with_parent()
    with suppress(EOFError, ConnectionError):
        main(connection, *arguments)


def _lower_priority() -> None:
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_NICENESS)


def _die_with_parent() -> None:
    if sys.platform == "linux":  # This works even while a hung decoder holds the interpreter's lock.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=_exit_after_parent, daemon=True).start()


def _exit_after_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
