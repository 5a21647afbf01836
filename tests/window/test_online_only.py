"""A photo that went online-only since the last scan is not opened, since that would download it."""

import os
import stat
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from core.errors import LookalikeError
from core.media import online_only
from core.media.box import Box
from core.media.digest import file_digest
from core.query.query import Example, Query
from desktop_app.window.services.images import example_image


@pytest.fixture
def opens(monkeypatch):
    """The files that are opened. No test can set the cloud's mark, so the owner's execute bit stands in."""
    if sys.platform == "win32":
        pytest.skip("Windows has no execute bit")
    marks = {sys.platform: online_only.Marks("st_mode", 0, stat.S_IXUSR)}
    monkeypatch.setattr(online_only, "SYSTEM_MARKS", marks)  # Scans don't see it.
    paths, real = [], Path.open
    monkeypatch.setattr(Path, "open", lambda path, *a, **k: (paths.append(path), real(path, *a, **k))[1])
    return paths


def evict(path):
    os.chmod(path, 0o744)


def evict_to_stub(path):
    path.rename(path.with_name(f".{path.name}.icloud"))


@pytest.mark.parametrize("box", [None, Box(100, 50, 200, 200)])
@pytest.mark.parametrize("evicted", [evict, evict_to_stub])
def test_the_thumbnail_stands_in_for_an_example(indexed, album, opens, box, evicted):
    evicted(album["cat"])
    results = indexed.searcher.search(Query(like=(Example(album["cat"], box),), text="size:>1px"))
    assert indexed.photos.paths(results.ids[:1]) == [album["cat"]]
    assert album["cat"] not in opens


def test_an_example_from_outside_the_library_is_refused(indexed, photo_of, tmp_path, opens):
    path = tmp_path / "outside.jpg"
    path.write_bytes(photo_of["cat"].read_bytes())
    evict(path)
    opens.clear()
    for example in (Example(path), Example(path, Box(0, 0, 50, 50))):
        with pytest.raises(LookalikeError, match="only in the cloud"):
            indexed.searcher.search(Query(like=(example,)))
        with pytest.raises(LookalikeError, match="only in the cloud"):
            example_image(indexed, example, 32)
    assert path not in opens


def test_indexing_and_comparing_copies_cannot_open_it(album, opens):
    evict(album["cat"])
    with pytest.raises(LookalikeError, match="only in the cloud"):
        file_digest(album["cat"])
    assert album["cat"] not in opens


def test_no_part_of_the_window_opens_it(album, open_window, indexed, opens):
    cat = album["cat"]
    evict(cat)
    user = open_window(indexed)
    user.window.size_slider.setValue(420)  # Large previews are made from the originals.
    user.click_photo(album["coffee"])
    user.click_photo(cat)
    user.press("Ctrl+C")
    assert [url.toLocalFile() for url in QApplication.clipboard().mimeData().urls()] == [str(cat)]
    user.press("Return")
    view = user.pages.viewer.picture
    assert "only in the cloud" in view.error_text
    view.toggle_zoom()
    user.press("Escape")
    user.window.photos.more_like_this()
    user.wait(lambda: user.query.like)
    user.settle()
    assert album["coffee"] in opens and cat not in opens
