"""What a worker does with a photo. Each step imports what it needs when the first such task comes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.indexing.jobs import Done, Job, Pixels, Task

if TYPE_CHECKING:
    from core.media.decode import Picture, Turn
    from core.models.siglip.encoders import ImageTower

Step = Callable[[Job, "Turn"], Done]


@cache
def tower(model: Path) -> ImageTower:
    from core.models.siglip.encoders import ImageTower

    return ImageTower(model, threads=1)


@cache
def step_for(task: Task, model: Path | None) -> Step:
    if task is Task.QUICK:
        return _quick_step(model)
    return _detail_step(model) if task is Task.DETAIL else _inspect_step()


def _inspect_step() -> Step:
    from core.media.metadata.combine import read_metadata
    from core.media.same_shot import check_companions
    from core.media.truncation import refuse_truncated

    def step(job: Job, turn: Turn) -> Done:
        refuse_truncated(job.path)
        verdict = check_companions(job.path, job.candidates)
        metadata = read_metadata(job.path, verdict.companions)
        problem = verdict.problem or metadata.companion_problem
        return Done(replace(metadata, companion_problem=problem), verdict=verdict)

    return step


def _quick_step(model: Path | None) -> Step:
    from core.analysers.embedding.encode import QUICK_SIDE, encode_quick
    from core.media.decode import decode
    from core.media.strips import bounded_side

    inspect = _inspect_step()
    if model:
        tower(model)  # Now, so that no photo is blamed if loading it ends the process.

    def step(job: Job, turn: Turn) -> Done:
        inspected = inspect(job, turn)
        picture = decode(job.path, partial(bounded_side, QUICK_SIDE), turn)
        if picture.has_thumbnail and job.has_detail:  # No detail pass will follow to redo it.
            from core.analysers.keypoints.encode import detail_side

            picture = decode(job.path, detail_side, turn, by_thumbnail=False)
        codes = {"quick": encode_quick(picture.image, tower(model))} if model else {}
        return replace(inspected, pixels=_pixels(picture), codes=codes)

    return step


def _detail_step(model: Path | None) -> Step:
    import cv2

    from core.analysers.embedding.encode import encode_quick
    from core.analysers.keypoints.encode import detail_side, encode_detail
    from core.media.decode import decode

    cv2.setNumThreads(1)

    def step(job: Job, turn: Turn) -> Done:
        picture = decode(job.path, detail_side, turn, by_thumbnail=False)
        codes = {"detail": encode_detail(picture.image)}
        if not picture.has_thumbnail:
            return Done(codes=codes)
        if model:  # The quick pass made do with the thumbnail, which costs box search a little.
            codes["quick"] = encode_quick(picture.image, tower(model))
        return Done(pixels=_pixels(picture), codes=codes)

    return step


def _pixels(picture: Picture) -> Pixels:
    from core.media.thumbnail import thumbnail

    return Pixels(picture.width, picture.height, picture.format, thumbnail(picture.image))
