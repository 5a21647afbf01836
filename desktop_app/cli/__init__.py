"""The command line. It imports no Qt until it opens the window."""

import sys
from collections.abc import Sequence

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command and gives its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    # Imports are deferred: each indexing worker loads this module, and a double click needs no parser.
    try:
        if list(arguments) in ([], ["open"]):
            from desktop_app.window.app.launch import launch

            return launch([], None)
        from desktop_app.cli.app import run

        return run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        from desktop_app.cli.output import explained, say

        say(f"lookalike: {explained(error)}")
        return 1
