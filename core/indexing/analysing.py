"""Runs a job's analysers in a worker, on one decode of the photo."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from core.analysers.declaration import Analyser, Input
from core.analysers.registry import FIRST_PASS, PASSES, SECOND_PASS
from core.errors import LookalikeError
from core.indexing.jobs import Done, Failed, Job, Phase, PictureInfo, Unavailable
from core.media.errors import UnreadablePhoto, cause, is_passing
from core.progress import Stage

if TYPE_CHECKING:
    from core.media.decode import Picture, Turn

Tell = Callable[[Phase | Analyser], None]


class AnalyserUnavailable(Exception):
    def __init__(self, analyser: Analyser, error: Exception) -> None:
        self.outcome = Unavailable(analyser, str(error) or type(error).__name__)


class LoadedAnalysers:
    """Loads each analyser when it is first needed, and keeps it."""

    def __init__(self) -> None:
        self._functions: dict[Analyser, Callable[[Any], Any]] = {}

    def load(self, analyser: Analyser, job: Job) -> Callable[[Any], Any]:
        if analyser not in self._functions:
            try:
                self._functions[analyser] = analyser.load(job.models[analyser])
            except Exception as error:
                raise AnalyserUnavailable(analyser, error) from error
        return self._functions[analyser]

    def unload_models(self) -> None:
        self._functions = {one: function for one, function in self._functions.items() if not one.model}

    def run(self, job: Job, turn: Turn, tell: Tell) -> Done:
        done = Done()
        for analyser in job.analysers:
            if analyser.input is Input.FILES:
                self._apply(analyser, (job.path, *job.candidates), job, done, tell)
        if of_pixels := [analyser for analyser in job.analysers if analyser.input is Input.PIXELS]:
            tell(Phase.DECODING)
            picture = _decode(job, turn)
            done.picture = PictureInfo(picture.width, picture.height, picture.format)
            if picture.has_thumbnail and job.stage is SECOND_PASS:  # The first pass saw only the preview.
                of_pixels += [analyser for analyser in PASSES[FIRST_PASS] if analyser in job.models]
            for analyser in of_pixels:
                self._apply(analyser, picture, job, done, tell)
        return done

    def _apply(self, analyser: Analyser, argument: object, job: Job, done: Done, tell: Tell) -> None:
        tell(analyser)
        function = self.load(analyser, job)
        try:
            done.results[analyser] = function(argument)
        except UnreadablePhoto:
            raise
        except LookalikeError as error:  # Its model is at fault.
            raise AnalyserUnavailable(analyser, error) from error
        except Exception as error:
            why = cause(error) if isinstance(error, OSError) else " ".join(str(error).split())
            reason = f"the {analyser.name} analysis failed: {why or type(error).__name__}"
            done.failures.append(Failed(reason, is_passing(error), analyser=analyser))


def _decode(job: Job, turn: Turn) -> Picture:
    """The first pass may read an embedded preview, but only if the second pass will redo its work."""
    from core.media.decode import decode

    if job.stage is Stage.SCAN:
        return decode(job.path, _side_for(FIRST_PASS), turn)
    if job.stage is not FIRST_PASS:
        return decode(job.path, _side_for(job.stage), turn, by_thumbnail=False)
    picture = decode(job.path, _side_for(FIRST_PASS), turn)
    if picture.has_thumbnail and not set(job.due_later) & set(PASSES[SECOND_PASS]):
        return decode(job.path, _side_for(SECOND_PASS), turn, by_thumbnail=False)
    return picture


def _side_for(stage: Stage) -> Callable[[tuple[int, int]], int]:
    """Enough for every analyser of the pass, due or not, so that a result never depends on the others."""
    return lambda size: max(analyser.side(size) for analyser in PASSES[stage])
