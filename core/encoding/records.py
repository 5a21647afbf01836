"""How a photo's codes lie in the catalogue."""

import numpy as np

PLAIN_BYTES = 96
SUBJECT_BYTES = 32
FISHER_BYTES = 32
LOOK_BYTES = 32
PATCH_BYTES = 16
PATCHES = 196
STORED_KEYPOINTS = 470  # As many as fit in 25 KB a photo, catalogue and index files together.

EMBEDDING = np.dtype([("scale", "<f4"), ("values", "i1", 768)])
QUICK = np.dtype(
    [
        ("embedding", EMBEDDING),
        ("plain", "u1", PLAIN_BYTES),
        ("subject", "u1", SUBJECT_BYTES),
        ("strongest", "<u2", 5),
        ("level", "<f4"),  # How well the photo's own concepts describe it: what words have to come up to.
        ("patch_cells", "<u2", PATCHES),
        ("patches", "u1", (PATCHES, PATCH_BYTES)),
    ]
)

# Detail codes are one DETAIL record, then any number of KEYPOINT records.
DETAIL = np.dtype([("fine_fisher", "u1", 1024), ("fisher", "u1", FISHER_BYTES), ("look", "u1", LOOK_BYTES)])
KEYPOINT = np.dtype([("cell_low", "<u2"), ("cell_high_and_geometry", "<u4"), ("code", "u1", 8)])
_GEOMETRY_BITS = 28


def short_patch_codes(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A patch posting's payload (its place, and two bytes of its code) and its word of eight more bytes."""
    payloads = np.arange(len(codes)) << 16 | np.ascontiguousarray(codes[:, 8:10]).view("<u2")[:, 0]
    return payloads, np.ascontiguousarray(codes[:, :8]).view("<u8")


def posted_patches(payloads: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places, and the first ten bytes of the codes."""
    code_parts = (np.ascontiguousarray(words), payloads.astype("<u2")[:, None])
    return payloads >> 16, np.hstack([part.view(np.uint8) for part in code_parts])


def keypoint_records(cells: np.ndarray, geometry: np.ndarray, codes: np.ndarray) -> np.ndarray:
    records = np.empty(len(cells), KEYPOINT)
    records["cell_low"] = cells & 0xFFFF
    records["cell_high_and_geometry"] = cells >> 16 << _GEOMETRY_BITS | geometry
    records["code"] = codes
    return records


def stored_keypoints(detail: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cells, geometry and codes."""
    records = np.frombuffer(detail, KEYPOINT, offset=DETAIL.itemsize)
    high, geometry = np.divmod(records["cell_high_and_geometry"], 1 << _GEOMETRY_BITS)
    return high << 16 | records["cell_low"], geometry, np.ascontiguousarray(records["code"])
