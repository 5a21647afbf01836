"""Puts the parts in their places, and remembers where they were."""

from PySide6.QtCore import QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QGuiApplication, QMouseEvent
from PySide6.QtWidgets import QMainWindow, QSlider, QSplitter

from core.engine import Engine
from core.query.query import Example
from desktop_app.state.wording import tr
from desktop_app.window.browse.details import Details
from desktop_app.window.browse.grid import LARGEST_ROW, SMALLEST_ROW
from desktop_app.window.browse.photo_commands import PhotoCommands
from desktop_app.window.commands import PHOTO_MENU, command_table
from desktop_app.window.library.dialogs import ProblemsDialog
from desktop_app.window.parts import Parts
from desktop_app.window.search.field import SearchField
from desktop_app.window.shell.controls import action_button, column, frame, icon_label, row
from desktop_app.window.shell.drop_target import DropTarget
from desktop_app.window.shell.lanes import Lanes
from desktop_app.window.shell.menus import Menus
from desktop_app.window.shell.messages import Messages, present
from desktop_app.window.shell.preferences import Preferences
from desktop_app.window.shell.services import Services
from desktop_app.window.shell.theme import apply_theme, icon
from desktop_app.window.sidebar import Sidebar
from desktop_app.window.stage import Stage
from desktop_app.window.status_bar import StatusBar

FIRST_SIZE = QSize(1280, 800)
SIZE_STEP = 30
FIRST_PHOTOS_MS = 700  # The longest that other work waits for them.


class MainWindow(QMainWindow):
    def __init__(self, engine: Engine, settings: QSettings) -> None:
        super().__init__()
        self._preferences = Preferences(settings)
        self._follow_theme()
        self.setWindowTitle("Lookalike")
        self.setWindowIcon(icon("lookalike"))
        self.services = services = Services(engine, Lanes(), Messages(self), self._preferences)
        self.parts = parts = Parts(services, self)
        self.field = SearchField(services, parts.searches, parts.arrivals)
        self.stage = Stage(parts)
        self.photos = PhotoCommands(services, parts.gallery, parts.searches, self.stage.grid)
        self.sidebar = Sidebar(parts, self.stage)
        self.details = Details(services, parts.gallery, parts.spotlight, parts.searches, self.photos)
        self.status = StatusBar(parts, self.show_problems)
        self.size_slider = QSlider(Qt.Orientation.Horizontal)
        self.menus = Menus(self, command_table(self))
        self._starting = QTimer(self, singleShot=True, interval=FIRST_PHOTOS_MS)
        self._arrange()
        self._connect()
        parts.searches.show_all()
        self.field.setFocus()

    def show_problems(self) -> None:
        present(ProblemsDialog(self.services, self.parts.overview, self.parts.folders))

    def zoom(self, steps: int) -> None:
        if self.stage.page is self.stage.viewer:
            self.stage.viewer.zoom(steps)
        else:
            self._resize_photos(steps * SIZE_STEP)

    def toggle_sidebar(self) -> None:
        self._preferences.sidebar_shown = not self._preferences.sidebar_shown
        self._show_panes()

    def toggle_details(self) -> None:
        self._preferences.details_shown = not self._preferences.details_shown
        self._show_panes()

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if name := {Qt.MouseButton.BackButton: "back", Qt.MouseButton.ForwardButton: "forward"}.get(
            event.button()
        ):
            self.menus.actions[name].trigger()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.parts.copying.running:
            event.ignore()
            self.services.messages.confirm(
                tr("Photos are still being copied"),
                tr("If you close Lookalike now, the copies made so far stay and the rest are not made."),
                tr("Stop and Close"),
                self._stop_and_close,
            )
            return
        self._preferences.geometry = self.saveGeometry()
        self._preferences.panes = self._panes.saveState()
        self._preferences.settings.sync()
        self.stage.duplicates.stop()
        self.parts.close()

    def _stop_and_close(self) -> None:
        self.parts.copying.stop()
        self.close()

    def _arrange(self) -> None:
        self.size_slider.setRange(SMALLEST_ROW, LARGEST_ROW)
        self.size_slider.setValue(self.stage.grid.row_height)
        self.size_slider.setSingleStep(10)
        self.size_slider.setPageStep(SIZE_STEP)
        self.size_slider.setFixedWidth(90)
        self.size_slider.setAccessibleName(tr("Size of the photos"))
        self.size_slider.setToolTip(tr("Size of the photos"))
        back, forward, save, details = (
            action_button(self.menus.actions[name]) for name in ("back", "forward", "save", "details")
        )
        sizing = row(icon_label("smaller", 14), self.size_slider, icon_label("larger", 14), spacing=4)
        tools = (row(back, forward, spacing=0), self.field, save, sizing, details)
        self._top = frame(row(*tools, margins=(10, 6, 12, 8), spacing=10, grow=self.field), "bar")
        self._panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        for pane in (self.sidebar, self.stage, self.details):
            self._panes.addWidget(pane)
        self._panes.setStretchFactor(1, 1)
        if not self._panes.restoreState(self._preferences.panes):
            self._panes.setSizes([200, 700, 290])
        content = frame(column(self._top, self._panes, spacing=0, grow=self._panes))
        self.setCentralWidget(content)
        self.setStatusBar(self.status)
        self.drop_target = DropTarget(content, self.parts.arrivals, self.parts.searches)
        self.setTabOrder(self.field.edit, self.stage.grid)
        if not self.restoreGeometry(self._preferences.geometry):
            self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() * 0.9))
            if self.height() < FIRST_SIZE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self._show_panes()

    def _connect(self) -> None:
        parts, stage, grid_input = self.parts, self.stage, self.stage.grid_input
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self.size_slider.valueChanged.connect(stage.grid.set_row_height)
        self.field.left.connect(stage.enter)
        self.field.example_clicked.connect(self._view_example)
        grid_input.dragged.connect(self.photos.drag)
        grid_input.typed.connect(self.field.type_over)
        grid_input.zoomed.connect(self._resize_photos)
        for source in (grid_input, stage.viewer):
            source.menu_wanted.connect(lambda at: self.menus.pop_up(PHOTO_MENU, at))
        self._starting.timeout.connect(parts.begin, Qt.ConnectionType.SingleShotConnection)
        stage.grid.filled.connect(lambda: self._starting.start(0), Qt.ConnectionType.SingleShotConnection)
        parts.searches.state_changed.connect(self._starting.start, Qt.ConnectionType.SingleShotConnection)
        stage.changed.connect(self._show_panes)
        for signal in (
            stage.changed,
            parts.searches.query_changed,
            parts.searches.state_changed,
            parts.gallery.selection_changed,
            parts.overview.changed,
            parts.teaching.changed,
            parts.indexing.changed,
            parts.model.changed,
        ):
            signal.connect(self._update_menus)

    def _update_menus(self) -> None:
        self.menus.update()

    def _follow_theme(self) -> None:
        apply_theme(self._preferences.appearance)

    def _resize_photos(self, by: int) -> None:
        self.size_slider.setValue(self.size_slider.value() + by)

    def _view_example(self, example: Example) -> None:
        self.parts.spotlight.point_at(example)
        self.stage.show_viewer()

    def _show_panes(self) -> None:
        stage, arriving = self.stage, self._top.isHidden() and self.isVisible()
        started, viewing = stage.page is not stage.welcome, stage.page is stage.viewer
        self._top.setVisible(started)
        self.status.setVisible(started)
        self.sidebar.setVisible(self._preferences.sidebar_shown and started and not viewing)
        self.details.setVisible(self._preferences.details_shown and stage.shows_photos)
        self.details.show_preview(not viewing)
        self.size_slider.setEnabled(stage.page is stage.results)
        if arriving and started:
            self.field.setFocus()
