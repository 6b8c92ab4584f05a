"""A score is the same on every machine and under any load, or else it says that it may not be."""

import json
import shutil
import sys
from types import SimpleNamespace

import psutil
import pytest

from autograder.runner.grading import Grading
from autograder.runner.notes import NoteKind
from autograder.runner.results_file import write_results
from shared.execution import processes
from shared.execution.limits import ExitReason
from tests.autograder.runner.awkward import RIGHT, WRONG, Way, times


@pytest.fixture
def grade(graders, built):
    return lambda *cells, **options: graders("mini")(Way(list(cells)).notebook(built), **options)


@pytest.mark.parametrize(
    ("cell", "is_in_the_image"),
    [
        ("import rich", False),
        ("import importlib\nimportlib.import_module('rich')", False),
        ("import importlib.util\nassert importlib.util.find_spec('rich')", False),
        ("import autograder", False),
        ("import joblib, dateutil, PIL.Image", True),
        ("import pandas\npandas.DataFrame({'a': [1]}).style.to_html()", True),
        ("import tqdm.notebook\nlist(tqdm.notebook.tqdm([1]))", True),
    ],
)
def test_an_answer_has_the_images_packages_and_no_others(graders, built, cell, is_in_the_image):
    graded = graders("mini")(built.solution("mini").start_with("group_means", cell))
    assert graded.lost == (set() if is_in_the_image else {"group_means"})
    assert not graded.result.holds


@pytest.mark.parametrize(
    ("since", "cells"),
    [
        ((3, 12), [times('int(f"{ {"a": 1}["a"] }")')]),
        ((3, 12), [RIGHT.replace("(v, g)", "[T](v: T, g)")]),
        ((3, 12), ["from itertools import batched", times("len(list(batched([1], 1)))")]),
        (
            (3, 12),
            [
                "%%writefile new.py\nimport numpy as np\ntype G = int\n" + RIGHT,
                "from new import group_means",
            ],
        ),
        ((3, 12), ["box = {}", 'box["k"] = int(f"{ {"a": 1}["a"] }")', times("box['k']")]),
        ((3, 12), ["import math", times("math.sumprod([1], [1])")]),
        ((3, 13), ["import copy", times("bool(copy.replace)")]),
    ],
)
def test_what_an_older_python_lacks_holds_the_total(grade, since, cells):
    graded = grade(*cells)
    if sys.version_info >= since:
        assert graded.is_full
    else:
        assert [note.kind for note in graded.result.holds] == [NoteKind.OLDER_PYTHON]


@pytest.mark.parametrize("cell", [WRONG, RIGHT.replace("):", ")"), times("np.mena(1)")])
def test_an_ordinary_mistake_holds_nothing(grade, cell):
    assert not grade(cell).result.holds


def test_another_version_of_a_library_holds_a_total_that_lost_points(grade, monkeypatch):
    monkeypatch.setattr(
        "autograder.runner.environment.versions", lambda pins: pins | {"numpy": "1"}
    )
    assert [note.kind for note in grade(WRONG).result.holds] == [NoteKind.OTHER_PACKAGES]
    assert not grade(RIGHT).result.holds


@pytest.mark.parametrize(
    ("status", "share_of_a_core", "reason", "seconds"),
    [
        (psutil.STATUS_RUNNING, 1, ExitReason.TIME, 10),
        (psutil.STATUS_RUNNING, 0.05, ExitReason.TIME, 200),
        (psutil.STATUS_SLEEPING, 0, ExitReason.TIME, 20),
        (psutil.STATUS_RUNNING, 0.01, ExitReason.CLOCK, 300),
    ],
)
def test_waiting_for_a_core_uses_no_time(monkeypatch, status, share_of_a_core, reason, seconds):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(processes, "time", clock)
    process = psutil.Process()
    monkeypatch.setattr(process, "cpu_times", lambda: (clock.now * share_of_a_core, 0, 0, 0))
    monkeypatch.setattr(process, "status", lambda: status)
    watch = processes.Stopwatch(lambda: [process], cpu_seconds=10, clock_seconds=300)
    while (found := watch.look()) is None:
        clock.now += processes.LOOK_EVERY
    assert (found, round(clock.now)) == (reason, seconds)


@pytest.mark.parametrize(
    ("path", "changed"),
    [
        ("files/data/new.csv", {"group_means", "widest_gap"}),
        ("files/shared/__init__.py", {"group_means", "widest_gap"}),
        ("tests/cases/widest_gap.hidden.json", {"widest_gap"}),
    ],
)
def test_a_fingerprint_follows_the_content_that_it_depends_on(graders, tmp_path, path, changed):
    folder = shutil.copytree(graders("mini").grading.folder, tmp_path / "zip")
    (folder / path).parent.mkdir(exist_ok=True)
    fingerprints = []
    for content in ("1", "2"):
        (folder / path).write_text(content)
        grading = Grading(folder)
        fingerprints.append({name: grading.fingerprint_of(name) for name in grading.questions})
    assert {name for name, _ in fingerprints[0].items() - fingerprints[1].items()} == changed


def test_the_total_is_published_though_the_staff_entries_stay_hidden(grade, graders, tmp_path):
    def late(results):
        return results | {"score": 1.25}

    write_results(tmp_path / "results.json", grade(RIGHT).result, graders("mini").grading, late)
    tests = json.loads((tmp_path / "results.json").read_text())["tests"]
    assert any(test["visibility"] == "hidden" for test in tests)
    assert [test["visibility"] for test in tests if "1.25" in test["output"]] == ["after_published"]
