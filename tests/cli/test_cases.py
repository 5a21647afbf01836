"""Each case of the shared data's cases/ folder, through the command line."""

import json
import os
import shutil
from datetime import datetime
from pathlib import Path

MODIFIED = datetime(2026, 1, 1, 12).timestamp()


def test_every_case(lookalike, with_model, shared_data, monkeypatch, tmp_path):
    cases = json.loads((shared_data / "cases" / "expected.json").read_text("utf-8"))
    failures = []
    for name, checks in cases.items():  # Each has a library of its own, since they share pictures.
        folder = Path(shutil.copytree(shared_data / "cases" / name, tmp_path / name / "photos"))
        for file in folder.rglob("*"):
            os.utime(file, (MODIFIED, MODIFIED))
        monkeypatch.setenv("LOOKALIKE_LIBRARY", str(tmp_path / name / "library"))
        lookalike("index", folder)
        for check in checks:
            found = _observe(lookalike, folder, check)
            failures += [
                (name, key, expected, found.get(key))
                for key, expected in check["expected"].items()
                if key not in found or not _holds(key, expected, found[key])
            ]
    assert not failures, "\n".join(map(str, failures))


def _observe(lookalike, folder, check):
    def relative(path):
        return Path(path).relative_to(folder).as_posix()

    if "show" in check:
        outcome = lookalike("show", folder / check["show"], "--json")
        return {} if outcome.status else outcome.json
    if "search" in check:
        return {"sure_includes": [relative(line) for line in lookalike("search", check["search"]).lines]}
    listed = [relative(line) for line in lookalike("duplicates").lines if line]
    return {"grouped": set(check["duplicates"]) <= set(listed), "not_first": listed[:1]}


def _holds(key, expected, found):
    match key:
        case "taken" | "place":
            return found.startswith(expected)
        case "companions":
            return len(found) == expected
        case "sure_includes":
            return expected in found
        case "not_first":
            return expected not in found
    return found == expected
