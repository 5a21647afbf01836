"""A bar of suggested searches, shown while the sample photos are in the library."""

from functools import partial

from PySide6.QtWidgets import QFrame

from core import Box, Example, Query
from desktop_app.state.wording import tr
from desktop_app.window.library.folder_commands import FolderCommands
from desktop_app.window.library.overview import Overview
from desktop_app.window.search.searches import Searches
from desktop_app.window.services import Services
from desktop_app.window.widgets.controls import button, label, row, styled
from desktop_app.window.widgets.pills import Pills


class SamplesBar(QFrame):
    def __init__(
        self, services: Services, overview: Overview, folders: FolderCommands, searches: Searches
    ) -> None:
        super().__init__()
        styled(self, "banner")
        folder = services.engine.samples.folder
        castle = Example(folder / "sample-02.webp")
        statue = Example(folder / "sample-04.webp", Box(230, 20, 220, 440))
        queries = {
            tr("“birds”"): Query(tr("birds")),
            tr("photos like a castle"): Query(like=(castle,)),
            tr("a box around a statue"): Query(like=(statue,)),
        }
        tries = Pills()
        tries.offer([(text, partial(searches.go, query)) for text, query in queries.items()], kind="")
        remove = button(tr("Remove samples"), partial(folders.remove, folder), "link")
        self.setLayout(row(label(tr("Try"), "strong"), tries, remove, margins=(16, 8, 12, 8), grow=tries))
        self.hide()
        overview.changed.connect(lambda: self.setVisible(overview.has(folder)))
