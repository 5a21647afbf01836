import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms

from core.errors import LookalikeError
from core.media.box import Box
from core.media.colour import GROUND
from core.media.decode import decode, decode_region
from core.media.errors import UnreadablePhoto
from core.media.metadata.combine import read_metadata
from core.media.thumbnail import thumbnail
from tests.photos.samples import (
    CORNERS,
    corners,
    dng,
    encode,
    exif,
    near,
    png_chunk,
    scene,
    tiff,
    with_chunk,
    with_segment,
)

FORMATS = {"JPEG": "jpeg", "PNG": "png", "WEBP": "webp", "GIF": "gif", "BMP": "bmp", "TIFF": "tiff"}
FORMATS |= {"HEIF": "heic", "AVIF": "avif", "JXL": "jxl"}


def noise(width, height):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8))


@pytest.mark.parametrize("format", [*FORMATS, "RAW"])
@pytest.mark.parametrize("name", ["a.HEIC", "a.Nef"])
def test_the_content_decides_the_format(tmp_path, format, name):
    path = tmp_path / name
    path.write_bytes(dng(scene(600, 400)) if format == "RAW" else encode(scene(600, 400), format))
    picture = decode(path, 100)
    assert (picture.format, picture.width, picture.height) == (FORMATS.get(format, "raw"), 600, 400)
    assert picture.image.mode == "RGB"
    assert near(corners(picture.image), CORNERS)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
@pytest.mark.parametrize("content", [dng, lambda: encode(scene(), "HEIF")], ids=["raw", "heic"])
def test_decoders_that_take_names_cope_with_one_that_is_not_utf8(tmp_path, content):
    path = tmp_path / os.fsdecode(b"caf\xe9\n.dng")
    path.write_bytes(content())
    assert near(corners(decode(path, 50).image), CORNERS, 45)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_turned_once(format, orientation):
    data = encode(scene(orientation=orientation), format, exif=exif({274: orientation}))
    picture = decode(data, 32)
    assert (picture.width, picture.height, picture.image.size) == (192, 128, (48, 32))
    assert near(corners(picture.image), CORNERS)
    region = decode_region(data, Box(110, 10, 60, 30), 100)
    assert region.size == (60, 30)
    assert near(corners(region), [CORNERS[1]] * 4)


def described_heic(image, orientation, size):
    return encode(image, "HEIF", exif=exif({274: orientation, 256: size[0], 257: size[1]}), thumbnails=[96])


def without_container_turn(data):
    return data.replace(b"\0\0\0\tirot", b"\0\0\0\tfree").replace(b"\0\0\0\timir", b"\0\0\0\tfree")


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize("least_side", [32, None])
def test_a_heic_is_turned_once_whether_its_container_says_so_or_only_its_exif(orientation, least_side):
    stored = scene(orientation=orientation)
    both = described_heic(stored, orientation, stored.size)
    for data in (both, without_container_turn(both)):
        picture = decode(data, least_side)
        assert (picture.width, picture.height) == (192, 128)
        assert near(corners(picture.image), CORNERS)


def test_a_heic_that_a_converter_turned_is_not_turned_again_for_its_old_exif():
    assert near(
        corners(decode(without_container_turn(described_heic(scene(), 6, (128, 192)))).image), CORNERS
    )


@pytest.mark.parametrize("orientation", [1, 6, 7])
def test_a_jpeg_that_was_repacked_as_jpeg_xl(tmp_path, orientation):
    (tmp_path / "a.jpg").write_bytes(encode(scene(orientation=orientation), exif=exif({274: orientation})))
    with Image.open(tmp_path / "a.jpg") as original:
        picture = decode(encode(original, "JXL", lossless_jpeg=True), 32)
    assert (picture.width, picture.height) == (192, 128)
    assert near(corners(picture.image), CORNERS)


@pytest.mark.parametrize("size", [(8, 8), (64, 48), (513, 7), (320, 180), (9000, 3), (31, 700)])
@pytest.mark.parametrize("container", [False, True])
def test_the_size_of_a_jpeg_xl_is_read_from_its_header(size, container):
    picture = decode(encode(scene(*size), "JXL", effort=1, use_container=container))
    assert (picture.width, picture.height) == picture.image.size == size


@pytest.mark.parametrize("orientation", range(1, 9))
def test_raw_takes_its_preview_where_that_is_large_enough(orientation):
    grey = scene(300, 200, orientation).convert("L").convert("RGB")
    data = dng(grey, orientation)
    small, large = decode(data, 150), decode(data, 300)
    assert (small.width, small.height) == large.image.size == (600, 400)
    assert near(corners(small.image), corners(scene().convert("L").convert("RGB")))
    assert near(corners(large.image), CORNERS, 45)


def test_a_raw_preview_that_is_upright_already_is_not_turned_again():
    assert near(corners(decode(dng(scene(300, 200), orientation=6), 100).image), CORNERS)


def test_a_raw_preview_of_another_shape_is_not_used():
    assert near(corners(decode(dng(Image.new("RGB", (300, 300))), 100).image), CORNERS, 45)


def test_heic_takes_its_thumbnail_only_where_that_is_large_enough():
    data = encode(scene(600, 400), "HEIF", thumbnails=[240])
    assert decode(data, 150).image.size == (240, 160)
    assert decode(data, 161).image.size == (300, 200)
    assert near(corners(decode(data, 150).image), CORNERS)


def test_of_several_pictures_in_a_heic_the_primary_one_is_the_photo():
    data = encode(Image.new("L", (64, 64)), "HEIF", save_all=True, append_images=[scene()], primary_index=1)
    assert near(corners(decode(data).image), CORNERS)


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP", "AVIF", "MPO", "TIFF"])
def test_an_animation_gives_its_first_frame(format):
    data = encode(scene(), format, save_all=True, append_images=[Image.new("RGB", (192, 128), "white")])
    assert near(corners(decode(data).image), CORNERS)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(1, 700), st.integers(1, 700), st.integers(1, 300), st.sampled_from(["JPEG", "BMP"]))
def test_the_short_side_is_from_the_least_to_twice_that(width, height, least, format):
    image = decode(encode(Image.new("L", (width, height)), format), least).image
    assert min(least, width, height) <= min(image.size) <= 2 * least


def test_reducing_in_bands_equals_reducing_at_once():
    image = noise(1501, 1403).convert("L")
    assert decode(encode(image, "BMP"), 200).image.tobytes() == image.reduce(7).convert("RGB").tobytes()


def test_a_region_has_the_originals_detail_and_is_cut_to_the_picture():
    image = noise(300, 200)
    region = decode_region(encode(image, "PNG"), Box(250, -20, 100, 63), 224)
    assert region.tobytes() == image.crop((250, 0, 300, 43)).tobytes()
    with pytest.raises(LookalikeError, match="300 × 200"):
        decode_region(encode(image, "PNG"), Box(300, 0, 10, 10), 224)


@pytest.mark.parametrize(
    "mode, format",
    [("RGBA", f) for f in ("PNG", "WEBP", "TIFF", "HEIF", "AVIF", "JXL", "GIF")]
    + [("LA", "PNG"), ("P", "PNG")],
)
def test_transparency_lies_on_a_neutral_ground(mode, format):
    image = Image.new("RGBA", (128, 128), (255, 0, 0, 0))
    image.paste((0, 0, 0, 255), (0, 0, 128, 64))
    picture = decode(encode(image.convert(mode), format), 16)
    assert near(corners(picture.image), [(0, 0, 0), (0, 0, 0), GROUND, GROUND])


@pytest.mark.parametrize(
    "format, kind, white",
    [
        ("PNG", "u2", 65535),
        ("PNG", "u2", 4095),
        ("TIFF", "u2", 65535),
        ("TIFF", "i4", 1000000.0),
        ("TIFF", "f4", 1),
        ("TIFF", "f4", 255),
    ],
)
def test_deep_grey_is_neither_white_nor_black(format, kind, white):
    ramp = np.tile(np.linspace(0, white, 256), (16, 1)).astype(kind)
    row = np.asarray(decode(encode(Image.fromarray(ramp), format)).image)[8, :, 0]
    assert near(row, range(256), 6)


@pytest.mark.parametrize("extension", [".png", ".tif"])
def test_16_bit_colour(extension):
    data = cv2.imencode(extension, np.asarray(scene())[..., ::-1].astype("u2") * 257)[1].tobytes()
    assert near(corners(decode(data).image), CORNERS, 1)


def test_merged_exposures_in_floating_point():
    light = (np.asarray(scene())[..., ::-1] / 255).astype("f4") ** 2.2 * 40
    data = cv2.imencode(".tif", light, [cv2.IMWRITE_TIFF_COMPRESSION, 1])[1].tobytes()
    assert near(corners(decode(data).image), CORNERS, 25)


@pytest.mark.parametrize("transfer, signal", [(16, 0.38), (18, 0.43)], ids=["PQ", "HLG"])
def test_an_hdr_grey_card_is_mid_grey_and_highlights_stay_apart(transfer, signal):
    """ITU-R BT.2408 puts an 18% card at 38% in PQ; HLG's 43% gives about 18% of paper white."""
    values = np.repeat(np.array([[signal, 0.6], [0.75, 1]]) * 65535, 64, 0).repeat(64, 1)
    file = BytesIO()
    pillow_heif.from_bytes("RGB;16", (128, 128), np.dstack([values] * 3).astype("<u2").tobytes()).save(
        file, color_primaries=9, transfer_characteristics=transfer, matrix_coefficients=9, full_range_flag=1
    )
    card, *brighter = (green for _, green, _ in corners(decode(file.getvalue()).image))
    assert 95 <= card <= 125
    assert card < brighter[0] < brighter[1] < brighter[2]


def test_display_p3_by_numbers():
    srgb_red_in_p3 = Image.new("RGB", (8, 8), (184, 51, 40))
    data = with_chunk(encode(srgb_red_in_p3, "PNG"), png_chunk(b"cICP", bytes([12, 13, 0, 1])))
    assert near(decode(data).image.getpixel((0, 0)), (200, 30, 30), 4)


def test_a_camera_set_to_adobe_rgb_embeds_no_profile():
    tags = tiff({0x8769: {0xA001: [0xFFFF], 0xA005: {1: "R03"}}})
    data = with_segment(encode(Image.new("RGB", (8, 8), (123, 199, 65))), 0xE1, b"Exif\0\0" + tags)
    assert near(decode(data).image.getpixel((0, 0)), (60, 200, 50), 8)


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_cmyk_without_a_profile(format):
    assert near(corners(decode(encode(scene().convert("CMYK"), format)).image), CORNERS)


def press_profile():
    """Of a press on which only the black ink shows."""
    ramp = bytes(range(256))
    table = bytes([255, 128, 128, 128, 128, 128]) * 8
    identity = b"".join((65536 * one).to_bytes(4) for one in (1, 0, 0, 0, 1, 0, 0, 0, 1))
    lut = b"mft1" + bytes([0, 0, 0, 0, 4, 3, 2, 0]) + identity + ramp * 4 + table + ramp * 3
    header = (144 + len(lut)).to_bytes(4) + bytes(4) + b"\2\0\0\0prtrCMYKLab " + bytes(12) + b"acsp"
    return header.ljust(128, b"\0") + b"\0\0\0\1A2B0" + (144).to_bytes(4) + len(lut).to_bytes(4) + lut


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_cmyk_goes_through_its_profile(format):
    data = encode(Image.new("CMYK", (8, 8), (200, 0, 0, 128)), format, icc_profile=press_profile())
    red, green, blue = decode(data).image.getpixel((0, 0))
    assert 120 < green < 200 and near((red, blue), green, 3)


def test_lab_tiff():
    assert near(corners(decode(encode(scene().convert("LAB"), "TIFF")).image), CORNERS)


def test_an_srgb_profile_changes_nothing_and_none_is_passed_on():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    image = decode(encode(noise(40, 40), "PNG", icc_profile=profile)).image
    assert (image.tobytes(), image.info) == (noise(40, 40).tobytes(), {})


def test_a_jpeg_cut_short_gives_what_is_there():
    data = encode(Image.blend(scene(400, 400), noise(400, 400), 0.1))
    picture = decode(data[: len(data) * 6 // 10], 50)
    assert near(corners(picture.image)[:2], CORNERS[:2], 25)


def test_a_progressive_jpeg_cut_anywhere_after_its_first_scan_gives_all_of_it():
    data = encode(scene(), progressive=True)
    second_scan = data.index(b"\xff\xc4", data.index(b"\xff\xda"))
    for end in range(second_scan, len(data), 7):
        assert near(corners(decode(data[:end]).image), CORNERS), end


JPEG, PNG = encode(scene()), encode(scene(), "PNG")
WITH_SMALL_JPEG = exif({271: "Acme"}) + encode(Image.new("RGB", (16, 16)))
BROKEN_METADATA = {
    "exif is junk": with_segment(JPEG, 0xE1, b"Exif\0\0II*\0" + b"\xfe" * 40),
    "exif is longer than it says": with_segment(JPEG, 0xE1, WITH_SMALL_JPEG, length=20),
    "exif is shorter than it says": with_segment(JPEG, 0xE1, WITH_SMALL_JPEG, len(WITH_SMALL_JPEG) + 90),
    "padding between segments": JPEG.replace(b"\xff\xdb", b"\0\0\xff\xff\xdb").replace(
        b"\xff\xc0", b"\0\xff\xc0"
    ),
    "profile is cut": with_segment(JPEG, 0xE2, b"ICC_PROFILE\0"),
    "profile is junk": encode(scene(), icc_profile=b"junk" * 50),
    "photoshop block is cut": with_segment(JPEG, 0xED, b"Photoshop 3.0\x008BIM\4\4"),
    "jfif is cut": with_segment(JPEG, 0xE0, b"JFIF"),
    "mpo index is junk": with_segment(JPEG, 0xE2, b"MPF\0junk"),
    "orientation is text": with_segment(JPEG, 0xE1, b"Exif\0\0" + tiff({274: "up"})),
    "png text has a bad checksum": with_chunk(PNG, png_chunk(b"tEXt", b"a\0b")[:-4] + bytes(4)),
    "png profile is junk": with_chunk(PNG, png_chunk(b"iCCP", b"a\0\7junk")),
    "png exif is junk": with_chunk(PNG, png_chunk(b"eXIf", b"junk")),
    "webp exif is junk": encode(scene(), "WEBP", exif=b"junk" * 9),
    "avif exif is junk": encode(scene(), "AVIF", exif=exif({271: "A"})).replace(b"MM\0*", b"junk"),
    "heic exif is junk": encode(scene(), "HEIF", exif=exif({271: "A"})).replace(b"MM\0*", b"junk"),
    "heic exif is junk beside a thumbnail": encode(
        scene(), "HEIF", exif=exif({271: "A"}), thumbnails=[96]
    ).replace(b"MM\0*\0\0\0\x08", b"MM\0*\xff\xff\xff\xff"),
    "tiff exif points nowhere": tiff(
        {256: [192], 257: [128], 258: [8] * 3, 262: [2], 273: ("at", scene().tobytes()), 277: [3]}
        | {279: [192 * 128 * 3], 0x8769: [2**31], 0xA005: [5]}
    ),
}


@pytest.mark.parametrize("case", BROKEN_METADATA)
def test_broken_metadata_never_costs_the_picture(tmp_path, case):
    path = tmp_path / "2019-05-12.jpg"
    path.write_bytes(BROKEN_METADATA[case])
    picture = decode(path, 32)
    assert (picture.width, picture.height) == (192, 128)
    assert near(corners(picture.image), CORNERS)
    assert read_metadata(path).taken.year == 2019


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", [*FORMATS, "RAW"])
def test_damage_gives_a_picture_or_a_lasting_reason(tmp_path, format):
    options = (
        {} if format in ("GIF", "BMP") else {"exif": exif({271: "Acme"}, {0x9003: "2019:05:12 10:00:00"})}
    )
    sound = dng(scene(60, 40)) if format == "RAW" else encode(scene(64, 64), format, **options)
    random, path = np.random.default_rng(1), tmp_path / "a.jpg"
    for _ in range(40):
        data = bytearray(sound[: random.choice([len(sound), random.integers(1, len(sound))])])
        data[random.integers(min(len(data), 400))] = random.integers(256)
        path.write_bytes(data)
        assert read_metadata(path).taken
        try:
            assert decode(path, 16).image.mode == "RGB"
        except UnreadablePhoto as error:
            assert str(path) in str(error) and not error.passing


@pytest.mark.parametrize(
    "content, reason",
    [(b"", "empty"), (b"<html>", "not a picture"), (JPEG[:100], "ends before"), (PNG[:-200], "damaged")]
    + [(encode(scene(), format), "not a picture") for format in ("EPS", "ICO", "TGA", "SGI")],
    ids=range(8),
)
def test_what_is_not_a_listed_picture_is_refused(tmp_path, content, reason):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(UnreadablePhoto, match=rf"a\.jpg.*{reason}") as caught:
        decode(tmp_path / "a.jpg")
    assert not caught.value.passing


def test_a_missing_file_may_come_back_and_the_error_crosses_processes(tmp_path):
    with pytest.raises(UnreadablePhoto) as caught:
        decode(tmp_path / "a.jpg")
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.passing and "a.jpg" in str(error) and "a.jpg" not in error.reason


@pytest.mark.skipif(sys.platform == "win32", reason="no named pipes among files")
@pytest.mark.parametrize("read", [decode, read_metadata])
def test_a_pipe_is_never_opened(tmp_path, read):
    os.mkfifo(tmp_path / "a.jpg")
    with pytest.raises(UnreadablePhoto, match="not an ordinary file"):
        read(tmp_path / "a.jpg")


def test_threads_get_the_same_pixels():
    wide = with_chunk(encode(noise(200, 200), "PNG"), png_chunk(b"cICP", bytes([9, 16, 0, 1])))
    files = [wide, dng(), *(encode(scene(), format) for format in FORMATS)] * 4

    def pixels(data):
        return decode(data, 60).image.tobytes()

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(pixels, files)) == list(map(pixels, files))


def test_other_decoders_are_not_loaded_for_a_jpeg(tmp_path):
    (tmp_path / "a.jpg").write_bytes(JPEG)
    script = """
import sys, pathlib, core.scanning.walk
assert not {"numpy", "PIL"} & set(sys.modules)
import core.media.decode, core.media.metadata.combine
core.media.decode.decode(pathlib.Path(sys.argv[1]))
core.media.metadata.combine.read_metadata(pathlib.Path(sys.argv[1]))
print({"rawpy", "pillow_heif", "pillow_jxl", "cv2"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.jpg"]).strip() == b"set()"


@pytest.mark.parametrize("size", [(900, 900), (3000, 2), (5, 3)])
def test_a_thumbnail_is_small_even_of_noise(size):
    data = thumbnail(noise(*size).resize((size[0] * 2, size[1] * 2), Image.Resampling.NEAREST))
    assert len(data) <= 20_000
    assert min(300, 2 * size[0]) <= max(Image.open(BytesIO(data)).size) <= min(400, 2 * size[0])
