"""The image, the lock and an installed fairlab have one version of each package."""

import ast
import sys
from importlib.metadata import packages_distributions

import pytest
import tomli
from packaging.utils import canonicalize_name

from autograder.build.imports import imported
from autograder.build.libraries import LOCK, image_packages
from shared.installer import SUITABLE_PYTHONS, read_pins
from tests.support.course import ROOT

PROJECT = tomli.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_the_lock_has_one_version_of_each_package():
    assert len(read_pins(LOCK.read_text())) == len(LOCK.read_text().splitlines())


@pytest.mark.parametrize(("modules", "extra"), [([], None), (["torch"], "hw3")])
def test_installing_fairlab_gives_the_images_version_of_every_package(modules, extra):
    lines = PROJECT["dependencies"] + PROJECT["optional-dependencies"].get(extra, [])
    assert read_pins("\n".join(lines)) == image_packages(modules)


def test_fairlab_installs_on_the_pythons_that_make_accepts():
    assert PROJECT["requires-python"] == SUITABLE_PYTHONS


def test_a_units_own_library_comes_with_all_that_it_requires():
    assert image_packages(["flask"]).keys() - image_packages().keys() >= {"flask", "werkzeug"}


def test_the_image_has_every_library_that_grading_imports():
    engine = ["autograder/runner", "shared/execution", "shared/feedback", "shared/notebook"]
    paths = [path for folder in engine for path in (ROOT / folder).rglob("*.py")]
    names = {name.split(".")[0] for path in paths for name in imported(ast.parse(path.read_text()))}
    installed = packages_distributions()
    names -= {"autograder", "shared", *sys.stdlib_module_names}
    needed = {canonicalize_name(installed[name][0]) for name in names & installed.keys()}
    assert needed - image_packages(["torch"]).keys() == set()
