"""What is left to do. It follows from the catalogue alone, which is why a run can resume anywhere."""

from collections.abc import Collection
from pathlib import Path

from core.analysers.declaration import Analyser
from core.analysers.registry import FIRST_PASS, OF_FILES, PASSES
from core.analysers.thumbnail import THUMBNAIL
from core.indexing.jobs import Job
from core.progress import Stage
from core.storage import analyses
from core.storage.catalogue import Catalogue, Connection


class Backlog:
    """The files that wait for one stage, newest first. The scan's stage hashes files and reads their tags."""

    def __init__(
        self,
        db: Connection,
        stage: Stage,
        models: dict[Analyser, Path | None],
        silent_folders: Collection[int],
    ) -> None:
        """`models` has each analyser that can run."""
        self._stage, self._models = stage, models
        of_pixels = [analyser for analyser in PASSES.get(stage, ()) if analyser in models]
        of_files = [analyser for analyser in OF_FILES if analyser in models]
        self._analysers = {*of_pixels, *(of_files if stage in (Stage.SCAN, FIRST_PASS) else ())}
        if stage is Stage.SCAN:
            self._files = analyses.files_to_inspect(db, of_files, silent_folders)
        else:
            self._files = analyses.files_to_decode(db, of_pixels, stage is FIRST_PASS, silent_folders)

    def __len__(self) -> int:
        return len(self._files)

    def take(self, catalogue: Catalogue) -> Job | None:
        """None if that file has left the library since."""
        file = self._files.pop()
        with catalogue.reading() as db:
            found = analyses.due_file(db, file)
        if found is None:
            return None
        now = tuple(analyser for analyser in found.due if analyser in self._analysers)
        may_be_resave = self._stage is Stage.SCAN and found.former_digest
        if may_be_resave and THUMBNAIL in found.due and THUMBNAIL in self._models:
            now += (THUMBNAIL,)  # It shows whether this is an edit or another picture.
        later = tuple(analyser for analyser in found.due if analyser not in now)
        models = {
            one: folder for one, folder in self._models.items() if one in now or one.name not in found.failed
        }
        return Job(
            self._stage,
            file,
            found.path,
            found.size,
            found.mtime_ns,
            found.ctime_ns,
            found.candidates,
            found.digest,
            found.former_digest,
            now,
            later,
            models,
        )
