"""Every view that scrolls, with a mouse wheel and with a touchpad."""

from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QLabel, QTextBrowser, QTreeWidgetItem, QWidget

from desktop_app.window.app.help import AboutDialog
from desktop_app.window.duplicates.card_list import CardList
from desktop_app.window.library.dialogs import _PathList
from desktop_app.window.search.chips import ChipRow
from desktop_app.window.widgets.controls import scrolling
from desktop_app.window.widgets.entry_tree import Entry, EntryTree

PLAIN, CONTROL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier


def turn(widget, angle, pixels=0, modifier=PLAIN, times=1):
    """Negative is downwards. A wheel's notch is an angle of 120; only a touchpad gives pixels."""
    at = QPointF(widget.rect().center())
    phase = Qt.ScrollPhase.ScrollUpdate if pixels else Qt.ScrollPhase.NoScrollPhase
    for _ in range(times):
        deltas = QPoint(0, pixels), QPoint(0, angle)
        event = QWheelEvent(
            at, widget.mapToGlobal(at), *deltas, Qt.MouseButton.NoButton, modifier, phase, False
        )
        QApplication.sendEvent(widget, event)


class Card(QWidget):
    grown = Signal()
    pictures = ()

    def __init__(self, group):
        super().__init__()
        self.group = group


def grid(user):
    user.window.size_slider.setValue(420)
    return user.grid


def duplicates(user):
    cards = CardList(Card, user.grid.thumbnails)
    cards.show_groups([SimpleNamespace(photos=(1, 2), similar=())] * 50)
    return cards


def sidebar(user):
    entries = EntryTree()
    entries.show_entries([Entry(f"Folder {number}") for number in range(200)])
    return entries


def details(user):
    return scrolling(QLabel("line\n" * 200))


def table(user):
    user.extra = _PathList(user.window.services, "Files", ["File"])
    user.extra.table.addTopLevelItems([QTreeWidgetItem([str(number)]) for number in range(200)])
    return user.extra.table


def licences(user):
    user.extra = AboutDialog(user.window.services)
    user.extra.tabs.setCurrentIndex(user.extra.tabs.count() - 1)
    page = user.extra.tabs.currentWidget()
    assert isinstance(page, QTextBrowser)
    return page


def chips(user):
    row = ChipRow()
    row.show_chips({"long": lambda: QLabel("word " * 500)})
    row.setFixedWidth(300)
    return row


@pytest.mark.parametrize("make", [grid, duplicates, sidebar, details, table, licences, chips])
def test_a_view_follows_the_wheel_and_the_touchpad(indexed, open_window, make):
    user = open_window(indexed)
    view = make(user)
    view.window().show()
    bar = view.horizontalScrollBar() if make is chips else view.verticalScrollBar()
    user.wait(lambda: bar.maximum() > 150)
    user.settle()

    def moved(**turning):
        bar.setValue(0)
        turn(view.viewport(), **turning)
        return bar.value()

    notch = moved(angle=-120)
    assert 40 <= notch <= 200
    assert moved(angle=-1, times=120) == pytest.approx(notch, abs=1)
    assert moved(angle=-30, pixels=-7, times=10) == 70  # The content stays under the fingers.
    view.window().close()


def test_small_turns_resize_the_photos_as_much_as_a_notch(user):
    before = user.grid.row_height
    for angle, times, change in ((120, 1, 20), (-2, 60, 0), (2, 60, 20), (-120, 1, 0)):
        turn(user.grid.viewport(), angle, modifier=CONTROL, times=times)
        assert user.grid.row_height == before + change


def test_small_turns_zoom_the_viewer_as_much_as_a_notch(user, photo_of):
    user.click_photo(photo_of["cat"])
    user.press("Return")
    view = user.pages.viewer.picture
    before = view.viewport.scale
    turn(view, 120)
    turn(view, 2, pixels=1, times=60)
    assert view.viewport.scale == pytest.approx(before * 1.25**2)
