import shutil

import pytest
from PIL import ExifTags, Image, ImageOps
from skimage.data import stereo_motorcycle

from core.media.decode import decode
from tests.photos.samples import dng, encode


def shot_at(second):
    exif = Image.Exif()
    exif[ExifTags.Base.Make], exif[ExifTags.Base.Model] = "Canon", "Canon EOS 5D"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2019:05:12 10:00:{second:02}"
    return exif


def names(engine):
    groups = [[photo.path.stem for photo in group.photos] for group in engine.duplicates.groups()]
    return [group for group in groups if len(group) > 1]


@pytest.fixture(params=["engine", "offline_engine"])
def either_engine(request):
    return request.getfixturevalue(request.param)


def test_copies_are_grouped_best_first_and_other_shots_are_not(either_engine, photo_of, tmp_path):
    engine, temple = either_engine, Image.open(photo_of["temple"])
    temple.save(tmp_path / "original.jpg", quality=92, exif=shot_at(0))
    shutil.copy(tmp_path / "original.jpg", tmp_path / "original again.jpg")
    ImageOps.scale(temple, 1.5).save(tmp_path / "enlarged.jpg")
    ImageOps.crop(temple, (12, 8, 20, 10)).save(tmp_path / "trimmed.jpg")
    ImageOps.scale(temple, 0.5).save(tmp_path / "small.jpg", quality=40)
    for name, view in zip(("left", "right"), stereo_motorcycle(), strict=False):
        Image.fromarray(view).save(tmp_path / f"{name}.jpg")
    for second in (1, 2):
        Image.open(photo_of["rocket"]).save(tmp_path / f"tripod {second}.jpg", exif=shot_at(second))
    for colour in ("white", "navy"):
        Image.new("RGB", (300, 200), colour).save(tmp_path / f"{colour}.jpg")
    engine.folders.add(tmp_path)
    engine.indexer.run()

    assert names(engine) == [["original", "original again", "enlarged", "trimmed", "small"]]
    [group] = engine.duplicates.groups()
    assert group.identical == {group.photos[1].id}


def test_a_group_that_is_kept_comes_back_only_with_a_new_copy(offline_engine, photo_of, tmp_path):
    for name in "ab":
        shutil.copy2(photo_of["cat"], tmp_path / f"{name}.jpg")
    offline_engine.folders.add(tmp_path)
    offline_engine.indexer.run()
    offline_engine.duplicates.keep_all(photo.id for photo in offline_engine.duplicates.groups()[0].photos)
    assert names(offline_engine) == []
    ImageOps.scale(Image.open(photo_of["cat"]), 0.6).save(tmp_path / "c.jpg")
    offline_engine.indexer.run()
    assert names(offline_engine) == [["a", "b", "c"]]
    offline_engine.duplicates.keep_all(photo.id for photo in offline_engine.duplicates.groups()[0].photos)
    assert offline_engine.duplicates.any_kept()
    offline_engine.duplicates.show_kept_again()
    assert names(offline_engine) == [["a", "b", "c"]] and not offline_engine.duplicates.any_kept()


@pytest.mark.parametrize("quick", [True, False])
def test_a_ruined_heic_with_a_sound_thumbnail_is_no_copy_of_its_backup(engine, photo_of, tmp_path, quick):
    temple, rocket = (Image.open(photo_of[name]).resize((800, 600)) for name in ("temple", "rocket"))
    sound = encode(temple, "HEIF", thumbnails=[640])
    start, count = sound.index(b"mdat") + len(sound) // 10, len(sound) // 5
    (tmp_path / "backup.heic").write_bytes(sound)
    (tmp_path / "ruined.heic").write_bytes(sound[:start] + bytes(count) + sound[start + count :])
    for number in (1, 2):
        rocket.save(tmp_path / f"rocket {number}.jpg", quality=95 - 20 * number)
    assert decode(tmp_path / "ruined.heic", 224).image == decode(sound, 224).image
    engine.folders.add(tmp_path)
    engine.indexer.run(quick=quick)
    assert names(engine) == [["rocket 1", "rocket 2"]]


def test_raw_files_are_copies_only_if_their_bytes_are(engine, photo_of, tmp_path):
    sound = dng(Image.open(photo_of["temple"]))
    middle = len(sound) // 2
    (tmp_path / "a.dng").write_bytes(sound)
    (tmp_path / "b.dng").write_bytes(sound)
    (tmp_path / "ruined.dng").write_bytes(sound[:middle] + bytes(50_000) + sound[middle + 50_000 :])
    assert decode(tmp_path / "ruined.dng", 400).image == decode(sound, 400).image
    engine.folders.add(tmp_path)
    engine.indexer.run()
    assert engine.photos.status().photos == 3 and names(engine) == [["a", "b"]]
