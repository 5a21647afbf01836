"""One index file: the postings and scan codes of a run of photos, written once and then only mapped."""

import mmap
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xxhash

_FOOTER = np.dtype([("postings", "<u8"), ("photos", "<u8"), ("checksum", "<u8")])
_BLOCK = 1 << 16
_CHECKED_BLOCKS = 256


class DamagedSegment(Exception):
    pass


class Segment(NamedTuple):
    photos: np.ndarray  # A record for each photo: its `serial`, and the codes that are scanned.
    postings: np.ndarray


def _checksum(body: np.ndarray) -> int:
    """Covers a file of up to 16 MB whole, and a larger one in even samples, so that opening stays quick."""
    digest = xxhash.xxh3_64()
    for start in range(0, len(body), max(_BLOCK, len(body) // _CHECKED_BLOCKS)):
        digest.update(body[start : start + _BLOCK].data)
    return digest.intdigest()


def write_segment(path: Path, photos: np.ndarray, postings: Iterable[np.ndarray]) -> None:
    partial = path.with_suffix(".partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            count = 0
            for piece in postings:
                file.write(piece.tobytes())
                count += len(piece)
            file.write(photos.tobytes())
            file.flush()
            checksum = _checksum(np.memmap(partial, np.uint8, "r"))
            file.write(np.array((count, len(photos), checksum), _FOOTER).tobytes())
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def open_segment(path: Path, photo_record: np.dtype, posting_words: int) -> Segment:
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size < _FOOTER.itemsize:
            raise DamagedSegment(path)
        content = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)
    body = content[: -_FOOTER.itemsize]
    postings, photos, checksum = content[-_FOOTER.itemsize :].view(_FOOTER)[0].item()
    border = postings * posting_words * 8
    if len(body) != border + photos * photo_record.itemsize or checksum != _checksum(body):
        raise DamagedSegment(path)
    return Segment(body[border:].view(photo_record), body[:border].view("<u8").reshape(-1, posting_words))
