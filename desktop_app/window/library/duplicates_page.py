"""Groups of copies, and the choice of which to keep."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QFrame, QStackedWidget

from core.engine import Engine
from core.progress import Control, OnProgress, Progress
from desktop_app.state.duplicate_choices import DuplicateChoices
from desktop_app.state.duplicate_wording import loss_texts
from desktop_app.state.summaries import progress_text
from desktop_app.state.wording import bytes_text, dotted, path_text, plural, tr
from desktop_app.window.browse.grid import MARGIN
from desktop_app.window.browse.results_page import HEADER_HEIGHT
from desktop_app.window.browse.thumbnails import Thumbnails
from desktop_app.window.browse.trash import move_to_trash
from desktop_app.window.library.card_list import CardList
from desktop_app.window.library.duplicate_card import DuplicateCard
from desktop_app.window.library.overview import Overview
from desktop_app.window.shell.controls import (
    ProgressLine,
    ShortLabel,
    button,
    column,
    frame,
    label,
    row,
    styled,
)
from desktop_app.window.shell.placard import Placard
from desktop_app.window.shell.services import Services

if TYPE_CHECKING:
    from core.duplicates.grouping import Group
    from core.duplicates.review import Review, Reviewer


def _reviewer(engine: Engine) -> Reviewer:
    from core.duplicates.review import Reviewer  # It loads the decoders, so only a lane calls this.

    return Reviewer(engine.catalogue, engine.files.gathered)


class DuplicatesPage(QFrame):
    def __init__(self, services: Services, overview: Overview, thumbnails: Thumbnails) -> None:
        super().__init__()
        styled(self, "page")
        self._services, self._overview, self._thumbnails = services, overview, thumbnails
        self._choices = DuplicateChoices()
        self._outdated = True
        self._job: Control | None = None  # While copies are being looked for, or checked for the trash.
        self.progress = ProgressLine(tr("Comparing copies"))
        self.progress.hide()
        self._stop = button(tr("Stop"), self._stop_by_hand)
        self._stop.hide()
        self.count, self._note = label(kind="heading"), ShortLabel(kind="muted")
        self.trash = button("", self._trash, "primary")
        self.tick_all = button("", self._tick_all)
        self._show_kept = button(tr("Show those I kept"), self._look_at_kept)
        self._show_kept.hide()
        header = frame(
            row(
                self.count,
                self._note,
                self.progress,
                self._stop,
                self._show_kept,
                self.tick_all,
                self.trash,
                margins=(MARGIN, 0, MARGIN, 0),
                grow=self._note,
            )
        )
        header.setFixedHeight(HEADER_HEIGHT)
        self.list = CardList(self._card, thumbnails)
        self.placard = Placard()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.placard)
        self._pages.addWidget(self.list)
        self.setLayout(column(header, self._pages, spacing=0))
        self.setFocusProxy(self.list)
        overview.photos_changed.connect(self._note_change)

    def look_if_outdated(self) -> None:
        if self._outdated:
            self._look()

    def show_reviews(self, reviews: list[Review]) -> None:
        self._outdated = False
        self._show(reviews)

    def stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._services.lanes.surveys.withdraw(self)
        self._job = None

    def _stop_by_hand(self) -> None:
        self._hold_keys()
        self.stop()
        self._show_totals()
        if not self._choices.reviews:
            self._outdated = True
            text = tr("What has been compared so far is remembered.")
            self.placard.display("copies", tr("Stopped"), text, [(tr("Go on"), self._look)])

    def _start(
        self,
        work: Callable[[OnProgress, Control], list[Review]],
        done: Callable[[list[Review]], object],
        failed: Callable[[Exception], object],
    ) -> None:
        """Runs a long job in place of any other, and shows its progress."""
        self.stop()
        lane, job = self._services.lanes.surveys, Control()
        self._job = job

        def report(progress: Progress) -> None:
            if self._job is job:
                self.progress.show_progress(progress)
                self._note.setText(progress_text(progress))

        def end(then: Callable[[Any], object], outcome: object) -> None:
            self._job = None
            self._hold_keys()
            self._show_totals()
            then(outcome)

        self._hold_keys()
        self._show_totals()
        lane.ask(
            lambda: work(lambda progress: lane.post(partial(report, progress)), job),
            partial(end, done),
            partial(end, failed),
            topic=self,
        )

    def _note_change(self) -> None:
        self._outdated = True

    def _look(self) -> None:
        engine = self._services.engine

        def find(on_progress: OnProgress, job: Control) -> list[Review]:
            return _reviewer(engine).review_all(engine.duplicates.groups(on_progress, job), on_progress, job)

        self.show_reviews([])
        self._start(find, self._show, self._fail)
        text = tr("Each one is checked against the original files. That is slow only the first time.")
        self.placard.display("copies", tr("Looking for copies…"), text)
        self._services.lanes.surveys.ask(lambda: engine.duplicates.any_kept(), self._show_kept.setVisible)

    def _look_at_kept(self) -> None:
        engine = self._services.engine
        self._services.lanes.jobs.commit(lambda: engine.duplicates.show_kept_again(), lambda _: self._look())

    def _fail(self, error: Exception) -> None:
        self.placard.display(
            "warning", tr("Copies can't be looked for"), str(error), [(tr("Try again"), self._look)]
        )

    def _show(self, reviews: list[Review]) -> None:
        self._hold_keys()
        self._choices.start_over(reviews)
        # A file may become readable again without any change in the catalogue.
        self._outdated |= any(review.has_unchecked for review in reviews)
        self.list.show_groups([review.group for review in reviews])
        self._show_totals()

    def _card(self, group: Group) -> DuplicateCard:
        keep_all = partial(self._keep_all, group)
        card = DuplicateCard(self._services, group, self._choices, self._thumbnails, keep_all)
        card.ticked.connect(self._show_totals)
        return card

    def _hold_keys(self) -> None:
        """Qt would hand them from a button that goes to whatever is next in the window, such as Back."""
        if (focused := self.window().focusWidget()) and self.isAncestorOf(focused):
            self.list.setFocus()

    def _show_totals(self) -> None:
        choices, status = self._choices, self._overview.status
        listed, groups, ticked = bool(choices.reviews), choices.undecided, len(choices.ticked)
        for card in self.list.cards.values():
            card.show_ticks()
        self.count.setText(plural("{n} group of copies", "{n} groups of copies", groups) if listed else "")
        note = tr("{size} ticked", size=bytes_text(choices.ticked_bytes)) if ticked else ""
        self._note.setText(dotted(note, tr("Only identical files start out ticked")) if groups else "")
        idle = self._job is None
        self.progress.show_progress(None)
        self._stop.setVisible(not idle)
        self.list.viewport().setEnabled(idle)
        self.tick_all.setText(tr("Untick all") if choices.all_ticked else tr("Tick all but the best"))
        self.tick_all.setEnabled(idle and bool(ticked or choices.all_spare))
        self.tick_all.setVisible(bool(groups))
        some = plural("Move {n} ticked to trash…", "Move {n} ticked to trash…", ticked)
        self.trash.setText(some if ticked else tr("Move ticked to trash…"))
        self.trash.setEnabled(idle and bool(ticked))
        self.trash.setVisible(bool(groups))
        self._pages.setCurrentWidget(self.list if listed else self.placard)
        text = tr("No photo is a copy of another, apart from those you chose to keep.")
        if status and status.pending:
            text = tr("Some photos are still being read, so copies may yet turn up.")
        self.placard.display("copies", tr("No duplicates"), text, [(tr("Look again"), self._look)])

    def _keep_all(self, group: Group) -> None:
        engine, ids = self._services.engine, [photo.id for photo in (*group.photos, *group.similar)]
        self._services.lanes.jobs.commit(lambda: engine.duplicates.keep_all(ids))
        self._hold_keys()
        self._choices.keep_whole(group)
        self._show_kept.show()
        self._outdated = True
        self._show_totals()

    def _tick_all(self) -> None:
        if self._choices.all_ticked:
            self._choices.untick_all()
        else:
            self._choices.tick_all()
            others = (
                review for review in self._choices.reviews if not self._choices.is_kept_whole(review.group)
            )
            if left := sum(len(review.photos) - 1 for review in others) - len(self._choices.ticked):
                self._services.messages.say(
                    plural(
                        "{n} more stays unticked. Its card says why.",
                        "{n} more stay unticked. Their cards say why.",
                        left,
                    )
                )
        self._show_totals()

    def _trash(self) -> None:
        """Looks at the disk again first, since files may have changed while the page was open."""
        engine, groups = self._services.engine, [review.group for review in self._choices.with_ticks()]
        self._start(
            lambda on_progress, job: _reviewer(engine).review(groups, on_progress, job, read_again=True),
            self._trash_reviewed,
            lambda error: self._services.messages.refuse(str(error)),
        )

    def _trash_reviewed(self, reviews: list[Review]) -> None:
        engine, choices = self._services.engine, self._choices
        unticked = choices.update(reviews)
        self._show_totals()
        if unticked:
            paths = [photo.path for review in reviews for photo in review.photos if photo.id in unticked]
            self.list.show_groups([review.group for review in choices.reviews])
            self._services.messages.tell(
                tr("Files have changed, so nothing was trashed"),
                tr("These are now unticked, as the copies that stay may lack something that they have."),
                [path_text(path) for path in paths],
            )
            return
        groups, going = [review.group for review in reviews], frozenset(choices.ticked)

        def losses() -> dict[int, str]:
            return loss_texts(_reviewer(engine).review(groups), going, engine.duplicates.confirmed)

        move_to_trash(self._services, sorted(going), choices.keepers(), self._look, losses=losses)
