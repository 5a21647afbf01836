"""The strip that shows while a concept is taught."""

from PySide6.QtWidgets import QFrame

from desktop_app.state.wording import dotted, tr
from desktop_app.window.browse.gallery import Gallery
from desktop_app.window.search.teaching import Teaching
from desktop_app.window.shell.controls import ShortLabel, button, column, label, row, styled


class TeachingBar(QFrame):
    def __init__(self, teaching: Teaching, gallery: Gallery) -> None:
        super().__init__()
        styled(self, "banner")
        self._teaching, self._gallery = teaching, gallery
        self.title, self.text = ShortLabel(kind="strong"), label(wrap=True)
        self.right = button(tr("Right"), lambda: teaching.mark(True), icon_name="right")
        self.right.setToolTip(tr("The selected photos show it (Y)"))
        self.wrong = button(tr("Wrong"), lambda: teaching.mark(False), icon_name="wrong")
        self.wrong.setToolTip(tr("The selected photos don't show it (N)"))
        self.matches = button(tr("Show matches"), teaching.show_matches)
        words = column(self.title, self.text, spacing=2)
        parts = (words, self.right, self.wrong, self.matches, button(tr("Done"), teaching.finish))
        self.setLayout(row(*parts, margins=(16, 8, 12, 8), spacing=6, grow=words))
        self.hide()
        teaching.changed.connect(self._show_state)
        gallery.selection_changed.connect(self._show_state)

    def _show_state(self) -> None:
        marks = self._gallery.marks
        right = sum(marks.values())
        self.setVisible(bool(self._teaching.name))
        counts = tr("{right} right, {wrong} wrong", right=right, wrong=len(marks) - right)
        self.title.setText(dotted(tr("Teaching “{name}”", name=self._teaching.name), counts))
        self.text.setText(
            tr("Mark more to improve it. Keys: Y for right, N for wrong.")
            if right
            else tr("Find photos of it, select them and click Right.")
        )
        self.right.setEnabled(bool(len(self._gallery.selection)))
        self.wrong.setEnabled(self.right.isEnabled())
        self.matches.setEnabled(bool(right))
