"""An item keeps its id, and the user's work, whatever happens to its file."""

import os
import shutil

import pytest
from PIL import Image

from tests.library.pictures import LONG_AGO, names, picture, problems, rows


def edit_tag(path, caption):
    exif = Image.Exif()
    exif[0x010E] = caption
    Image.open(path).copy().save(path, exif=exif)
    os.utime(path, (LONG_AGO + 77,) * 2)


def save_by_renaming(path):
    picture(path.with_name("draft.jpg"), 40, size=(48, 64)).replace(path)


@pytest.mark.parametrize(
    "change",
    [
        lambda path: edit_tag(path, "harbour"),
        lambda path: picture(path, 40),
        save_by_renaming,
        lambda path: shutil.copy(path.with_name("b.jpg"), path),
    ],
    ids=["tag edit", "saved in place", "saved by renaming", "overwritten with a copy"],
)
def test_an_item_and_its_marks_last_through_an_edit(library, album, change):
    before = library.photos.find(album / "a.jpg")
    with library.catalogue.transaction() as db:
        db.execute(
            "INSERT INTO concept_marks VALUES ('Rex', ?, ?, 1, x'00', 'm')", (before.digest, before.size)
        )
    edits, shown = library.photos.status().edits, set()
    change(album / "a.jpg")
    library.indexer.run(
        workers=1, on_progress=lambda progress: progress.stage == "scan" or shown.add(len(names(library)))
    )
    after = library.photos.find(album / "a.jpg")
    assert (after.id, after.digest != before.digest) == (before.id, True)
    assert library.taught.marks("Rex")[before.id] is True
    assert shown == {5}  # Its old results served until the new ones were stored.
    assert library.photos.status().edits == edits + 1
    assert rows(library, "SELECT count(*) FROM items UNION ALL SELECT count(*) FROM files") == [(5,), (5,)]


def test_a_scan_between_an_editors_delete_and_its_write_loses_no_item(library, album):
    before = library.photos.find(album / "a.jpg")
    (album / "a.jpg").unlink()
    library.indexer.run(quick=True)
    picture(album / "a.jpg", 40)
    library.indexer.run(quick=True, workers=1)
    assert library.photos.find(album / "a.jpg").id == before.id


def test_an_item_follows_its_content_when_another_photo_takes_its_name(library, album):
    before = library.photos.find(album / "a.jpg")
    (album / "a.jpg").rename(album / "z.jpg")
    picture(album / "a.jpg", 40)
    library.indexer.run(quick=True, workers=1)
    assert library.photos.find(album / "z.jpg").id == before.id != library.photos.find(album / "a.jpg").id


def test_an_item_waits_out_a_broken_save(library, album):
    before = library.photos.find(album / "trip/d.png")
    (album / "trip/d.png").write_bytes((album / "trip/d.png").read_bytes()[:60])
    os.utime(album / "trip/d.png", (LONG_AGO,) * 2)
    for _ in range(2):
        library.indexer.run(quick=True, workers=1)
        assert ("d.png" in names(library), list(problems(library))) == (False, ["d.png"])
    picture(album / "trip/d.png", 41)
    library.indexer.run(quick=True, workers=1)
    assert (library.photos.find(album / "trip/d.png").id, problems(library)) == (before.id, {})


def test_two_cards_with_the_same_names_at_one_mount_point_both_stay(library, home, album, spy):
    def ids(condition):
        return sorted(rows(library, f"SELECT path, id FROM visible WHERE {condition}"))

    first, files = ids("1"), [path.relative_to(album) for path in album.rglob("*.*")]
    album.rename(home / "first")
    for seed, name in enumerate(files, 50):
        picture(album / name, seed, size=(90, 70))
    library.indexer.run(quick=True, workers=1)
    second = ids("NOT offline")
    assert (ids("offline"), len(second)) == (first, 5)
    assert library.photos.find(album / "a.jpg").width == 90
    (home / "copies").mkdir()
    assert library.files.copy_to([id_ for _, id_ in first], home / "copies").copies == []
    spy.forget()
    for leaving, coming, online, offline in (
        ("second", "first", first, second),
        ("first", "second", second, first),
    ):
        album.rename(home / leaving)
        (home / coming).rename(album)
        library.indexer.run(quick=True, workers=1)
        assert (ids("NOT offline"), ids("offline")) == (online, offline)
    assert spy.saw("decode") == []
