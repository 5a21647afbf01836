"""The People page, and faces in the viewer and the details."""

import pytest
from PySide6.QtCore import QPoint

from core import Engine
from desktop_app.window.app.settings import SettingsDialog
from tests.people.conftest import EMMA, album, family, family_template, portraits  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def user(family, open_window):
    user = open_window(family)
    user.wait(lambda: user.controllers.indexing.running or user.controllers.model.banner.isVisible())
    user.wait(lambda: not user.controllers.indexing.running)
    user.go_to("People")
    return user


def tiles(user):
    return [(tile.name, tile.note) for tile in user.pages.people.list.tiles]


def rect_of(faces, place):
    return faces.visualRect(faces.model().index(place))


def click_face(user, faces, place):
    faces.setFocus()
    user.click(faces.viewport(), rect_of(faces, place).center() - QPoint(0, 15))


def name(user, place, text):
    faces = user.pages.people.list
    user.click(faces.viewport(), faces.name_rect(rect_of(faces, place)).center())
    user.type(text)
    user.press("Return")
    user.settle()


def test_naming_merging_hiding_and_undoing(user):
    name(user, 0, "<b>Emma")
    user.press("Right")
    user.type("Rose")  # Typing on a selected face is enough.
    user.press("Return")
    user.wait(lambda: tiles(user) == [("<b>Emma", "5 photos"), ("Rose", "4 photos"), ("", "2 photos")])
    name(user, 2, "rose")
    user.wait(lambda: tiles(user) == [("Rose", "6 photos"), ("<b>Emma", "5 photos")])
    assert user.toast == "Merged with rose"
    click_face(user, user.pages.people.list, 1)
    user.press("Del")
    assert tiles(user) == [("Rose", "6 photos")]
    user.press("Ctrl+Z", "Ctrl+Z")
    assert tiles(user) == [("<b>Emma", "5 photos"), ("Rose", "4 photos"), ("", "2 photos")]


def test_splitting_and_answering_by_keyboard(user):
    name(user, 0, "Emma")
    user.press("Return")
    person = user.pages.people.person
    click_face(user, person.faces, 0)
    user.push("Split off")
    user.wait(lambda: person.card.question)
    assert (person.count.text(), person.card.title.text()) == ("4 photos", "Is this also Emma?")
    user.press("Y")
    assert person.count.text() == "5 photos"
    click_face(user, person.faces, 0)
    user.push("Not Emma")
    assert len(person.faces.tiles) == 4
    user.push("Show photos")
    assert (user.query.text, len(user.shown)) == ("person:Emma", 4)


def test_a_face_in_the_details_or_the_viewer_leads_to_its_person(user, album):
    name(user, 0, "Emma")
    user.go_to("All photos")
    user.click_photo(album / "both.jpg")
    user.push("Who is this?", user.window.details)
    assert user.pages.people.person.count.text() == "4 photos"
    user.go_to("All photos")
    user.click_photo(album / "both.jpg")
    user.press("Space")
    picture = user.pages.viewer.picture
    user.click(picture, picture.rect_of(picture.shown.faces[0].box).center().toPoint())
    user.wait(lambda: user.query.text == "person:Emma" and len(user.shown) == 5)


def test_a_dropped_portrait_offers_its_person(user, portraits):
    name(user, 0, "Emma")
    user.drop([portraits[EMMA][6]])
    assert user.pages.offer.title.text() == "This looks like Emma"
    user.push("Show their photos")
    assert len(user.shown) == 5 and user.pages.offer.isHidden()


def test_the_setting_asks_and_then_wipes(user):
    user.press("Ctrl+,")
    settings = user.dialog(SettingsDialog)
    user.click(settings.people, QPoint(8, settings.people.height() // 2))
    user.answer("Switch Off and Wipe")
    user.wait(lambda: not settings.people.isChecked())
    user.answer("Close", SettingsDialog)
    assert user.pages.people.empty_state.title.text() == "People are switched off"
    assert user.engine.people.all() == []
    user.push("Switch on")
    user.wait(lambda: len(tiles(user)) == 3)


def test_without_the_models_the_page_says_how_to_get_them(tmp_path, photo_of, open_window, shared_data):
    if not (copies := shared_data.parent / "models").is_dir():
        pytest.skip("needs the face models in ../shared/models")
    (folder := tmp_path / "album").mkdir()
    (folder / "a.jpg").write_bytes(photo_of["astronaut"].read_bytes())
    with Engine(tmp_path / "library", tmp_path / "models") as engine:
        engine.folders.add(folder)
        user = open_window(engine)
        user.go_to("People")
        user.push("Download")
        empty_state = user.pages.people.empty_state
        user.wait(lambda: "can't be downloaded" in empty_state.text.text())
        user.push("Use a folder I have…", empty_state)
        user.give_path(copies)
        user.wait(lambda: tiles(user) == [("", "1 photo")])
