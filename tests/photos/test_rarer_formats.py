"""JPEG 2000, TGA, Netpbm, PCX and QOI."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from core.media.decode import decode
from core.media.errors import UnreadablePhoto
from core.media.formats import jp2
from core.media.further_frames import further_pictures

FORMATS = {"jp2": "jp2", "j2k": "jp2", "TGA": "tga", "ppm": "ppm", "pcx": "pcx", "qoi": "qoi"}
NOISE = np.random.default_rng(0).integers(0, 256, (21, 34, 3), np.uint8)


def saved(image, format, **options):
    image.save(data := BytesIO(), format, **options)
    return data.getvalue()


@pytest.mark.parametrize("extension", FORMATS)
def test_the_pixels_are_read_exactly_and_a_cut_file_is_refused(tmp_path, extension):
    Image.fromarray(NOISE).save(path := tmp_path / f"a.{extension}")
    picture = decode(path)
    assert picture.format == FORMATS[extension]
    assert np.array_equal(picture.image, NOISE)
    with path.open("rb") as file:
        assert list(further_pictures(file, picture.format)) == []
    path.write_bytes(path.read_bytes()[:140])
    with pytest.raises(UnreadablePhoto, match="damaged"):
        decode(path)


@pytest.mark.parametrize(
    ("options", "size"),
    [({}, (65, 49)), ({"num_resolutions": 2}, (257, 193)), ({"tile_size": (128, 128)}, (65, 49))],
)
def test_jpeg_2000_decodes_at_the_smallest_resolution_that_will_do(options, size):
    data = saved(Image.new("RGB", (513, 385), (200, 30, 90)), "JPEG2000", **options)
    raster = jp2.header(BytesIO(data)).load(9)
    assert raster.size == size
    assert raster.pixels.getcolors() == [(size[0] * size[1], (200, 30, 90))]


def test_jpeg_2000_has_exif_and_xmp():
    exif = Image.Exif()
    exif[274] = 6
    extra = [
        b"JpgTiffExif->JP2" + exif.tobytes()[6:],
        bytes.fromhex("be7acfcb97a942e89c71999491e3afac") + b"<x/>",
    ]
    data = saved(Image.fromarray(NOISE), "JPEG2000")
    data += b"".join((len(box) + 8).to_bytes(4) + b"uuid" + box for box in extra)
    assert np.array_equal(decode(data).image, np.rot90(NOISE, -1))
    assert jp2.blocks(BytesIO(data)).xmp == (b"<x/>",)


@pytest.mark.parametrize(
    ("data", "row"),
    [
        (b"P1\n# A comment\n3 1\n10 1\n", [0, 255, 0]),
        (b"P2 3 1 15\n0 5 # A comment\n15\n", [0, 85, 255]),
        (b"P3 2 1 255\n1 2 3\n4 5 6", [1, 4]),
        (b"P4 3 1\n\xa0", [0, 255, 0]),
        (b"P5 3 1 15\n\0\5\x0f", [0, 85, 255]),
        (b"P5 2 1 65535\n\x55\x55\xff\xff", [85, 255]),
        (b"P6 2 1 1023\n" + 3 * (341).to_bytes(2) + 3 * (1023).to_bytes(2), [85, 255]),
    ],
)
def test_every_kind_of_netpbm(data, row):
    assert np.asarray(decode(data).image)[0, :, 0].tolist() == row


def test_a_tga_whose_alpha_channel_is_unused_is_opaque(tmp_path):
    Image.new("RGBA", (4, 4), (9, 8, 7, 0)).save(path := tmp_path / "a.tga")
    assert decode(path).image.getpixel((0, 0)) == (9, 8, 7)


def test_eps_is_not_read_under_the_name_of_a_format_without_a_signature(tmp_path):
    Image.fromarray(NOISE).save(path := tmp_path / "a.tga", "EPS")
    with pytest.raises(UnreadablePhoto, match="not a TGA"):
        decode(path)


@pytest.mark.parametrize(
    ("format", "at", "size", "limit"),
    [
        ("QOI", 4, 2 * (4000).to_bytes(4), 13),
        ("TGA", 12, 2 * (15_000).to_bytes(2, "little"), 200),
        ("PCX", 8, 2 * (30_000).to_bytes(2, "little"), 400),
        ("JPEG2000", 48, 2 * (8000).to_bytes(4), 57),
        ("PPM", 0, b"P6 30000 30000 255\n", 400),
        ("PPM", 0, b"P6 12000 12000 65535\n", 133),
        ("PPM", 0, b"P3 6000 6000 255\n", 25),
    ],
)
def test_a_picture_past_the_limit_is_refused_from_its_header(tmp_path, format, at, size, limit):
    data = saved(Image.fromarray(NOISE), format)
    (path := tmp_path / f"a.{format}").write_bytes(data[:at] + size + data[at + len(size) :])
    with pytest.raises(UnreadablePhoto, match=f"too large.* {limit}$"):
        decode(path)
