"""How a photo's codes lie in the catalogue."""

import numpy as np

# The short codes, which are scanned for every photo, have four bits a part. The first two are made from the
# embedding, and only index files hold them.
PLAIN_PARTS = 256
SUBJECT_PARTS = 128
FISHER_PARTS = 64
LOOK_PARTS = 64
FINE_FISHER_BYTES = 512
PATCH_BYTES = 16
PATCHES = 196
STORED_KEYPOINTS = 467  # One more would cost each photo half a page of the catalogue, and pass its 25 KB.

EMBEDDING = np.dtype([("scale", "<f4"), ("values", "i1", 768)])
QUICK = np.dtype(
    [
        ("embedding", EMBEDDING),
        ("strongest", "<u2", 5),
        ("level", "<f4"),  # How well the photo's own concepts describe it: what words have to come up to.
        ("patch_cells", "<u2", PATCHES),
        ("patches", "u1", (PATCHES, PATCH_BYTES)),
    ]
)

# Detail codes are one DETAIL record, then any number of KEYPOINT records.
DETAIL = np.dtype(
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


def short_patch_codes(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A patch posting's payload (its place, and two bytes of its code) and its word of eight more bytes."""
    payloads = np.arange(len(codes)) << 16 | np.ascontiguousarray(codes[:, 8:10]).view("<u2")[:, 0]
    return payloads, np.ascontiguousarray(codes[:, :8]).view("<u8")


def posted_patch_code(postings: np.ndarray) -> list[np.ndarray]:
    """The first ten bytes of the codes, a column for each."""
    columns = postings.view(np.uint8).T
    return [*columns[8:], *columns[:2]]


def posted_patch_places(payloads: np.ndarray) -> np.ndarray:
    return payloads >> 16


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
