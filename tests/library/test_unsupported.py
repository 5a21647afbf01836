"""Pictures in formats that are not read are counted and listed."""

import pytest

from core.engine import Engine


@pytest.fixture
def drawings(tmp_path):
    top = tmp_path / "drawings"
    for name in ("logo.EPS", "notes.txt", "svg", ".hidden.svg", "private/secret-plan.xcf", "@eaDir/a.svg"):
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text("never opened")
    return top


@pytest.fixture
def scanned(tmp_path, models, drawings):
    with Engine(tmp_path / "library", models) as engine:
        engine.folders.add(drawings)
        engine.indexer.run(workers=1)
        yield engine


def listed(engine):
    paths, status = engine.photos.unsupported(), engine.photos.status()
    assert (status.unsupported, status.photos, status.problems) == (len(paths), 0, [])
    return paths


def test_the_list_follows_the_disk(scanned, drawings):
    assert listed(scanned) == [drawings / "logo.EPS", drawings / "private/secret-plan.xcf"]
    assert scanned.photos.unsupported(1) == [drawings / "logo.EPS"]
    (drawings / "logo.EPS").rename(drawings / "logo.ai")
    (drawings / "private/secret-plan.xcf").unlink()
    (drawings / "private").rmdir()
    scanned.indexer.run(workers=1)
    assert listed(scanned) == [drawings / "logo.ai"]


@pytest.mark.parametrize("removed", [False, True])
def test_the_names_are_wiped_with_their_folder(scanned, drawings, removed):
    def is_on_disk():
        files = (path for path in scanned.catalogue.folder.rglob("*") if path.is_file())
        return any(b"secret-plan" in path.read_bytes() for path in files)

    assert is_on_disk()
    if removed:
        scanned.folders.remove(drawings)
    else:
        scanned.folders.exclude(drawings / "private")
    assert listed(scanned) == ([] if removed else [drawings / "logo.EPS"])
    assert not is_on_disk()
