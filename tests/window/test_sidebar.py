"""The sidebar's tree as its entries change, and with very many subfolders."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop_app.window.app import sidebar_folders
from desktop_app.window.widgets.entry_tree import Entry, EntryTree, entry_of


def test_an_update_keeps_the_focus_and_what_is_expanded(qtbot):
    def folder(name, *children):
        return Entry(name, "folder", print, children=children)

    tree = EntryTree()
    qtbot.addWidget(tree)
    tree.show_entries([folder("a"), folder("c", folder("x"), folder("y")), folder("d")])
    tree.show()
    for key in (Qt.Key.Key_Home, Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Down):
        QTest.keyClick(tree, key)
    tree.show_entries([folder("d"), folder("a"), folder("b"), folder("c", folder("w"), folder("y"))])
    assert [tree.topLevelItem(row).text(0) for row in range(tree.topLevelItemCount())] == list("dabc")
    assert entry_of(tree.currentItem()).text == "y" and tree.topLevelItem(3).isExpanded()


def test_subfolders_are_listed_a_page_at_a_time(indexed, album, open_window, monkeypatch):
    monkeypatch.setattr(sidebar_folders, "PAGE_SIZE", 5)
    for number, path in enumerate(album.values()):
        (path.parent / f"<b>{number}").mkdir()
        path.rename(path.parent / f"<b>{number}" / path.name)
    indexed.indexer.run()
    user = open_window(indexed)
    user.wait(lambda: user.entries["album"].load_children)
    user.go_to("album")
    assert "<b>0" not in user.entries
    user.window.sidebar.setFocus()
    user.press("Right")
    user.go_to("7 more…")
    assert [name for name in user.entries if "<b>" in name] == [f"<b>{number}" for number in range(10)]
    assert "&lt;b&gt;5" in user.window.sidebar.currentItem().toolTip(0)
    user.press("Left", "Left", "Right")
    assert "2 more…" in user.entries
