"""Moving photos to the trash, once the user has seen every file that would go."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from desktop_app.state.wording import path_text, plural, tr
from desktop_app.window.shell.services import Services

if TYPE_CHECKING:
    from core.library.file_actions import Failure, TrashPlan


def failure_lines(failures: Iterable[Failure]) -> list[str]:
    return [f"{path_text(path)}: {reason}" for path, reason in failures]


def move_to_trash(
    services: Services,
    ids: Iterable[int],
    keep_ids: list[int],
    then: Callable[[], object],
    losses: Callable[[], Mapping[int, str]] | None = None,
) -> None:
    """`keep_ids` are the copies that must prove sound before anything goes.

    `losses` runs off the main thread, and says by photo id what only that file has.
    """
    engine, messages = services.engine, services.messages

    def prepare() -> tuple[TrashPlan, list[str], list[str]]:
        plan = engine.files.plan_trash(ids)
        lost = losses() if losses else {}
        notes = {photo.path: f": {lost[photo.id]}" for photo in plan.photos if lost.get(photo.id)}
        return (
            plan,
            [path_text(path) + notes.get(path, "") for path in plan.files],
            failure_lines(plan.refusals),
        )

    def ask(plan: TrashPlan, lines: list[str], refusals: list[str]) -> None:
        if not plan.photos:
            messages.tell(
                tr("Nothing can be moved to the trash"),
                tr("Lookalike never deletes a file for good."),
                refusals,
            )
            return
        title = plural("Move {n} photo to the trash?", "Move {n} photos to the trash?", len(plan.photos))
        text = [tr("What is in the trash can be restored.")]
        if others := len(lines) - len(plan.photos):
            text.append(
                plural(
                    "{n} more file goes too: a RAW partner, a sidecar or a video.",
                    "{n} more files go too: RAW partners, sidecars or videos.",
                    others,
                )
            )
        if refusals:
            text.append(
                plural("{n} photo can't go, and stays.", "{n} photos can't go, and stay.", len(refusals))
            )
            lines += ["", tr("Staying:"), *refusals]
        messages.confirm(title, " ".join(text), tr("Move to trash"), lambda: carry_out(plan), lines)

    def carry_out(plan: TrashPlan) -> None:
        services.lanes.files.commit(
            lambda: failure_lines(engine.files.trash(plan, keep_ids)), lambda failures: report(plan, failures)
        )

    def report(plan: TrashPlan, failures: list[str]) -> None:
        if failures:
            messages.tell(
                tr("Not everything was moved to the trash"), tr("These stand in the way:"), failures
            )
        else:
            messages.say(
                plural("Moved {n} photo to the trash", "Moved {n} photos to the trash", len(plan.photos))
            )
        then()

    if services.lanes.files.busy:
        messages.say(tr("Waiting for another job to finish first…"))
    services.lanes.files.ask(prepare, lambda prepared: ask(*prepared))
