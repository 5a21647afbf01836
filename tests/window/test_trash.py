import os

import pytest
from PySide6.QtCore import Qt

from desktop_app.window.photos.trash import move_to_trash, move_with_qt


def test_undo_brings_back_each_batch_in_turn(indexed, album, open_window, trash):
    user = open_window(indexed)
    undo = user.window.menus.actions["undo"]
    assert not undo.isEnabled()
    for subject in ("cat", "coins"):
        user.click_photo(album[subject])
        user.press("Del")
        user.answer("Move to trash")
    assert len(user.shown) == 10
    user.push("Undo")
    assert (album["coins"] in user.shown, album["cat"].exists()) == (True, False)
    assert user.toast == "Put 1 photo back"
    user.grid.setFocus()
    user.press("Ctrl+Z")
    assert album["cat"].exists() and len(user.shown) == 12
    assert not undo.isEnabled() and not list(trash.iterdir())


def test_the_question_shows_thumbnails_and_puts_losses_first(indexed, album, open_window, trash):
    user = open_window(indexed)
    ids, flower = user.gallery.ids.tolist(), indexed.photos.find(album["flower"])
    move_to_trash(user.window.services, ids, [], lambda: None, lambda: {flower.id: "the only <b>caption"})
    dialog = user.dialog()
    assert (dialog.rows[0].name, dialog.rows[0].loss) == (flower.path.name, "the only <b>caption")
    assert dialog.text.text().startswith("1 photo has something")
    model = dialog.photos.model()
    first, last = model.index(0), model.index(len(ids) - 1)
    user.wait(lambda: not first.data(Qt.ItemDataRole.DecorationRole).isNull())
    user.settle()
    assert last.data(Qt.ItemDataRole.DecorationRole).isNull()  # Out of sight, and so not loaded.
    user.answer("Cancel")
    assert not trash.exists()


def test_qt_is_never_given_a_name_that_it_would_garble(tmp_path, trash):
    odd, lookalike = tmp_path / os.fsdecode(b"caf\xe9.jpg"), tmp_path / "caf\ufffd.jpg"
    odd.touch()
    lookalike.touch()
    with pytest.raises(OSError, match="not valid Unicode"):
        move_with_qt(odd)
    assert odd.exists() and lookalike.exists()
    assert move_with_qt(lookalike) == trash / lookalike.name and not lookalike.exists()


def test_nothing_goes_if_the_losses_change_while_the_question_is_open(indexed, album, open_window, trash):
    user = open_window(indexed)
    cat, losses = indexed.photos.find(album["cat"]), {}
    move_to_trash(user.window.services, [cat.id], [], lambda: None, lambda: dict(losses))
    assert not user.dialog().rows[0].loss
    losses[cat.id] = "only this one has a caption"
    user.answer("Move to trash")
    assert album["cat"].exists() and not trash.exists()
    assert "nothing was moved" in user.dialog().text.text()
