"""One course for all test processes. End-to-end tests use its real zips."""

import os
import sys

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MPLBACKEND="agg")
LEFT_OUT = os.path.join(os.path.dirname(__file__), "support", "left_out")
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [LEFT_OUT, os.environ.get("PYTHONPATH")]))
sys.path.insert(0, LEFT_OUT)

import pytest
from filelock import FileLock
from hypothesis import settings

from tests.support.course import Built, starter_course

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


# Long files start first, so that no process is left with one at the end. The first builds every
# unit, while the second needs none.
FIRST = ["units/test_run_all", "solutions", "test_release", "shared/desk", "units", "test_"]
FIRST += ["autograder/runner", "autograder/build"]


def place_in_order(item):
    starts = (item.nodeid.startswith(f"tests/{start}") for start in FIRST)
    return next((place for place, is_match in enumerate(starts) if is_match), len(FIRST))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=place_in_order)
    for item in items:
        if "built" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def common_folder(tmp_path_factory):
    """One folder for all test processes."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session", autouse=True)
def empty_cache(common_folder):
    os.environ["FAIRLAB_CACHE"] = str(common_folder / "cache")
    os.environ["FAIRLAB_HOME"] = str(common_folder / "home")


@pytest.fixture(scope="session")
def built(common_folder):
    folder = common_folder / "course"
    with FileLock(f"{folder}.lock"):
        if not (folder / "solutions").exists():
            starter_course(folder)
    built = Built(folder)
    built.dist("mini")
    return built


@pytest.fixture(scope="session")
def graders(built, tmp_path_factory):
    """A warm grader for each unit, made when it is first asked for."""
    with built.graders(tmp_path_factory.mktemp("graders")) as grader_of:
        yield grader_of
