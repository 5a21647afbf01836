import json
import shutil
import subprocess
from datetime import datetime

import pytest

from core.media.metadata.combine import own_tags, read_metadata
from core.media.same_shot import check_companions
from core.media.truncation import Loss, loss_of
from tests.photos.samples import xmp
from tests.photos.shots import NOON, cut, fragmented_video, raw, still, video

LATER = "2024:09:10 17:00:00"
PARTNERS = {
    "the same shot": ("a.dng", raw(), True),
    "another year": ("a.dng", raw(LATER), False),
    "twenty minutes later": ("a.dng", raw("2016:04:02 12:20:00"), False),
    "two days later": ("a.dng", raw("2016:04:04 12:00:00"), False),
    "another maker": ("a.dng", raw(camera=("Other", "One")), False),
    "another model": ("a.dng", raw(camera=("Acme", "One Mark II")), False),
    "another spelling": ("a.dng", raw(camera=("ACME CORPORATION", "ACME ONE")), True),
    "nothing stated": ("a.dng", raw("", ("", "")), True),
    "a live video": ("a.mov", video(), True),
    "ten seconds": ("a.mov", video(10), True),
    "eleven seconds": ("a.mp4", video(11), False),
    "short fragments": ("a.mp4", fragmented_video(2), True),
    "long fragments": ("a.mp4", fragmented_video(300), False),
    "in UTC, from Nepal": ("a.mov", video(taken="2016:04:02 06:14:57"), True),
    "a clip of another year": ("a.mov", video(taken=LATER), False),
    "saved again": ("a.mov", video(taken=LATER, creationdate="2016-04-02T12:00:01+0200"), True),
    "another phone": ("a.mov", video(make="Apple", model="iPhone 6"), False),
    "the same identifier": ("a.mov", video(taken=LATER, content_identifier="AB-12"), True),
    "another identifier": ("a.mov", video(content_identifier="CD-34"), False),
}


def put(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in files]


def companions(name, paths):
    [photo] = [path for path in paths if path.name == name]
    return sorted(path.name for path in check_companions(photo, [p for p in paths if p != photo]).companions)


@pytest.mark.parametrize("case", PARTNERS)
def test_names_pair_unless_the_headers_disagree(tmp_path, case):
    name, content, belongs = PARTNERS[case]
    photo, partner = put(tmp_path, {"a.jpg": still(content_id="AB-12"), name: content})
    verdict = check_companions(photo, [partner])
    assert (verdict.companions, verdict.rejected) == (((partner,), ()) if belongs else ((), (partner,)))


@pytest.mark.parametrize("taken, owners", [(LATER, ["a.dng"]), (NOON, ["a.jpg"]), ("", ["a.dng", "a.jpg"])])
def test_a_sidecar_of_two_shots_goes_with_the_one_that_it_describes(tmp_path, taken, owners):
    sidecar = xmp(attributes=f'exif:DateTimeOriginal="{taken}"')
    paths = put(tmp_path, {"a.jpg": still(), "a.dng": raw(LATER), "a.xmp": sidecar})
    assert [name for name in ("a.dng", "a.jpg") if companions(name, paths) == ["a.xmp"]] == owners


def test_namesakes_are_no_companions_while_the_raw_file_is_only_in_the_cloud(tmp_path):
    paths = put(tmp_path, {"a.jpg": still(), "a.jpeg": still(), "a.dng.xmp": xmp(), "a.jpg.xmp": xmp()})
    assert companions("a.jpg", paths) == ["a.jpg.xmp"]


def test_a_damaged_video_header_raises_nothing(tmp_path):
    data = video(make="Apple") + fragmented_video(3)
    for at in range(len(data)):
        for damaged in (data[:at], data[:at] + b"\xff" + data[at + 1 :]):
            assert own_tags(put(tmp_path, {"a.mov": damaged})[0]).duration >= 0


@pytest.mark.skipif(not shutil.which("exiftool"), reason="ExifTool is not installed")
def test_headers_are_read_as_exiftool_reads_them(shared_data, tmp_path):
    files = [path for path in (shared_data / "videos/devices").iterdir() if path.suffix in (".mov", ".3gp")]
    files += put(tmp_path, {"a.mov": video(content_identifier="AB-12")})
    files += (shared_data / "formats").rglob("IMG_5195.HEIC")
    for path, told in zip(
        files, json.loads(subprocess.check_output(["exiftool", "-j", "-n", *files])), strict=True
    ):
        tags = own_tags(path)
        told.setdefault("ContentIdentifier", told.get("MediaGroupUUID", ""))  # Its older name.
        taken = told.get("CreationDate") or told.get("CreateDate") or told["DateTimeOriginal"]
        assert tags.taken.start == datetime.strptime(taken[:19], "%Y:%m:%d %H:%M:%S")
        assert tags.duration == pytest.approx(told.get("Duration", 0))
        assert [tags.make, tags.model, tags.content_id] == [
            told.get(name, "") for name in ("Make", "Model", "ContentIdentifier")
        ]


@pytest.mark.parametrize("zeros", [False, True])
@pytest.mark.parametrize(
    "options", [{}, {"progressive": True}, {"restart_marker_rows": 1}, {"format": "HEIF"}], ids=str
)
def test_how_much_of_a_cut_picture_is_lost(tmp_path, options, zeros):
    data = still(**options)
    losses = [loss_of(put(tmp_path, {"a.jpg": cut(data, share, zeros)})[0]) for share in (0.06, 0.6, 0.99, 1)]
    assert losses == [Loss.MOST, Loss.PART, Loss.LITTLE, Loss.LITTLE]


@pytest.mark.parametrize("trailer", [bytes(500_000), video() * 2000], ids=["zeros", "video"])
def test_what_follows_a_whole_jpeg_is_no_loss(tmp_path, trailer):
    assert loss_of(put(tmp_path, {"a.jpg": still() + trailer})[0]) is Loss.LITTLE


@pytest.mark.parametrize(
    "latitude, longitude, expected",
    [
        (("40.5", "N"), ("73.5", "W"), (40.5, -73.5)),
        (("33.5", "South"), ("151.5", "East"), (-33.5, 151.5)),
        (("-33.5", "S"), ("70,30W", "W"), (-33.5, -70.5)),
    ],
)
def test_a_sidecar_may_give_the_hemispheres_apart(tmp_path, latitude, longitude, expected):
    stated = " ".join(
        f'exif:GPS{name}="{degrees}" exif:GPS{name}Ref="{hemisphere}"'
        for name, (degrees, hemisphere) in (("Latitude", latitude), ("Longitude", longitude))
    )
    photo, sidecar = put(tmp_path, {"a.jpg": still(), "a.xmp": xmp(attributes=stated)})
    metadata = read_metadata(photo, [sidecar])
    assert (metadata.latitude, metadata.longitude) == expected
