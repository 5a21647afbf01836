"""The two ways in which a reduced JPEG is read without all its data."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageOps

from benchmarks.speed.previews import with_preview
from core.photos.decode import decode
from tests.photos.samples import CORNERS, corners, encode, exif, near, scene

SIZE, SMALL = (1536, 1024), (420, 280)
TAKEN = "2019:05:12 10:00:00"
NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (403, 610, 3), np.uint8))


def from_camera(image, changed=TAKEN, size=SIZE, orientation=1):
    tags = exif({274: orientation, 306: changed}, {36867: TAKEN, 40962: size[0], 40963: size[1]})
    return encode(image, exif=tags)


PHOTO, PREVIEW = from_camera(scene(*SIZE)), encode(scene(*SMALL))


def retouched():
    """Far from the top, where the pictures are compared. The program keeps every segment and the preview."""
    image = scene(*SIZE)
    image.paste(NOISE, (500, 500))
    original = with_preview(PHOTO, PREVIEW)
    return original[: original.index(PHOTO[2:])] + from_camera(image)[2:] + PREVIEW


def with_bars():
    return ImageOps.pad(scene(420, 236), SMALL)


PASSED_OVER = {
    "written anew": retouched(),
    "changed later": with_preview(from_camera(scene(*SIZE), changed="2020:01:01 00:00:00"), PREVIEW),
    "resized": with_preview(from_camera(scene(*SIZE), size=(3072, 2048)), PREVIEW),
    "another shape": with_preview(PHOTO, encode(scene(420, 315))),
    "black bars": with_preview(PHOTO, encode(with_bars())),
    "another crop": with_preview(PHOTO, encode(scene(*SIZE).resize(SMALL, box=(0, 0, 1440, 960)))),
    "mirrored": with_preview(PHOTO, encode(ImageOps.mirror(scene(*SMALL)))),
    "grey": with_preview(PHOTO, encode(scene(*SMALL).convert("L"))),
    "a gain map": with_preview(PHOTO, PREVIEW, kind=0),
    "too small": with_preview(PHOTO, encode(scene(330, 220))),
    "cut short": with_preview(PHOTO, PREVIEW)[:-300],
    "damaged": with_preview(PHOTO, PREVIEW[:30] + PREVIEW[-2:]),
}


@pytest.mark.parametrize("orientation", [1, 3, 6])
def test_a_cameras_preview_stands_in_where_it_is_large_enough(orientation):
    stored = scene(*SIZE, orientation)
    data = with_preview(
        from_camera(stored, size=stored.size, orientation=orientation), encode(scene(*SMALL, orientation))
    )
    picture = decode(data, 224)
    assert (picture.image.size, picture.width, picture.height) == (SMALL, *SIZE)
    assert near(corners(picture.image), CORNERS)
    assert decode(data, 300).image.size == (768, 512)


@pytest.mark.parametrize("case", PASSED_OVER)
def test_a_preview_that_may_show_something_else_is_passed_over(case):
    assert decode(PASSED_OVER[case], 224).image.size == (384, 256)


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
