"""What the user is told of a prepared model that is all there and still doesn't work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.errors import LookalikeError
from core.models.store import BUILT_IN


def damaged_model(folder: Path, fault: str) -> LookalikeError:
    remedy = (
        "Install Lookalike again" if folder.parent == BUILT_IN else "Delete that folder to download it again"
    )
    return LookalikeError(f"The model in {folder} {fault}. {remedy}.")


@contextmanager
def loading_model(folder: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # ONNX Runtime's errors have no nearer base class.
        raise damaged_model(folder, f"can't be loaded ({' '.join(str(error).split())})") from error
