"""The folder that holds the prepared model, and the ways to fill it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

import resources
from core.errors import LookalikeError
from core.features.model_files import PREPARED_FILES, PREPARED_VERSION, WEIGHTS, earlier_versions
from core.features.model_source import REPOSITORY, SOURCE_FILES, ModelUnavailable, require_space
from core.progress import Control, OnProgress, Progress, Stage

__all__ = ["ModelStore", "ModelUnavailable", "built_in_folder"]

BUILT_IN = resources.FOLDER / "model"  # Only a bundle has it.
PREPARED_BYTES = 500_000_000  # With some room to spare.


class ModelStore:
    """Deletes nothing in its folder but what it wrote there, so any folder of the user's will do."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._output = _output_folder(folder)
        self.prepared = self._output / PREPARED_VERSION
        self._downloads = self._output / "lookalike-download"
        self._unfinished = self._output / "lookalike-unfinished"

    @property
    def ready(self) -> bool:
        return all(os.path.isfile(self.prepared / name) for name in PREPARED_FILES)

    def fetch(self, on_progress: OnProgress = lambda _: None, control: Control | None = None) -> None:
        """Makes the model ready: from the published files if the folder has them, else by download."""
        if self.ready:
            return
        control = control or Control()
        with self._sole_writer(on_progress, control):
            if self.ready:
                return
            if all(file.is_in(self.folder) for file in SOURCE_FILES):
                self._prepare(self.folder, on_progress, control)
                return
            from core.features.model_download import download

            download(SOURCE_FILES, self._downloads, on_progress, control, spare_bytes=PREPARED_BYTES)
            self._prepare(self._downloads, on_progress, control)

    def adopt(
        self, source_folder: Path, on_progress: OnProgress = lambda _: None, control: Control | None = None
    ) -> None:
        """Makes the model ready from a copy of its repository, or from another model folder."""
        if self.ready:
            return
        control = control or Control()
        other = ModelStore(source_folder.parent if source_folder.name == PREPARED_VERSION else source_folder)
        with self._sole_writer(on_progress, control):
            if self.ready:
                return
            if other.ready:
                self._copy(other.prepared, on_progress, control)
                return
            on_progress(Progress(Stage.PREPARE, 0, 0))
            for file in SOURCE_FILES:
                if not file.is_in(source_folder):
                    path = source_folder / file.name
                    fault = "is damaged or of another model" if path.exists() else "is missing"
                    raise LookalikeError(f"{path} {fault}. Choose a folder with the files of {REPOSITORY}.")
            self._prepare(source_folder, on_progress, control)

    def _prepare(self, source: Path, on_progress: OnProgress, control: Control) -> None:
        from core.features.prepare import prepare

        def on_step(done: int, total: int) -> None:
            on_progress(Progress(Stage.PREPARE, done, total))
            control.checkpoint()

        with self._publishing() as target:
            on_step(0, 0)
            prepare(source, target, on_step)

    def _copy(self, source: Path, on_progress: OnProgress, control: Control) -> None:
        with self._publishing() as target:
            for done, name in enumerate(PREPARED_FILES):
                on_progress(Progress(Stage.PREPARE, done, len(PREPARED_FILES)))
                control.checkpoint()
                shutil.copyfile(source / name, target / name)

    @contextmanager
    def _publishing(self) -> Iterator[Path]:
        """Gives an empty folder, which becomes the prepared one whole or not at all."""
        _remove(self._unfinished)
        require_space(self._output, PREPARED_BYTES)
        self._unfinished.mkdir()
        try:
            yield self._unfinished
            for name in PREPARED_FILES:
                with (self._unfinished / name).open("r+b") as file:
                    os.fsync(file.fileno())
            _remove(self.prepared)  # It lacks a file, if it is there.
            self._unfinished.rename(self.prepared)
        finally:
            _remove(self._unfinished)
        _remove(self._downloads)
        for version in earlier_versions():
            if os.path.isfile(self._output / version / WEIGHTS):
                _remove(self._output / version)

    @contextmanager
    def _sole_writer(self, on_progress: OnProgress, control: Control) -> Iterator[None]:
        """Waits for any other process that is filling the folder, and shows how far that one is."""
        from filelock import FileLock, Timeout

        if self.folder == BUILT_IN:
            raise ModelUnavailable(
                f"A part of the model is missing from {BUILT_IN}. Install Lookalike again."
            )
        try:
            self._output.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self._output / "lookalike.lock")
            while not lock.is_locked:
                control.checkpoint()
                try:
                    lock.acquire(timeout=0.25)
                except Timeout:
                    on_progress(self._progress_on_disk())
            try:
                yield
            finally:
                lock.release()
        except OSError as error:
            raise ModelUnavailable(f"The model can't be set up in {self._output}: {error}") from error

    def _progress_on_disk(self) -> Progress:
        if self._unfinished.exists() or self.ready or not self._downloads.exists():
            return Progress(Stage.PREPARE, 0, 0)
        done = sum(file.bytes_in(self._downloads) for file in SOURCE_FILES)
        return Progress(Stage.DOWNLOAD, done, sum(file.size for file in SOURCE_FILES))


def built_in_folder() -> Path | None:
    """A bundle uses no other model, and so needs no code to download or prepare one."""
    return BUILT_IN if BUILT_IN.is_dir() else None


def _output_folder(folder: Path) -> Path:
    """A read-only copy of the model's repository is prepared into the user's cache."""
    published = all(os.path.isfile(folder / file.name) for file in SOURCE_FILES)
    if published and not os.access(folder, os.W_OK) and not os.path.isdir(folder / PREPARED_VERSION):
        return platformdirs.user_cache_path("lookalike", appauthor=False)
    return folder


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
