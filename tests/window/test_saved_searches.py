"""Saved searches in the sidebar, after a folder has moved or a newer Lookalike has saved one."""

from core.query.query import Example, Query


def test_a_saved_search_follows_a_folder_that_is_located(indexed, album, open_window):
    cat = album["cat"]
    indexed.saved.save("cats", Query(like=(Example(cat),)))
    user = open_window(indexed)
    user.wait_until_read(12)
    new = cat.parent.rename(cat.parent.with_name("new place"))
    user.wait(user.controllers.folders.offline.isVisible)
    user.push("Locate…")
    user.give_path(new)
    user.wait(lambda: user.controllers.saved_searches.saved["cats"].like == (Example(new / cat.name),))
    user.go_to("cats")
    user.wait(lambda: user.query.like == (Example(new / cat.name),))


def test_a_search_from_a_newer_lookalike_is_listed_and_explained(indexed, open_window):
    with indexed.catalogue.transaction() as db:
        db.execute("""INSERT INTO saved_searches VALUES ('later', '{"language": 99}')""")
    user = open_window(indexed)
    user.wait(lambda: user.controllers.saved_searches.too_new)
    user.go_to("later")
    assert "newer Lookalike" in user.dialog().text.text()
    user.answer("Close")
