import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import resources

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]


def test_every_dependency_has_a_lower_bound():
    for group in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()):
        for requirement in map(Requirement, group):
            assert ">=" in {part.operator for part in requirement.specifier}, requirement


@pytest.mark.parametrize("name", [Requirement(line).name for line in PROJECT["dependencies"]])
def test_the_licence_of_each_dependency_is_listed(name):
    assert name.lower() in (resources.FOLDER / "licences.md").read_text("utf-8").lower()
