"""A dismissable strip that reports an ongoing condition, with optional buttons and progress."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame

from core import Progress
from desktop_app.state.wording import readable, tr
from desktop_app.window.widgets.controls import (
    Choice,
    ProgressLine,
    button,
    clear_layout,
    column,
    icon_button,
    label,
    row,
    styled,
)


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.text = label(kind="strong", wrap=True), label(wrap=True)
        self._progress = ProgressLine(tr("Progress"))
        self._buttons = row()
        self._choices: Sequence[Choice] = ()
        words = column(self.title, self.text, spacing=2)
        dismiss = icon_button("close", tr("Dismiss"), self.hide, side=14)
        parts = (words, self._progress, self._buttons, dismiss)
        self.setLayout(row(*parts, margins=(16, 8, 12, 8), spacing=12, grow=words))
        self.hide()

    def display(
        self,
        title: str,
        text: str,
        choices: Sequence[Choice] = (),
        progress: Progress | None = None,
        caution: bool = False,
    ) -> None:
        styled(self, "caution" if caution else "banner")
        self.title.setText(title)
        self.text.setText(readable(text))
        self._progress.show_progress(progress)
        if choices != self._choices:  # Recreating a button during a click would lose the click.
            self._choices = choices
            clear_layout(self._buttons)
            for choice in choices:
                self._buttons.addWidget(button(*choice))
        self.show()
