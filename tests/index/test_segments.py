"""Index files against the catalogue. The codes are random, so that hundreds of photos take no time."""

import numpy as np
import pytest
from PIL import Image

from core.encoding import records
from core.index import postings
from core.library import segments
from core.library.code_kinds import DETAIL
from core.library.snapshot import LibraryIndex


@pytest.fixture
def catalogue(offline_engine, tmp_path):
    for number in range(40):
        Image.new("RGB", (8, 8), (number * 6, 0, 0)).save(tmp_path / f"{number}.png")
    offline_engine.folders.add(tmp_path)
    offline_engine.indexer.run(quick=True, workers=1)
    return offline_engine.catalogue


def recode(catalogue, photo, random):
    data = random.bytes(records.DETAIL.itemsize + records.KEYPOINT.itemsize * int(random.integers(0, 30)))
    with catalogue.transaction() as db:
        db.execute("DELETE FROM detail_codes WHERE photo = ?", (photo,))
        db.execute(
            "INSERT INTO detail_codes (photo, version, data) VALUES (?, ?, ?)", (photo, DETAIL.version, data)
        )


def assert_index_equals_catalogue(catalogue):
    stored = dict(catalogue.db.execute("SELECT photo, data FROM detail_codes"))
    with LibraryIndex(catalogue).reading() as snapshot:
        detail = snapshot.detail
        assert set(snapshot.ids[detail.present]) == set(stored)
        tables = detail.tables(np.ones(len(snapshot), bool))
        for row in np.flatnonzero(detail.present):
            data = stored[snapshot.ids[row]]
            assert np.array_equal(
                detail.column("look")[row], np.frombuffer(data, records.DETAIL, 1)["look"][0]
            )
            codes = [
                table.postings[table.rows[postings.photos_of(table.postings)] == row, 1] for table in tables
            ]
            assert sorted(np.concatenate(codes)) == sorted(DETAIL.postings_of(data, 0)[:, 1])


def files(catalogue):
    return sorted((catalogue.folder / "index").glob("detail-*"))


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_changes_leaves_the_index_equal_to_the_catalogue(catalogue, seed):
    random = np.random.default_rng(seed)
    for _ in range(25):
        for photo in random.integers(1, 41, random.integers(1, 9)).tolist():
            recode(catalogue, photo, random)
        with catalogue.transaction() as db:
            db.execute("DELETE FROM detail_codes WHERE photo = ?", (int(random.integers(1, 41)),))
        if random.random() < 0.2:
            segments.purge_segments(catalogue)
        segments.update_segments(catalogue, final=random.random() < 0.7)
        assert_index_equals_catalogue(catalogue)
    assert len(files(catalogue)) <= 6


def test_one_more_photo_leaves_the_large_file_alone(catalogue):
    random = np.random.default_rng(0)
    for photo in range(1, 40):
        recode(catalogue, photo, random)
    segments.update_segments(catalogue, final=True)
    [large] = files(catalogue)
    written = large.stat().st_mtime_ns
    recode(catalogue, 40, random)
    segments.update_segments(catalogue, final=True)
    assert len(files(catalogue)) == 2 and large.stat().st_mtime_ns == written


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-100], lambda data: data[:500] + b"garbage!" + data[508:]],
    ids=["emptied", "cut short", "overwritten"],
)
def test_a_damaged_file_is_not_searched_and_is_made_again(catalogue, damage):
    random = np.random.default_rng(0)
    for photo in range(1, 41):
        recode(catalogue, photo, random)
    segments.update_segments(catalogue, final=True)
    [path] = files(catalogue)
    sound = path.read_bytes()
    path.write_bytes(damage(sound))
    assert_index_equals_catalogue(catalogue)
    segments.update_segments(catalogue, final=True)
    assert path.read_bytes() == sound
