"""How a frame's keypoints and global codes are laid out, in the catalogue and in the index files."""

import numpy as np

from core.analysers.code_index import CodeIndex
from core.vectors import postings

# The short codes, which are scanned for every photo, have four bits a part.
FISHER_PARTS = 64
LOOK_PARTS = 64
FINE_FISHER_BYTES = 512
STORED_KEYPOINTS = 467  # One more would cost each photo half a page of the catalogue.

# A frame's codes are one GLOBAL_RECORD, then any number of KEYPOINT records.
GLOBAL_RECORD = np.dtype(
    [
        ("fine_fisher", "u1", FINE_FISHER_BYTES),
        ("fisher", "u1", FISHER_PARTS // 2),
        ("look", "u1", LOOK_PARTS // 2),
    ]
)
KEYPOINT = np.dtype([("cell_low", "<u2"), ("cell_high_and_geometry", "<u4"), ("code", "u1", 8)])
_GEOMETRY_BITS = 28


def as_nibbles(codes: np.ndarray) -> np.ndarray:
    return codes[:, ::2] | codes[:, 1::2] << 4


def from_nibbles(packed: np.ndarray) -> np.ndarray:
    return np.stack([packed & 15, packed >> 4], axis=2).reshape(len(packed), 2 * packed.shape[1])


def keypoint_records(cells: np.ndarray, geometry: np.ndarray, codes: np.ndarray) -> np.ndarray:
    records = np.empty(len(cells), KEYPOINT)
    records["cell_low"] = cells & 0xFFFF
    records["cell_high_and_geometry"] = cells >> 16 << _GEOMETRY_BITS | geometry
    records["code"] = codes
    return records


def stored_keypoints(detail: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cells, geometry and codes."""
    records = np.frombuffer(detail, KEYPOINT, offset=GLOBAL_RECORD.itemsize)
    high, geometry = np.divmod(records["cell_high_and_geometry"], 1 << _GEOMETRY_BITS)
    return high << 16 | records["cell_low"], geometry, np.ascontiguousarray(records["code"])


def _postings(data: bytes, photo: int) -> np.ndarray:
    cells, geometry, codes = stored_keypoints(data)
    return postings.pack(cells, photo, geometry, codes.view("<u8"))


INDEX = CodeIndex(
    GLOBAL_RECORD,
    {"fisher": FISHER_PARTS, "look": LOOK_PARTS},
    lambda stored: {name: from_nibbles(stored[name]) for name in ("fisher", "look")},
    1 << postings.CELL_BITS,
    _postings,
    rescoring_field="fine_fisher",
)
