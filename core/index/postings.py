"""A multi-index's postings: rows of 64-bit words, sorted by the first.

That word packs the cell, the photo's number within its segment, and a payload. Any further word is a code.
"""

from collections.abc import Iterator, Sequence

import numpy as np

PAYLOAD_BITS = 28
PHOTO_BITS = 16
CELL_BITS = 20
MOST_PHOTOS = 1 << PHOTO_BITS
_CELL_SHIFT = PAYLOAD_BITS + PHOTO_BITS
_MERGED_AT_ONCE = 100_000


def pack(cells: np.ndarray, photo: int, payloads: np.ndarray, *codes: np.ndarray) -> np.ndarray:
    keys = cells.astype(np.uint64) << _CELL_SHIFT | photo << PAYLOAD_BITS | payloads.astype(np.uint64)
    return np.column_stack([keys, *codes])


def in_order(parts: Sequence[np.ndarray]) -> np.ndarray:
    postings = np.concatenate(parts)
    return postings[np.argsort(postings[:, 0], kind="stable")]


def photos_of(postings: np.ndarray) -> np.ndarray:
    return (postings[:, 0] >> PAYLOAD_BITS).astype(np.uint16)


def payloads_of(postings: np.ndarray) -> np.ndarray:
    return (postings[:, 0] & (1 << PAYLOAD_BITS) - 1).astype(np.uint32)


def spans(postings: np.ndarray, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each cell's postings start, and how many there are."""
    lowest = cells.astype(np.uint64) << _CELL_SHIFT
    starts = np.searchsorted(postings[:, 0], lowest)
    return starts, np.searchsorted(postings[:, 0], lowest | (1 << _CELL_SHIFT) - 1, side="right") - starts


def merged(tables: Sequence[np.ndarray], new_numbers: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
    """The tables as one, a piece at a time. `new_numbers` renumbers each table's photos; -1 drops one."""
    samples = np.sort(np.concatenate([table[_MERGED_AT_ONCE::_MERGED_AT_ONCE, 0] for table in tables]))
    borders = samples >> _CELL_SHIFT << _CELL_SHIFT
    pieces = [np.split(table, np.searchsorted(table[:, 0], borders)) for table in tables]
    for parts in zip(*pieces, strict=True):
        renumbered = []
        for part, numbers in zip(parts, new_numbers, strict=True):
            new = numbers[photos_of(part)]
            kept = part[new >= 0]
            kept[:, 0] ^= (photos_of(kept) ^ new[new >= 0]).astype(np.uint64) << PAYLOAD_BITS
            renumbered.append(kept)
        yield in_order(renumbered)
