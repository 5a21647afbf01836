"""How a frame's region codes are laid out, in the catalogue and in the index files."""

import numpy as np

from core.analysers.code_index import CodeIndex
from core.vectors import postings

REGION_COUNT = 64
REGION_BYTES = 64
PATCHES = 196
LOCAL_ATTRIBUTES = 40
STRENGTHS = 16  # A local attribute is a concept's number times this, plus its strength. 0 stands for none.

# Just under two overflow pages of the catalogue and a third of a leaf page.
REGION_RECORD = np.dtype(
    [
        # How each region differs from their mean, and then that mean: a direction, and how far to go in it.
        ("codes", "u1", (REGION_COUNT + 1, REGION_BYTES)),
        ("gains", "u1", REGION_COUNT + 1),
        ("lengths", "u1", REGION_COUNT),  # Of the whitened vectors, for cosines with a picture's.
        ("levels", "u1", REGION_COUNT),  # How well each region's own concepts describe it.
        ("region_of_patch", "u1", PATCHES),
        ("attributes", "<u2", LOCAL_ATTRIBUTES),
    ]
)


def _postings(data: bytes, photo: int) -> np.ndarray:
    """An attribute is its own cell, so a posting says nothing more than which photo has it."""
    attributes = np.frombuffer(data, REGION_RECORD)[0]["attributes"]
    cells = attributes[attributes > 0]
    nothing = np.zeros(len(cells), np.uint64)
    return postings.pack(cells, photo, nothing, nothing)


INDEX = CodeIndex(REGION_RECORD, {}, lambda stored: {}, 1 << 16, _postings)
