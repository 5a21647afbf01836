import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def pictures(with_model, photo_of):
    Path("Pictures/Lisbon 2019").mkdir(parents=True)
    for subject, folder in [("cat", "Pictures"), ("coffee", "Pictures"), ("temple", "Pictures/Lisbon 2019")]:
        shutil.copy(photo_of[subject], f"{folder}/{subject}.jpg")


def test_the_examples_run_in_order(lookalike):
    for line in "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)).splitlines():
        match [os.path.expandvars(word) for word in shlex.split(line)]:
            case ["lookalike", *arguments]:
                outcome = lookalike(*arguments)
                assert outcome.status == 0, f"{line}: {outcome.err}"
                assert outcome.out or arguments[0] != "search", f"{line}: {outcome.err}"
            case ["echo", text, ">" | ">>", file]:
                with open(file, "a") as stream:
                    print(text, file=stream)
            case ["mv", old, new]:
                os.rename(old, new)
            case _:
                pytest.fail(f"This test can't run: {line}")
    assert lookalike("status", "--json").json["photos"] == 0


def test_the_json_has_the_keys_that_are_listed(lookalike):
    lookalike("index", "Pictures", "--quick", "--workers", 1)
    rows = re.findall(r"^\| `(.*?)` \| (.*) \|$", PAGE.split("## JSON")[1].split("## ")[0], re.MULTILINE)
    assert len(rows) >= 10
    for command, keys in rows:
        assert set(lookalike(*command.split(), "--json").json) - {"notice"} == set(re.findall(r"\w+", keys))
