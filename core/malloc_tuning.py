"""Tunes whether glibc keeps freed memory for reuse or returns it to the system."""

import ctypes
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def keep_freed_memory() -> None:
    """Makes glibc keep freed memory for the next picture.

    Getting fresh pages for a SIFT pyramid takes as long as finding the keypoints in it.
    """
    if sys.platform == "linux":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 8 << 20)
        mallopt(_M_TRIM_THRESHOLD, 96 << 20)


def return_freed_memory() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
