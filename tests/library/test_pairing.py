import os
import sys
from itertools import count

import pytest

from core.storage.analyses import REDO_ALL_BUT_PIXELS
from tests.library.pictures import LONG_AGO, names, problems, rows
from tests.photos.samples import xmp
from tests.photos.shots import cut, raw, still, video

LATER = "2024:09:10 17:00:00"


@pytest.fixture
def index(library, album):
    """Writes files and indexes once. Gives the companions of each photo that is named x-something."""
    times = count(LONG_AGO)

    def index(files):
        for name, content in files.items():
            (album / name).write_bytes(content)
            os.utime(album / name, (next(times),) * 2)
        library.indexer.run(quick=True, workers=1)
        photos = [library.photos.find(album / name) for name in names(library) if name.startswith("x")]
        return {photo.path.name: [path.name for path in photo.companions] for photo in photos}

    return index


def test_other_shots_of_one_name_stay_apart_until_a_file_changes(library, album, index, spy):
    files = {"x.jpg": still(), "x.dng": raw(LATER, description="Harbour"), "x.mp4": video(300)}
    files |= {"x.dng.xmp": xmp(subject=["boats"]), "x.jpg.xmp": xmp(subject=["cake"])}
    apart = {"x.dng": ["x.dng.xmp"], "x.jpg": ["x.jpg.xmp"]}
    assert (index(files), library.photos.status().videos) == (apart, 1)
    jpeg, dng = library.photos.find(album / "x.jpg"), library.photos.find(album / "x.dng")
    assert (jpeg.keywords, jpeg.caption, jpeg.taken.year) == (("cake",), "", 2016)
    assert (dng.keywords, dng.caption, dng.taken.year) == (("boats",), "Harbour", 2024)

    spy.forget()
    assert (index({}), library.photos.status().videos, spy.notes()) == (apart, 1, [])
    assert index({"x.jpg.xmp": xmp(subject=["tart"])}) == apart
    assert (library.photos.find(album / "x.dng").id, spy.saw("decode")) == (dng.id, [])

    together = {"x.jpg": ["x.dng", "x.dng.xmp", "x.jpg.xmp", "x.mp4"]}
    assert (index({"x.dng": raw(), "x.mp4": video()}), library.photos.status().videos) == (together, 0)
    assert (index({"x.jpg": still(LATER)}), library.photos.status().videos) == (apart, 1)


def test_a_partner_that_one_still_rejects_pairs_with_another(library, index):
    files = {"x.jpg": still(LATER), "x.heic": still(format="HEIF"), "x.dng": raw(), "x.mov": video()}
    assert index(files) == {"x.heic": ["x.dng", "x.mov"], "x.jpg": []}
    assert library.photos.status().videos == 0


def test_a_partner_is_never_listed_before_it_is_checked(library, album, index):
    assert index({"x.jpg": still(), "x.dng": raw()}) == {"x.jpg": ["x.dng"]}
    (album / "x.dng").write_bytes(raw(LATER))
    (album / "x.mov").write_bytes(video(300))
    with library.catalogue.transaction() as db:
        db.execute("CREATE TABLE listed (companions)")
        db.execute(
            "CREATE TRIGGER note AFTER UPDATE OF candidates, companions ON files"
            " BEGIN INSERT INTO listed VALUES (new.companions); END"
        )
    assert index({}) == {"x.dng": [], "x.jpg": []}
    assert rows(library, "SELECT DISTINCT companions FROM listed") == [("[]",)]


@pytest.mark.skipif(sys.platform == "win32", reason="the spy denies files as POSIX does")
def test_a_partner_that_cannot_be_read_is_checked_when_it_can(library, index, spy):
    spy.fault("x.mov", "denied")
    assert index({"x.jpg": still(), "x.mov": video()}) == {"x.jpg": []}
    assert ".mov file can't be read" in problems(library)["x.jpg"]
    spy.fault("x.mov", "")
    assert (index({}), problems(library)) == ({"x.jpg": ["x.mov"]}, {})


def test_a_cut_picture_does_not_hide_its_raw_file(library, index):
    stills = {
        "x1.jpg": cut(still(), 0.06),
        "x2.jpg": cut(still(progressive=True), 0.06, zeros=True),
        "x3.heic": cut(still(format="HEIF", thumbnails=[96]), 0.3, zeros=True),
        "x4.jpg": cut(still(), 0.7),
        "x5.jpg": still()[:-100],
    }
    found = index(stills | {f"x{number}.dng": raw() for number in range(1, 6)})
    assert found == {
        "x1.dng": [],
        "x2.dng": [],
        "x3.dng": [],
        "x4.dng": [],
        "x4.jpg": [],
        "x5.jpg": ["x5.dng"],
    }
    assert [name for name, why in problems(library).items() if "cut short" in why] == list(stills)[:3]


def test_a_cut_jpeg_that_was_indexed_is_found_when_its_metadata_is_read_again(library, album, index, spy):
    index({"x.jpg": still(), "x.dng": raw()})
    before = (album / "x.jpg").stat()
    (album / "x.jpg").write_bytes(cut(still(), 0.06, zeros=True))
    os.utime(album / "x.jpg", ns=(before.st_atime_ns, before.st_mtime_ns))
    with library.catalogue.transaction() as db:  # As if it had been indexed in this state.
        db.execute(
            "UPDATE files SET ctime_ns = ? WHERE path = ?",
            ((album / "x.jpg").stat().st_ctime_ns, os.fsencode(album / "x.jpg")),
        )
        db.execute(f"UPDATE files SET {REDO_ALL_BUT_PIXELS}")
    spy.forget()
    assert (index({}), list(problems(library))) == ({"x.dng": []}, ["x.jpg"])
    assert set(spy.saw("decode")) <= {"x.dng", "x.jpg"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows gives no ctime, and ends no process for memory")
def test_a_still_that_keeps_ending_its_worker_is_given_up(library, album, index, spy):
    index({"x.jpg": still(), "x.dng": raw()})
    (album / "x.jpg").chmod(0o600)
    spy.fault("x.jpg", "no memory to read")
    for _ in range(3):
        index({})
    assert "memory" in problems(library)["x.jpg"]
    assert rows(library, "SELECT max(kills) FROM files") == [(2,)]


def test_a_failed_detail_pass_does_not_hold_back_a_new_sidecar(library, album, index, spy):
    index({"x.jpg": still()})
    spy.fault("x.jpg", "crash")
    library.indexer.run(workers=1)
    assert "crashed" in problems(library)["x.jpg"]
    assert index({"x.xmp": xmp(subject=["kept"])}) == {"x.jpg": ["x.xmp"]}
    assert library.photos.find(album / "x.jpg").keywords == ("kept",)
