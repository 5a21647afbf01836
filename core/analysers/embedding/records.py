"""How the network's codes of a frame are laid out, in the catalogue and in the index files."""

import numpy as np

from core.analysers.code_index import CodeIndex
from core.vectors import postings

# The short codes have four bits a part. They are made from the embedding, and only index files hold them.
PLAIN_PARTS = 256
SUBJECT_PARTS = 128
PATCH_BYTES = 16
PATCHES = 196

PACKED_EMBEDDING = np.dtype([("scale", "<f4"), ("values", "i1", 768)])
EMBEDDING_RECORD = np.dtype(
    [
        ("embedding", PACKED_EMBEDDING),
        ("strongest", "<u2", 5),
        ("level", "<f4"),  # How well the photo's own concepts describe it. Words have to reach this.
        ("patch_cells", "<u2", PATCHES),
        ("patches", "u1", (PATCHES, PATCH_BYTES)),
    ]
)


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


def _postings(data: bytes, photo: int) -> np.ndarray:
    record = np.frombuffer(data, EMBEDDING_RECORD)[0]
    return postings.pack(record["patch_cells"], photo, *short_patch_codes(record["patches"]))


def _short_codes(stored: np.ndarray) -> dict[str, np.ndarray]:
    from core.analysers.embedding.attributes import AttributeEncoder  # It imports this file.

    encoder = AttributeEncoder.shipped()
    embeddings = encoder.unpacked(stored["embedding"])
    return {
        "plain": encoder.plain_quantiser.encode(encoder.plain_axes(embeddings)),
        "subject": encoder.quantiser.encode(encoder.vectors(embeddings)),
    }


INDEX = CodeIndex(
    EMBEDDING_RECORD,
    {"plain": PLAIN_PARTS, "subject": SUBJECT_PARTS},
    _short_codes,
    1 << 16,
    _postings,
    columns=("strongest", "level"),
)
