import pytest
from PIL import Image
from PySide6.QtCore import QPoint

from core import Box


@pytest.fixture
def more_cats(indexed, photo_of, tmp_path):
    for number, part in enumerate([(0, 0, 300, 300), (200, 0, 451, 200), (0, 150, 200, 300)]):
        Image.open(photo_of["cat"]).crop(part).save(tmp_path / f"{number}.jpg")
    indexed.folders.add(tmp_path)
    indexed.indexer.run()


def test_a_box_marks_the_thing_while_teaching_and_the_bar_asks_about_unsure_photos(more_cats, user, photo_of):
    user.go_to("Teach a concept…")
    user.give_name("Zorblat")
    user.click_photo(photo_of["cat"])
    bar, details = user.pages.teaching, user.window.details
    assert "mark it" in details.hint.text()
    rect = details.preview.rect_of(Box(100, 50, 260, 220)).toRect()
    user.drag(details.preview, rect.topLeft(), rect.bottomRight() + QPoint(1, 1))
    assert bar.title.text() == "Teaching “Zorblat” · 1 right, 0 wrong"
    assert not user.query.like and abs(details.preview.shown.outline.width - 260) < 6

    question = bar.questions[0]
    user.wait(question.isVisible)
    asked = question.photo
    user.click(question.no)
    assert user.engine.taught.marks("Zorblat")[asked] is False
    user.wait(lambda: not question.isVisible() or question.photo != asked)

    user.push("Done")
    user.click_photo(photo_of["cat"])
    user.drag(details.preview, rect.topLeft(), rect.bottomRight())
    assert user.query.like[0].box
