from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from core.media.decode import decode
from tests.photos.samples import CORNERS, corners, encode, near, scene

NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (403, 610, 3), np.uint8))


@pytest.mark.parametrize("mode", ["RGB", "L"])
@pytest.mark.parametrize(
    "options",
    [{"subsampling": 0}, {"subsampling": 1}, {"subsampling": 2}, {"restart_marker_rows": 1}],
    ids=str,
)
def test_leaving_out_a_progressive_jpegs_fine_scans_changes_no_pixel(mode, options):
    data = encode(NOISE.convert(mode), progressive=True, **options)
    expected = Image.open(BytesIO(data))
    expected.draft(None, (76, 50))
    assert decode(data, 50).image.tobytes() == expected.convert("RGB").tobytes()


def test_a_progressive_jpeg_cut_after_its_first_scan_is_whole_at_an_eighth():
    data = encode(scene(), progressive=True)
    for end in range(data.index(b"\xff\xc4", data.index(b"\xff\xda")), len(data), 7):
        assert near(corners(decode(data[:end], 16).image), CORNERS), end
