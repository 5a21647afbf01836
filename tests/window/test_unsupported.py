"""Pictures in formats that are not read are counted above the results, and can be listed."""

from desktop_app.window.library.dialogs import UnsupportedDialog


def test_they_are_counted_and_listed(indexed, album, open_window):
    drawing = album["cat"].with_name("logo.svg")
    drawing.write_text("<svg/>")
    user = open_window(indexed)
    user.wait(lambda: user.results.note.text() == "Not shown: 1 unsupported picture")
    user.menu("File", "Unsupported Pictures")
    dialog = user.dialog(UnsupportedDialog)
    user.wait(lambda: dialog.paths == [drawing])
    drawing.unlink()
    user.wait(lambda: dialog.text.text() == "There are no pictures in unsupported formats.")
