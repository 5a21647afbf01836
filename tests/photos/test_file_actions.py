import os
import shutil
import sys
import zlib

import pytest

from core.errors import LookalikeError
from tests.photos.samples import dng, encode, scene, xmp


@pytest.fixture
def album(tmp_path):
    (tmp_path / "album").mkdir()
    return tmp_path / "album"


@pytest.fixture
def files(offline_engine):
    return offline_engine.files


@pytest.fixture
def index(offline_engine, album):
    """Makes the named files, indexes the album, and gives the ids of those that are photos."""

    def index(*names):
        for name in names:
            path = album / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if not os.path.lexists(path):
                picture = encode(scene(64 + zlib.crc32(os.fsencode(path.name)) % 64, 64))
                path.write_bytes({".dng": dng(), ".xmp": xmp(), ".mov": b"film"}.get(path.suffix, picture))
                os.utime(path, (1e9, 1e9))  # A fresh file may still be being copied, and would be waited for.
        offline_engine.folders.add(album)
        offline_engine.indexer.run(quick=True, workers=1)
        photos = {name: offline_engine.photos.find(album / name) for name in names}
        return [photo.id for name, photo in photos.items() if photo.path == album / name]

    return index


def names(paths):
    return sorted(path.name for path in paths)


def test_a_photo_goes_with_its_companions(offline_engine, files, index, album, trash):
    going = ["a.dng", "a.jpg", "a.jpg.xmp", "a.mov", "a.xmp", os.fsdecode(b"caf\xe9 %\n.jpg")]
    *ids, _ = index(*going, "b.jpg")
    plan = files.plan_trash(ids * 2)
    assert (names(plan.files), plan.refusals, trash.exists()) == (going, (), False)
    assert files.trash(plan) == []
    assert (names(trash.iterdir()), names(album.iterdir())) == (going, ["b.jpg"])
    assert offline_engine.photos.status().photos == 1
    assert files.plan_trash(ids[:1]).refusals == ((album / "a.jpg", "it is no longer in the library"),)


def test_what_another_photo_needs_stays(files, index, album, trash):
    a_jpg, a_png, b_jpg, _, c_jpg, d_jpg = index(
        *(
            "a.jpg",
            "a.png",
            "a.xmp",
            "a.jpg.xmp",
            "b.jpg",
            "b.heic",
            "b.mov",
            "c.jpg",
            "c.xmp",
            "d.jpg",
            "d.xmp",
        )
    )
    assert names(files.plan_trash([a_jpg]).files) == ["a.jpg", "a.jpg.xmp"]
    assert names(files.plan_trash([a_jpg, a_png]).files) == ["a.jpg", "a.jpg.xmp", "a.png", "a.xmp"]
    assert names(files.plan_trash([b_jpg]).files) == ["b.jpg"]

    (album / "c.tif").write_bytes(b"not indexed yet")
    plan = files.plan_trash([c_jpg, d_jpg])
    assert names(plan.files) == ["c.jpg", "d.jpg", "d.xmp"]
    (album / "d.tif").write_bytes(b"came after the plan, as did")
    (album / "d.jpg.xmp").write_bytes(b"this")
    assert files.trash(plan) == []
    assert names(trash.iterdir()) == ["c.jpg", "d.jpg"]


def test_a_file_that_changed_is_not_trashed(offline_engine, files, index, album, trash):
    ids = index("a.jpg", "a.dng", "b.jpg", "b.xmp", "c.jpg", "d.jpg")
    (album / "c.jpg").write_bytes(b"edited before the plan")
    (album / "d.jpg").unlink()
    plan = files.plan_trash(ids)
    assert names(path for path, _ in plan.refusals) == ["c.jpg", "d.jpg"]
    (album / "a.jpg").write_bytes(b"edited after it")
    (album / "b.xmp").write_bytes(b"and so was this")
    assert names(path for path, _ in files.trash(plan)) == ["a.jpg", "b.xmp"]
    assert names(trash.iterdir()) == ["b.jpg"]
    assert offline_engine.photos.find(album / "a.jpg")


def test_without_a_trash_nothing_is_deleted(files, index, album, trash):
    ids = index("a.jpg", "a.xmp")
    earlier = files.plan_trash(ids)
    trash.parent.touch()
    try:
        plan, [failure] = files.plan_trash(ids), files.trash(earlier)
    finally:
        trash.parent.unlink()
    assert (plan.files, plan.refusals) == ((), ((album / "a.jpg", "there is no trash for its disk"),))
    assert "can't be moved to the trash" in failure.reason
    assert names(album.iterdir()) == ["a.jpg", "a.xmp"]


def test_another_apps_library_is_left_alone(files, index, album, trash):
    ids = index("My.photoslibrary/originals/a.jpg")
    plan = files.plan_trash(ids)
    assert plan.files == () and "My.photoslibrary" in plan.refusals[0].reason
    with pytest.raises(LookalikeError, match="another app's library"):
        files.copy_to(ids, album / "My.photoslibrary")


def test_a_duplicate_goes_only_if_the_copy_to_keep_is_sound(files, index, album, trash):
    keep, copy = index("kept/a.jpg", "copy/a.jpg")
    kept, plan = album / "kept/a.jpg", files.plan_trash([copy])
    saved = shutil.copy2(kept, album.parent / "saved")

    def rot():
        kept.write_bytes(bytes(saved.stat().st_size))
        shutil.copystat(saved, kept)

    harms = {
        "no longer there": lambda: None,
        "has changed": rot,
        "only a link": lambda: kept.symlink_to(album / "copy/a.jpg"),
        "same file": lambda: kept.hardlink_to(album / "copy/a.jpg"),
        "only in the cloud": lambda: kept.with_name(".a.jpg.icloud").touch(),
        "no such file": lambda: shutil.rmtree(kept.parent),
        "same file as": lambda: kept.parent.symlink_to("copy"),
    }
    for reason, harm in harms.items():
        kept.unlink(missing_ok=True)
        harm()
        [failure] = files.trash(plan, keep_ids=[keep])
        assert failure.path == kept and reason in failure.reason
    assert files.trash(plan, keep_ids=[copy]) and files.trash(plan, keep_ids=[12345])
    assert not trash.exists()

    kept.parent.unlink()
    kept.parent.mkdir()
    shutil.copy2(saved, kept)
    assert files.trash(plan, keep_ids=[keep]) == []
    assert (names(trash.iterdir()), kept.exists()) == (["a.jpg"], True)


def test_offline_photos_are_refused(offline_engine, files, index, album, trash):
    ids = index("a.jpg")
    album.rename(album.with_name("unplugged"))
    offline_engine.indexer.run(quick=True, workers=1)
    assert files.plan_trash(ids).refusals == ((album / "a.jpg", "it is offline"),)


def test_copying_never_overwrites_and_keeps_companions_together(files, index, album, tmp_path):
    ids = index("x/a.jpg", "x/a.jpg.xmp", "x/a.dng", "y/a.jpg", "gone.jpg", "gone.xmp")
    (album / "gone.jpg").unlink()
    target = tmp_path / "target"
    target.mkdir()
    (target / "a.dng").write_bytes(b"mine")
    copies, failures, _ = files.copy_to(ids, target)
    assert names(copies) == ["a (2).dng", "a (2).jpg", "a (2).jpg.xmp", "a (3).jpg"]
    assert names(target.iterdir()) == [*names(copies), "a.dng"]
    assert (target / "a.dng").read_bytes() == b"mine"
    assert (target / "a (2).dng").read_bytes() == (album / "x/a.dng").read_bytes()
    assert (target / "a (3).jpg").stat().st_mtime == 1e9
    assert [failure.path for failure in failures] == [album / "gone.jpg"]
    assert names(files.copy_to(ids[1:2], album / "y").copies) == ["a (2).jpg"]
    with pytest.raises(LookalikeError, match="nowhere"):
        files.copy_to(ids, tmp_path / "nowhere")


def test_photos_that_leave_the_library_during_a_copy_are_copied(
    offline_engine, files, index, album, tmp_path, monkeypatch
):
    def remove_the_folder(progress):
        if progress.done == 1:
            offline_engine.folders.remove(album)

    monkeypatch.setattr("core.meter.REPORT_SECONDS", 0)
    copies, failures, left = files.copy_to(index("a.jpg", "b.jpg", "c.jpg"), tmp_path, remove_the_folder)
    assert (names(copies), failures, left) == (["a.jpg", "b.jpg", "c.jpg"], [], 0)
    assert offline_engine.photos.status().photos == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_copy_that_does_not_fit_leaves_nothing_behind(files, index, tmp_path):
    import resource

    ids = index("a.dng")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, before[1]))
    try:
        copies, failures, _ = files.copy_to(ids, tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (copies, failures[0].reason, (tmp_path / "a.dng").exists()) == ([], "file too large", False)
