"""Runs the README's first two commands on a fresh clone, in a bare Debian tree with only Python and git."""

import json
import re
import shlex
import subprocess
from pathlib import Path
from typing import Annotated

import typer

from bare_tree import BareTree, isolate_this_script
from sample_photos import photo_of
from screen import Screen

ROOT = Path(__file__).resolve().parents[2]
CLONE = "/root/lookalike"


def check(work: Path, tests: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """WORK keeps the bare tree, the downloads and the screenshots. TESTS go to pytest. Run it as root."""
    isolate_this_script()
    tree = BareTree(work)
    tree.install("python3", "git")
    tree.share(work / "pip", "/root/.cache/pip")
    subprocess.run(["git", "bundle", "create", "-q", tree.path("/tmp/git"), "HEAD"], cwd=ROOT, check=True)
    tree.run("git", "-c", "advice.detachedHead=false", "clone", "-q", "/tmp/git", CLONE)
    block = re.findall(r"```sh\n(.*?)```", tree.path(f"{CLONE}/README.md").read_text(), re.DOTALL)[0]
    start, test = (["env", "-C", CLONE, *shlex.split(line, comments=True)] for line in block.splitlines())
    use_the_app(tree, Screen(work / "screenshots"), start)
    subprocess.run(tree.command(*test, *tests or ()), check=True)
    print("The README's commands work.")


def use_the_app(tree: BareTree, screen: Screen, start: list[str]) -> None:
    def is_indexed() -> bool:
        tree.assert_no_logged_errors()
        status = json.loads(tree.run(*start, "status", "--json"))
        return (status["photos"], status["pending"]) == (2, 0)

    tree.path("/root/Pictures").mkdir()
    for number, subject in enumerate(("Horse", "Kitten")):
        photo_of(subject).save(tree.path(f"/root/Pictures/{number}.jpg"))
    tree.environment["DISPLAY"] = screen.display
    with subprocess.Popen(tree.command(*start)) as window:
        try:
            screen.wait_for("readme-1-started", lambda: screen.window() or window.poll() is not None, 1200)
            assert window.poll() is None
            tree.run(*start, "/root/Pictures")  # The open window takes it, and downloads the model.
            screen.wait_for("readme-2-indexed", is_indexed, 1200)
            assert tree.run(*start, "search", "a young cat").splitlines()[0] == "/root/Pictures/1.jpg"
        finally:
            window.terminate()


if __name__ == "__main__":
    typer.run(check)
