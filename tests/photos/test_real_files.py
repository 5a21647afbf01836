"""Files from real cameras and programs, against ExifTool."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from core.media.decode import decode
from core.media.metadata.combine import read_metadata
from core.media.thumbnail import thumbnail
from core.scanning.walk import walk

KEYWORD_TAGS = ["MWG:Keywords", "HierarchicalSubject", "TagsList", "LastKeywordXMP", "XPKeywords"]
KEYWORD_TAGS += ["RegionName", "RegionPersonDisplayName", "PersonInImage"]


@pytest.fixture(scope="module")
def formats(shared_data):
    return shared_data / "formats"


@pytest.fixture(scope="module")
def exiftool(formats):
    if not shutil.which("exiftool"):
        pytest.skip("needs ExifTool")
    tags = ["ImageSize", "EXIF:Orientation", "QuickTime:Rotation", "Rating", "MIMEType", *KEYWORD_TAGS]
    tags += [
        *(f"{group}:DateTimeOriginal" for group in ("EXIF", "XMP", "PictureInfo", "CIFF")),
        "XMP:DateCreated",
        "CreateDate",
        "Composite:GPSLatitude",
        "Composite:GPSLongitude",
    ]
    command = ["exiftool", "-q", "-json", "-n", "-r", *(f"-{tag}" for tag in tags), formats]
    return {Path(record["SourceFile"]): record for record in json.loads(subprocess.check_output(command))}


@pytest.fixture(scope="module")
def read(formats):
    """Each photo's picture, metadata and companions."""
    photos = {}
    for listing in walk(formats):
        for found in listing.photos:
            path = Path(found.path)
            companions = [path.with_name(name) for name, *_ in found.candidates]
            photos[path] = decode(path, 224), read_metadata(path, companions), companions
    return photos


def small(image):
    return np.asarray(Image.open(BytesIO(thumbnail(image))).resize((24, 24), Image.Resampling.BOX), float)


def test_every_picture_is_read_at_its_upright_size(read, exiftool):
    assert set(read) == {path for path, tags in exiftool.items() if tags["MIMEType"].startswith("image/")}
    for path, (picture, _, _) in read.items():
        tags = exiftool[path]
        size = tuple(map(int, tags["ImageSize"].split()))
        # The container's word goes before the EXIF's.
        turned = tags["Rotation"] in (1, 3, 90, 270) if "Rotation" in tags else tags.get("Orientation", 1) > 4
        assert (picture.width, picture.height) == (size[::-1] if turned else size), path
        assert picture.image.width / picture.image.height == pytest.approx(
            picture.width / picture.height, 0.02
        )


def test_metadata_agrees_with_exiftool(read, exiftool):
    for path, (_, metadata, companions) in read.items():
        records = [exiftool[file] for file in (*companions, path)]
        dates = [
            r[tag] for tag in ("DateTimeOriginal", "DateCreated", "CreateDate") for r in records if tag in r
        ]
        if dates:
            assert f"{metadata.taken:%Y:%m:%d %H:%M:%S}".startswith(dates[0][:19]), path
        else:
            is_modified = metadata.taken.timestamp() == int(path.stat().st_mtime)
            assert is_modified or metadata.taken_source == "gps", path
        assert metadata.rating == next((r["Rating"] for r in records if "Rating" in r), None), path

        values = [record.get(tag.split(":")[-1], []) for record in records for tag in KEYWORD_TAGS]
        nested = [str(word) for value in values for word in (value if isinstance(value, list) else [value])]
        words = {level for word in nested for level in word.replace("/", "|").replace(";", "|").split("|")}
        assert set(metadata.keywords) == words - {""}, path

        if exiftool[path].get("GPSLatitude"):
            position = exiftool[path]["GPSLatitude"], exiftool[path]["GPSLongitude"]
            assert (metadata.latitude, metadata.longitude) == pytest.approx(position, abs=1e-4), path


def test_the_pizzas_have_the_same_colours(formats):
    paths = sorted(formats.glob("wide-gamut/pizza*"))
    with ThreadPoolExecutor(4) as pool:  # They share the cached transforms.
        *others, srgb = pool.map(lambda path: small(decode(path, 224).image), paths * 3)
    assert len(paths) == 4
    assert all(np.abs(other - srgb).mean() < 1.5 for other in others)
    assert all(np.abs(small(Image.open(path)) - srgb).mean() > 3 for path in paths[:3])


@pytest.mark.parametrize("pattern, count", [("orientation/*.jpg", 9), ("avif/kimono*", 2)])
def test_turned_files_give_the_same_upright_picture(formats, read, pattern, count):
    first, *others = (small(read[path][0].image) for path in formats.glob(pattern))
    assert len(others) == count - 1
    assert all(np.abs(other - first).mean() < 2 for other in others)


def test_a_heic_thumbnail_shows_what_the_whole_picture_does(formats, read):
    path = formats / "heic/arrow.heic"
    assert read[path][0].image.size == (240, 320)
    assert np.abs(small(read[path][0].image) - small(decode(path, 500).image)).mean() < 3


def test_a_samsung_thumbnail_is_read_although_its_stated_size_is_padded(formats, read):
    path = formats / "heic/Issue 437 (dotnet).heic"
    assert read[path][0].image.size == (236, 512)
    assert np.abs(small(read[path][0].image) - small(decode(path, 500).image)).mean() < 3


def test_deep_and_hdr_pictures_are_neither_white_nor_black(formats, read):
    paths = [*formats.glob("16bit/*"), *formats.glob("*/*[hH][dD][rR]*")]
    assert len(paths) == 9
    for path in paths:
        pixels = np.asarray(read[path][0].image)
        assert 50 < pixels.mean() < 225 and pixels.std() > 8, path
