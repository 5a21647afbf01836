import struct

import numpy as np
import pytest

from core.media.decode import decode
from core.media.metadata.combine import read_metadata
from tests.photos.samples import scene, xmp


def psd(version, depth, packed):
    """The scene, with a fourth channel that is a saved selection."""
    pixels = np.asarray(scene(40, 30))
    planes = np.concatenate([pixels.transpose(2, 0, 1), np.zeros((1, 30, 40), np.uint8)])
    rows = [np.repeat(row, depth // 8).tobytes() for row in planes.reshape(-1, 40)]
    if packed:
        rows = [bytes([len(row) - 1]) + row for row in rows]
        rows = [len(row).to_bytes(2 * version) for row in rows] + rows
    packet = xmp(subject=["tram"])
    resources = b"8BIM" + struct.pack(">HHI", 1060, 0, len(packet)) + packet
    start = b"8BPS" + struct.pack(">H6xHIIHHII", version, 4, 30, 40, depth, 3, 0, len(resources))
    return start + resources + bytes(4 * version) + int(packed).to_bytes(2) + b"".join(rows)


@pytest.mark.parametrize("layout", [(1, 8, False), (1, 8, True), (1, 16, False), (2, 16, True)])
def test_the_merged_picture_and_the_tags_are_read(tmp_path, layout):
    path = tmp_path / "a.psd"
    path.write_bytes(psd(*layout))
    assert decode(path).image.tobytes() == scene(40, 30).tobytes()
    assert read_metadata(path).keywords == ("tram",)
