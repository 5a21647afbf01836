import os
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from core.errors import LookalikeError
from tests.photos.file_actions.conftest import names
from tests.photos.samples import dng
from tests.photos.shots import raw, still, video


def test_a_photo_goes_with_its_companions(offline_engine, files, index, album, trash):
    going = ["a.dng", "a.jpg", "a.jpg.xmp", "a.mov", "a.xmp", os.fsdecode(b"caf\xe9 %\n.jpg")]
    *ids, _ = index(*going, "b.jpg")
    plan = files.plan_trash(ids * 2)
    assert (names(plan.files), plan.refusals, trash.exists()) == (going, (), False)
    assert files.trash(plan).failures == []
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
    assert files.trash(plan).failures == []
    assert names(trash.iterdir()) == ["c.jpg", "d.jpg"]


def test_a_file_that_changed_is_not_trashed(offline_engine, files, index, album, trash):
    ids = index("a.jpg", "a.dng", "b.jpg", "b.xmp", "c.jpg", "d.jpg")
    (album / "c.jpg").write_bytes(b"edited before the plan")
    (album / "d.jpg").unlink()
    plan = files.plan_trash(ids)
    assert names(path for path, _ in plan.refusals) == ["c.jpg", "d.jpg"]
    (album / "a.jpg").write_bytes(b"edited after it")
    (album / "b.xmp").write_bytes(b"and so was this")
    assert names(path for path, _ in files.trash(plan).failures) == ["a.jpg", "b.xmp"]
    assert names(trash.iterdir()) == ["b.jpg"]
    assert offline_engine.photos.find(album / "a.jpg")


def test_without_a_trash_nothing_is_deleted(files, index, album, trash):
    ids = index("a.jpg", "a.xmp")
    earlier = files.plan_trash(ids)
    trash.parent.touch()
    try:
        plan, [failure] = files.plan_trash(ids), files.trash(earlier).failures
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
    kept, plan = album / "kept/a.jpg", files.plan_trash([copy], [keep])
    saved = shutil.copy2(kept, album.parent / "saved")

    def rot():
        kept.write_bytes(bytes(saved.stat().st_size))
        shutil.copystat(saved, kept)

    harms = {
        "no longer there": lambda: None,
        "has changed": rot,
        "only a link": lambda: kept.symlink_to(album / "copy/a.jpg"),
        "only in the cloud": lambda: kept.with_name(".a.jpg.icloud").touch(),
        "no such file": lambda: shutil.rmtree(kept.parent),
        "same file as": lambda: kept.parent.symlink_to("copy"),
    }
    for reason, harm in harms.items():
        kept.unlink(missing_ok=True)
        harm()
        [failure] = files.trash(plan).failures
        assert failure.path == kept and reason in failure.reason
    assert all(files.trash(files.plan_trash([copy], [other])).failures for other in (copy, 12345))
    assert not trash.exists()

    kept.parent.unlink()
    kept.parent.mkdir()
    shutil.copy2(saved, kept)
    assert files.trash(plan).failures == []
    assert (names(trash.iterdir()), kept.exists()) == (["a.jpg"], True)


def test_a_hard_link_goes_and_its_twin_stays(files, index, album, trash):
    keep, keep_b, copy_b = index("kept/a.jpg", "kept/b.jpg", "copy/b.jpg")
    (album / "copy/a.jpg").hardlink_to(album / "kept/a.jpg")
    [link] = index("copy/a.jpg")
    assert files.trash(files.plan_trash([link, copy_b], [keep, keep_b])).failures == []
    assert names(trash.iterdir()) == names((album / "kept").iterdir()) == ["a.jpg", "b.jpg"]


@pytest.mark.parametrize("reason", ["is no longer there", "has changed", "is the same file"])
def test_the_copy_to_keep_must_still_have_its_companions(files, index, album, trash, reason):
    keep, copy = index("kept/a.jpg", "kept/a.dng", "copy/a.jpg", "copy/a.dng")
    plan, partner = files.plan_trash([copy], [keep]), album / "kept/a.dng"
    partner.unlink()
    if reason == "has changed":
        partner.write_bytes(b"cut short")
    elif reason == "is the same file":
        partner.symlink_to(album / "copy/a.dng")
    else:
        index()  # The catalogue forgets the RAW file while the question is on the screen.
    [failure] = files.trash(plan).failures
    assert f"a.dng, which belongs to it, {reason}" in failure.reason and not trash.exists()


def test_a_namesake_that_the_indexer_has_not_read_stays(files, index, album, trash):
    ids = index("a.jpg", "b.jpg", "b.dng", "b.xmp")
    (album / "a.dng").write_bytes(dng())
    (album / "b.dng").write_bytes(dng() + b"another shot")
    assert names(files.plan_trash(ids).files) == ["a.jpg", "b.jpg"]


def test_other_shots_of_one_name_are_trashed_and_kept_apart(files, index, album, trash):
    later = "2024:09:10 17:00:00"
    shots = {"a.jpg": still(), "a.dng": raw(later), "a.mp4": video(300), "copy.dng": raw(later)}
    shots |= {"b.jpg": still(later), "b.heic": still(format="HEIF"), "b.dng": raw(), "b.mov": video()}
    for name, content in shots.items():
        (album / name).write_bytes(content)
        os.utime(album / name, (1e9, 1e9))
    a_jpg, a_dng, copy, b_jpg, b_heic = index("a.jpg", "a.dng", "copy.dng", "b.jpg", "b.heic", "a.dng.xmp")
    assert names(files.plan_trash([a_jpg, b_jpg]).files) == ["a.jpg", "b.jpg"]
    assert names(files.plan_trash([a_dng]).files) == ["a.dng", "a.dng.xmp"]
    assert names(files.plan_trash([b_heic]).files) == ["b.dng", "b.heic", "b.mov"]
    assert files.trash(files.plan_trash([copy], [a_dng])).failures == []
    assert files.trash(files.plan_trash([a_dng])).failures == []
    assert names(trash.iterdir()) == ["a.dng", "a.dng.xmp", "copy.dng"]


def test_a_read_only_file_is_refused_in_the_plan(files, index, album, trash):
    ids = index("a.jpg", "b.jpg", "b.dng", "c.jpg")
    for name in ("a.jpg", "b.dng"):
        (album / name).chmod(0o444)
    plan = files.plan_trash(ids)
    assert names(plan.files) == ["c.jpg"]
    assert [why for _, why in plan.refusals] == [
        "it is read-only",
        "b.dng, which belongs to it, is read-only",
    ]


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs to become another user")
def test_another_users_files_are_protected():
    ask = (
        "import os, sys, pathlib; from core.files.system_trash import protection; os.setuid(65534);"
        "print([protection(path) for path in sorted(pathlib.Path(sys.argv[1]).iterdir())])"
    )
    with tempfile.TemporaryDirectory() as shared:
        os.chmod(shared, 0o1777)
        for name, mode, owner in (("a", 0o644, 0), ("b", 0o666, 0), ("c", 0o644, 65534)):
            Path(shared, name).touch()
            Path(shared, name).chmod(mode)
            os.chown(Path(shared, name), owner, -1)
        answer = subprocess.check_output([sys.executable, "-c", ask, shared], text=True)
    assert answer.strip() == str(["is read-only", "belongs to another user", None])


@pytest.mark.parametrize("data_home", ["", "relative"])
def test_an_unusable_data_home_means_the_usual_trash(
    files, index, album, trash, tmp_path, monkeypatch, data_home
):
    ids = index("a b.jpg")
    monkeypatch.chdir(album)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_DATA_HOME", data_home)
    assert files.trash(files.plan_trash(ids)).failures == []
    usual = tmp_path / "home/.local/share/Trash"
    assert (names(album.iterdir()), names((usual / "files").iterdir())) == ([], ["a b.jpg"])
    assert (usual / "info/a b.jpg.trashinfo").read_text().splitlines()[1] == f"Path={album}/a%20b.jpg"
    assert stat.S_IMODE(usual.stat().st_mode) == 0o700


@pytest.mark.parametrize("mount", ["-t tmpfs tmpfs", "--bind elsewhere"])
def test_another_mount_has_a_trash_of_its_own(tmp_path, trash, mount):
    alone = ["unshare", "--map-root-user", "--mount"]  # The mount ends with the process.
    if not shutil.which("unshare") or subprocess.run([*alone, "true"], check=False).returncode:
        pytest.skip("needs to mount a disk")
    for name in ("disk", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "link").symlink_to("disk/album")
    move = (
        "import pathlib; from core.files.system_trash import move_to_freedesktop_trash as move;"
        f"move(pathlib.Path({str(tmp_path / 'link/a.jpg')!r}))"
    )
    script = f"""(cd "$1" && mount {mount} disk && mkdir disk/album && touch disk/album/a.jpg) &&
        "$2" -c "$3" && cd "$1/disk/.Trash-0" && ls files && grep Path info/a.jpg.trashinfo"""
    seen = subprocess.check_output(
        [*alone, "sh", "-c", script, "sh", tmp_path, sys.executable, move], text=True
    )
    assert seen.split() == ["a.jpg", "Path=album/a.jpg"] and not trash.exists()


def test_undo_puts_files_and_photos_back(offline_engine, files, index, album, trash):
    made = [
        "x/a.jpg",
        "x/a.dng",
        "x/a.xmp",
        "y/a.jpg",
        "y/" + "é" * 125 + ".jpg",
        os.fsdecode(b"y/caf\xe9.jpg"),
    ]
    ids = index(*made)
    before = {name: (album / name).read_bytes() for name in made}
    trashed = files.trash(files.plan_trash(ids))
    assert (trashed.failures, len(list(trash.iterdir())), offline_engine.photos.status().photos) == ([], 6, 0)
    (album / "y").rmdir()
    assert files.undo_trash(trashed).failures == []
    assert {name: (album / name).read_bytes() for name in made} == before
    assert not [path for path in trash.parent.rglob("*") if path.is_file()]
    assert offline_engine.photos.status().photos == 4
    assert offline_engine.photos.get(ids[0]).companions == (album / "x/a.dng", album / "x/a.xmp")
    assert index(*made) == ids


def test_undo_replaces_nothing_and_restores_no_stranger(files, index, album, trash):
    trashed = files.trash(files.plan_trash(index("a.jpg", "a.xmp", "b.jpg", "c.jpg", "d.jpg")))
    (album / "a.jpg").write_bytes(b"new")
    (trash / "b.jpg").unlink()
    (trash / "c.jpg").write_bytes(b"trashed by another app after the trash was emptied")
    back, failures = files.undo_trash(trashed)
    assert names(photo.path for photo in back) == ["d.jpg"]
    assert names(path for path, _ in failures) == ["a.jpg", "b.jpg", "c.jpg"]
    assert (names(album.iterdir()), (album / "a.jpg").read_bytes()) == (["a.jpg", "d.jpg"], b"new")
    assert names(trash.iterdir()) == ["a.jpg", "a.xmp", "c.jpg"]


def test_offline_photos_are_refused(offline_engine, files, index, album, trash):
    ids = index("a.jpg")
    album.rename(album.with_name("unplugged"))
    offline_engine.indexer.run(quick=True, workers=1)
    assert files.plan_trash(ids).refusals == ((album / "a.jpg", "it is offline"),)
