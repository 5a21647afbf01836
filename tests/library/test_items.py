"""An item keeps its id, and the user's work, whatever happens to its file."""

import os
import shutil

import pytest
from PIL import Image

from core.scanning import walker_thread
from tests.library.pictures import LONG_AGO, names, picture, problems, rows


def edit_tag(path, caption):
    exif = Image.Exif()
    exif[0x010E] = caption
    Image.open(path).copy().save(path, exif=exif)
    os.utime(path, (LONG_AGO + 77,) * 2)


def resave(path, change=lambda image: image.rotate(90, expand=True), source=None):
    """As careful editors do: to another file, which is then renamed."""
    draft = path.with_stem("draft")
    change(Image.open(source or path)).save(draft)
    os.utime(draft, (LONG_AGO + 78,) * 2)
    draft.replace(path)


def mark(library, photo):
    with library.catalogue.transaction() as db:
        db.execute(
            "INSERT INTO concept_marks VALUES ('Rex', ?, ?, 1, x'00', 'm', NULL)", (photo.digest, photo.size)
        )


@pytest.mark.parametrize(
    "change",
    [
        lambda path: edit_tag(path, "harbour"),
        resave,
        lambda path: resave(path, lambda image: image.crop((8, 6, 56, 42))),
        lambda path: resave(path, lambda image: image.convert("L")),
    ],
    ids=["tag edit", "turned", "cropped", "made grey"],
)
def test_an_item_and_its_marks_last_through_an_edit(library, album, change):
    before = library.photos.find(album / "a.jpg")
    mark(library, before)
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
    away = (album / "a.jpg").rename(album.with_name("away.jpg"))
    library.indexer.run(quick=True)
    resave(album / "a.jpg", source=away)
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
    picture(album / "trip/d.png", 3, size=(80, 60))
    library.indexer.run(quick=True, workers=1)
    assert (library.photos.find(album / "trip/d.png").id, problems(library)) == (before.id, {})


@pytest.mark.parametrize("has_identity", [True, False])
def test_cards_whose_files_have_the_same_names_and_sizes_both_stay(library, home, monkeypatch, has_identity):
    if not has_identity:
        monkeypatch.setattr(walker_thread, "disk_identity", lambda path: None)
    for first_seed in (10, 20):
        for number in range(3):
            picture(home / f"card/{number}.bmp", first_seed + number)
        library.folders.add(home / "card")
        library.indexer.run(quick=True, workers=1)
        (home / "card").rename(home / f"card {first_seed}")
    assert (len(names(library)), len(names(library, "offline"))) == (11, 3)


def test_editing_every_photo_of_a_disk_without_identity_leaves_no_offline_twins(library, album, monkeypatch):
    monkeypatch.setattr(walker_thread, "disk_identity", lambda path: None)
    library.indexer.run()
    before = rows(library, "SELECT id, path, offline FROM visible ORDER BY id")
    for path in list(album.rglob("*.*")):
        resave(path)
    library.indexer.run(quick=True, workers=1)
    assert rows(library, "SELECT id, path, offline FROM visible ORDER BY id") == before


def test_importing_most_of_a_card_and_ejecting_it_hides_none_of_it(library, home, album):
    library.folders.add(shutil.copytree(album / "trip", home / "imported"))
    album.rename(home / "ejected")
    album.mkdir()
    library.indexer.run(quick=True, workers=1)
    assert (len(names(library, "offline")), len(names(library, "NOT offline"))) == (5, 3)


def test_locating_one_card_leaves_the_other_offline(library, home, album):
    album.rename(home / "first")
    picture(album / "x.jpg", 30)
    picture(album / "y.jpg", 31)
    library.indexer.run(quick=True, workers=1)
    library.folders.relocate(album, album.rename(home / "elsewhere"))
    library.indexer.run(quick=True, workers=1)
    assert (len(names(library, "offline")), names(library, "NOT offline")) == (5, ["x.jpg", "y.jpg"])


def test_another_picture_under_a_photos_name_gets_neither_its_id_nor_its_marks(
    library, home, album, photo_of
):
    shutil.copy2(photo_of["cat"], album / "pet.jpg")
    library.indexer.run(quick=True, workers=1)
    mark(library, cat := library.photos.find(album / "pet.jpg"))
    shutil.copy2(photo_of["coffee"], album / "pet.jpg")
    library.indexer.run(quick=True, workers=1)
    assert (library.photos.find(album / "pet.jpg").id != cat.id, library.taught.marks("Rex")) == (True, {})
    shutil.copy2(photo_of["cat"], album / "back.jpg")
    library.indexer.run(quick=True, workers=1)
    assert library.taught.marks("Rex") == {cat.id: True}


def test_an_edit_is_no_move_into_an_excluded_folder_that_holds_a_copy(library, album):
    (album / "backup").mkdir()
    shutil.copy2(album / "a.jpg", album / "backup")
    library.folders.exclude(album / "backup")
    before = library.photos.find(album / "a.jpg")
    edit_tag(album / "a.jpg", "harbour")
    library.indexer.run(quick=True, workers=1)
    assert library.photos.find(album / "a.jpg").id == before.id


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
