import json
import os
from datetime import datetime

import pytest

from core.media.metadata.combine import read_metadata
from core.media.metadata.dates_in_paths import date_in_name
from tests.photos.metadata.conftest import NOON, TAKEN, TAKEOUT, jpeg
from tests.photos.samples import (
    encode,
    exif,
    png_chunk,
    scene,
    with_chunk,
    with_iptc,
    xmp,
)


def test_capture_time_is_the_cameras_clock(read, far_east):
    tags = exif({306: "2023:01:01 08:00:00"}, TAKEN | {0x9011: "-07:00"})
    sidecar = xmp(attributes='photoshop:DateCreated="2019-05-12T19:30:05Z" xmp:ModifyDate="2024-01-01"')
    assert read({"20200101.jpg": jpeg(exif=tags), "20200101.xmp": sidecar}).taken == NOON


def test_a_day_in_xmp_does_not_hide_the_time_in_iptc(read):
    data = jpeg(xmp=xmp(attributes='photoshop:DateCreated="2019-05-12"'))
    assert read(with_iptc(data, ((2, 55), b"20190512"), ((2, 60), b"123005"))).taken == NOON


def test_a_zone_in_xmp_is_dropped(read, far_east):
    assert (
        read(jpeg(xmp=xmp(attributes='exif:DateTimeOriginal="2019-05-12T12:30:05.25-07:00"'))).taken == NOON
    )


def test_a_date_that_was_corrected_in_a_sidecar_counts(read):
    sidecar = xmp(attributes='exif:DateTimeOriginal="1974-06"')
    assert read({"a.jpg": jpeg(exif=exif((), TAKEN)), "a.xmp": sidecar}).taken == datetime(1974, 6, 1)


@pytest.mark.parametrize("stamp", ["0000:00:00 00:00:00", "    :  :     :  :  ", "2019:13:45 10:00:00", ""])
def test_without_a_capture_time_the_name_counts_and_not_the_edit_time(read, stamp):
    tags = exif({306: "2023:01:01 08:00:00"}, {0x9003: stamp})
    assert read({"IMG_20190512_123005.jpg": jpeg(exif=tags)}).taken == NOON


def test_the_modification_time_comes_last(tmp_path):
    (tmp_path / "IMG_2019.jpg").write_bytes(jpeg())
    os.utime(tmp_path / "IMG_2019.jpg", (0, NOON.timestamp()))
    assert read_metadata(tmp_path / "IMG_2019.jpg").taken == NOON


@pytest.mark.parametrize(
    "stem, date",
    [
        ("PXL_20190512_123005123.MP", NOON),
        ("IMG20190512123005", NOON),
        ("2019-05-12 12.30.05", NOON),
        ("Screenshot 2019-05-12 at 1.30.05\u202fPM", NOON.replace(hour=13)),
        ("Screen Shot 2019-05-12 at 12.30.05 AM", NOON.replace(hour=0)),
        ("signal-2019-05-12-123005", NOON),
        ("Screenshot_2019-05-12-12-30-05-123_com.app", NOON),
        ("FB_IMG_1557664205000", NOON),
        ("IMG-20190512-WA0001", datetime(2019, 5, 12)),
        ("2019_05_12 Lisbon 003", datetime(2019, 5, 12)),
        ("20190512_0001", datetime(2019, 5, 12)),
        ("20190512-12345", datetime(2019, 5, 12)),
        ("DSC_20191345", None),
        ("3201905121_b", None),
        ("20190512-9f3c-4b1e-8a2d-0123456789ab", None),
        ("20990512", None),
        ("19-05-12 12-30-05 0412", NOON),
        ("Photo 25.12.2019", datetime(2019, 12, 25)),
        ("12-25-98", datetime(1998, 12, 25)),
        ("05-06-2019", datetime(2019, 1, 1)),
        ("10-11-12", None),
        ("Screenshot at 10.30.15", None),
        ("19990712_10155512345678901_123456789_o", None),
        ("19990712_3fa2c81b07_b", None),
        ("shutterstock_20190512", None),
    ],
)
def test_dates_in_names(stem, date):
    found = date_in_name(stem)
    assert (found and found.start) == date


@pytest.mark.parametrize("name, tags", [("a.jpg", exif((), TAKEN)), ("IMG_20190512_123005.jpg", b"")])
def test_the_cameras_clock_beats_takeouts_utc(read, name, tags):
    assert read({name: jpeg(exif=tags), f"{name}.json": json.dumps(TAKEOUT).encode()}).taken == NOON


def dated(found):
    return found.taken, found.taken_precision, found.taken_source


@pytest.mark.parametrize(
    "stamp, expected",
    [
        ("1987:06:00 00:00:00", (datetime(1987, 6, 1), "month", "camera")),
        ("1987:00:00 00:00:00", (datetime(1987, 1, 1), "year", "camera")),
        ("1970:01:01 00:03:10", (NOON, "second", "name")),
        ("2002:12:08 12:00:00", (NOON, "second", "name")),
        ("2002:12:08 15:20:01", (datetime(2002, 12, 8, 15, 20, 1), "second", "camera")),
    ],
)
def test_partial_and_filler_dates(read, stamp, expected):
    assert dated(read({"IMG_20190512_123005.jpg": jpeg(exif=exif((), {0x9003: stamp}))})) == expected


@pytest.mark.parametrize(
    "folder, year",
    [
        ("1974 Grandma album", 1974),
        ("Photos 2010/Urlaub1998/roll 2", 1998),
        ("1974/scanned 2019", 1974),
        ("Backup 2019/misc", None),
        ("1920x1080", None),
        ("2010/a/b/c", None),
    ],
)
def test_a_scan_takes_the_year_of_its_album(tmp_path, folder, year):
    path = tmp_path / "x" / "y" / folder / "scan.jpg"
    path.parent.mkdir(parents=True)
    path.write_bytes(jpeg())
    os.utime(path, (0, NOON.replace(year=2021).timestamp()))
    guess = (
        (datetime(year, 1, 1), "year", "folder") if year else (NOON.replace(year=2021), "second", "modified")
    )
    assert dated(read_metadata(path)) == guess


def test_the_time_of_gps_and_of_png(read):
    assert dated(read(jpeg(exif=exif(gps={7: (12, 30, 5), 29: "2019:05:12"})))) == (NOON, "second", "gps")
    chunk = png_chunk(b"tEXt", b"Creation Time\0Sun, 12 May 2019 12:30:05 +0200")
    assert dated(read(with_chunk(encode(scene(), "PNG"), chunk))) == (NOON, "second", "created")


@pytest.mark.parametrize(
    "stated, hour", [("15:30:05", 15), ("15:30:05+02:00", 15), ("19:30:05+09:00", 12), ("10:30:05Z", 12)]
)
def test_a_sidecar_corrects_the_time_unless_it_is_the_same_instant(read, stated, hour):
    sidecar = xmp(attributes=f'exif:DateTimeOriginal="2019-05-12T{stated}"')
    photo = jpeg(exif=exif((), TAKEN | {0x9011: "+02:00"}))
    assert read({"a.jpg": photo, "a.xmp": sidecar}).taken == NOON.replace(hour=hour)
