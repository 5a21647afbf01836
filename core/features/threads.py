"""Keeps a worker process on one core."""

import cv2
from threadpoolctl import threadpool_limits


def single_threaded() -> None:
    """Call it after importing the encoders: it reaches only the libraries that are loaded."""
    cv2.setNumThreads(1)
    threadpool_limits(1)
