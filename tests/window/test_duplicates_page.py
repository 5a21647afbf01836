"""What the duplicates page shows and ticks, and its last look at the disk before trashing."""

import threading

import pytest
from PySide6.QtWidgets import QLabel

from core.comparison.picture_quality import Flaw
from core.duplicates.grouping import Group
from core.errors import Cancelled
from core.progress import Progress, Stage
from tests.search.copy_libraries import jpeg, raw, reviewer, tagged, video, write


@pytest.fixture
def user(offline_engine, open_window, tmp_path):
    """With reading paused, on three identical files: a has a RAW file, b a video, and c nothing."""
    for name in "abc":
        write(tmp_path / f"{name}.jpg", jpeg(1))
    write(tmp_path / "a.dng", raw(0))
    write(tmp_path / "b.mov", video(0))
    offline_engine.folders.add(tmp_path)
    offline_engine.indexer.run(workers=1)
    user = open_window(offline_engine)
    user.wait(lambda: not user.controllers.indexing.running)
    user.menu("File", "Pause Reading")
    return user


def only_card(user):
    cards = user.pages.duplicates.list.cards
    user.wait(lambda: cards and len(cards[0].ticks) == 3)
    return cards[0]


def texts(card):
    return {label.text() for label in card.findChildren(QLabel)}


def ticks(card):
    return [tick.isChecked() for tick in card.ticks]


def test_a_copy_with_something_unique_goes_only_if_picked_and_the_user_is_told(user, tmp_path, trash):
    user.go_to("Duplicates")
    card = only_card(user)
    assert ticks(card) == [False, False, True]
    assert {"Only here: RAW", "Only here: video"} <= texts(card)

    write(tmp_path / "c.xmp", tagged(caption="At the lake"))
    user.push("Move 1 ticked to trash…")
    assert user.dialog().list.toPlainText() == str(tmp_path / "c.jpg")
    user.answer("Close")
    card = only_card(user)
    assert ticks(card) == [False] * 3 and "Only here: caption, sidecar" in texts(card)
    assert not user.pages.duplicates.tick_all.isEnabled()

    user.click(card.ticks[1])
    assert "You lose video" in texts(card) and "video “b.mov”" in user.toast
    user.push("Move 1 ticked to trash…")
    [row] = user.dialog().rows
    assert "only this one has video “b.mov”" in row.loss
    user.answer("Move to trash")
    assert sorted(path.name for path in trash.iterdir()) == ["b.jpg", "b.mov"]


def test_similar_photos_are_shown_as_such_and_no_button_ticks_them(user, tmp_path):
    a, b, c = (user.engine.photos.find(tmp_path / f"{name}.jpg") for name in "abc")
    group = Group((a, b), frozenset(), similar=(c,), flaws={b.id: (Flaw.ENLARGED,)})
    user.pages.duplicates.show_reviews(reviewer(user.engine).review([group]))
    user.go_to("Duplicates")
    card = only_card(user)
    assert {"2 copies · 1 similar photo", "Only similar", "Enlarged"} <= texts(card)
    assert ticks(card) == [False] * 3 and not user.pages.duplicates.tick_all.isEnabled()


@pytest.mark.parametrize("closing", [True, False])
def test_comparing_shows_its_progress_and_can_be_stopped(user, monkeypatch, closing):
    cancelled, page = threading.Event(), user.pages.duplicates

    def endless(on_progress, control):
        control.pause()
        on_progress(Progress(Stage.COMPARE, 25, 100))
        try:
            control.checkpoint()
        except Cancelled:
            cancelled.set()
            raise

    monkeypatch.setattr(user.engine.duplicates, "groups", endless)
    user.pages.show_duplicates()
    user.wait(page.progress.isVisible)
    assert page.progress.value() == 250 and "Comparing copies · 25 of 100" in texts(page)
    if closing:
        user.window.close()
    else:
        user.push("Stop", page)
        assert page.empty_state.title.text() == "Stopped" and not page.progress.isVisible()
    assert cancelled.wait(10)
