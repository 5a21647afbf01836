"""Shown when there is nothing to list: an icon, the reason, and buttons for what to do next."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from desktop_app.state.wording import readable
from desktop_app.window.widgets.controls import (
    STRETCH,
    Choice,
    button,
    clear_layout,
    column,
    label,
    row,
    styled,
)
from desktop_app.window.widgets.theme import icon

WIDEST_TEXT = 540


class EmptyState(QFrame):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "page")
        self._picture = label()
        self.title = label(kind="title", wrap=True)
        self.text, self.footnote = label(kind="muted", wrap=True), label(kind="muted", wrap=True)
        for part in (self._picture, self.title, self.text, self.footnote):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = row(margins=(0, 8, 0, 8))
        self._choices: Sequence[Choice] = ()
        buttons = row(STRETCH, self._buttons, STRETCH)
        parts = (self._picture, self.title, self.text, buttons, self.footnote)
        middle = QFrame()
        middle.setMaximumWidth(WIDEST_TEXT)
        middle.setLayout(column(STRETCH, *parts, STRETCH, spacing=12))
        self.setLayout(row(middle, margins=(24, 8, 24, 32)))

    def display(
        self, icon_name: str, title: str, text: str, choices: Sequence[Choice] = (), side: int = 56
    ) -> None:
        self._picture.setPixmap(icon(icon_name).pixmap(side, side))
        self.title.setText(title)
        self.text.setText(readable(text))
        if choices != self._choices:
            self._choices = choices
            clear_layout(self._buttons)
            buttons = [
                button(*choice, kind="" if place else "primary") for place, choice in enumerate(choices)
            ]
            for made in buttons:
                self._buttons.addWidget(made)
            if buttons:
                self.setFocusProxy(buttons[0])
