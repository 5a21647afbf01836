"""Where a bundle starts: the window, the command line, and each worker process."""

import multiprocessing
import os
import sys

from desktop_app.cli import main


def hide_bundle_from_children() -> None:
    """A viewer or file manager that Lookalike opens must load the system's libraries, not the bundle's."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # A worker then sets its own path up again.
    else:
        for variable in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
            os.environ.pop(variable, None)


if __name__ == "__main__":
    multiprocessing.freeze_support()
    hide_bundle_from_children()
    sys.exit(main())
