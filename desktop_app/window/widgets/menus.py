"""Builds menus and shortcuts from a table of commands, and keeps them enabled as they apply."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from desktop_app.window.widgets.controls import tooltip
from desktop_app.window.widgets.theme import icon


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[[], object]
    keys: Sequence[str | QKeySequence.StandardKey] = ()
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    within: Sequence[QWidget] = ()  # If given, the shortcut works only while one of these has the focus.
    icon: str = ""
    role: QAction.MenuRole = QAction.MenuRole.NoRole


@dataclass(frozen=True)
class Menu:
    title: str
    items: "Sequence[Command | Menu | None]"  # None is a dividing line.


class Menus:
    def __init__(self, window: QMainWindow, table: Iterable[Menu]) -> None:
        self._window = window
        self._commands: list[Command] = []
        self.actions: dict[str, QAction] = {}
        for menu in table:
            self._fill(window.menuBar().addMenu(menu.title), menu)
        self.update()

    def update(self) -> None:
        for command in self._commands:
            action = self.actions[command.name]
            action.setEnabled(bool(command.enabled()))
            if command.checked:
                action.setChecked(command.checked())

    def pop_up(self, names: Iterable[str | None], at: QPoint) -> None:
        """Shows a context menu of the named commands, without the disabled ones."""
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name in names:
            if name is None:
                menu.addSeparator()
            elif self.actions[name].isEnabled():
                menu.addAction(self.actions[name])
        menu.popup(at)

    def _fill(self, widget: QMenu, menu: Menu) -> None:
        for item in menu.items:
            if item is None:
                widget.addSeparator()
            elif isinstance(item, Menu):
                self._fill(widget.addMenu(item.title), item)
            else:
                widget.addAction(self._action(item))

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._window, checkable=command.checked is not None)
        action.setMenuRole(command.role)
        bindings = (
            [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            for key in command.keys
        )
        # Remove duplicates: Qt treats a key that is bound twice as ambiguous, and ignores it.
        action.setShortcuts(list({key.toString(): key for keys in bindings for key in keys}.values()))
        if command.within:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        for widget in command.within:
            widget.addAction(action)
        if command.icon:
            action.setIcon(icon(command.icon))
            action.setIconVisibleInMenu(False)
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(tooltip(f"{action.iconText()}  {keys}"))
        action.triggered.connect(lambda: self._run(command))
        self._commands.append(command)
        self.actions[command.name] = action
        return action

    def _run(self, command: Command) -> None:
        command.run()
        self.update()
