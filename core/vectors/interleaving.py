"""Codes of four bits a part, laid out as faiss's fast scan reads them.

A block holds 32 codes. It has 16 bytes for each part, so that one instruction looks the part up for them all.
"""

import numpy as np

BLOCK = 32


def blocks_shape(codes: int, parts: int) -> tuple[int, int, int]:
    return -(-codes // BLOCK), parts, BLOCK // 2


def interleaved(codes: np.ndarray) -> np.ndarray:
    """Rearranges rows of codes into blocks. The last block is padded with zeros."""
    count, parts = codes.shape
    halves = np.pad(codes, ((0, -count % BLOCK), (0, 0))).reshape(-1, 2, 2, 8, parts)
    return (halves[:, 0] | halves[:, 1] << 4).transpose(0, 3, 2, 1).reshape(blocks_shape(count, parts))


def in_rows(blocks: np.ndarray, count: int) -> np.ndarray:
    parts = blocks.shape[1]
    both = blocks.reshape(-1, parts, 8, 2).transpose(0, 3, 2, 1)
    return np.stack([both & 15, both >> 4], axis=1).reshape(-1, parts)[:count]
