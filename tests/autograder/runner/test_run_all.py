"""An answer that is right after Run All gets its points. A real kernel says which are right."""

import json
import random
from pathlib import Path

import pytest

from autograder.questions.lab4 import reweigh
from autograder.runner.notes import NoteKind
from tests.autograder.runner.awkward import AWKWARD, DEMO, RIGHT, WRONG, Way, block, times
from tests.support.course import ROOT, write_upload
from tests.support.notebooks import Notebook
from tests.support.running import run_all

INPUTS = Path(__file__).with_name("inputs")
PROBES = json.loads((INPUTS / "run-all.json").read_text())
LAB6 = json.loads((INPUTS / "lab6-notebooks.json").read_text())
SEEDS = range(40)

# Where a factor is kept: how it is made, how it is read, and the ways to set it to N.
STORES = [
    ("K = 0", "K", ["K = N", "exec('K = N')", "%time K = N", "for K in [N]: pass"]),
    ("K = 0\ndef put(n):\n    global K\n    K = n", "K", ["put(N)", "print(put(N))"]),
    ("d = {'k': 0}\ne = d", "d['k']", ["e['k'] = N", "d |= {'k': N}", "dict.update(d, k=N)"]),
    ("class C:\n    k = 0", "C().k", ["C.k = N", "setattr(C, 'k', N)", "class C:\n    k = N"]),
    ("import store", "store.k", ["store.k = N", "vars(store)['k'] = N"]),
    ("!echo 0 > k", "int(open('k').read())", ["%%writefile k\nN", "!echo N > k"]),
]
SURROUNDINGS = [
    lambda code: code,
    lambda code: code,
    lambda code: f"%%time\n{code}",
    lambda code: f"{code}\nraise ValueError",
    lambda code: f"1 / 0\n{code}",
    lambda code: f"{code}\nprint((",
    lambda code: block("if False:", code),
    lambda code: block("try:", code) + "\nfinally:\n    pass",
    lambda code: f"print(pay.mean())\n{code}",
]


def drawn(seed):
    """Cells that set a factor, and that define the answer, in any order and surroundings."""
    rng = random.Random(seed)
    make, read, setters = rng.choice(STORES)
    cells = [rng.choice(setters).replace("N", number) for number in rng.choices("1112", k=3)]
    cells += [times(read), rng.choice([WRONG, times(read), f"exec({times(read)!r})"])]
    cells = [c if c.startswith("%%") else rng.choice(SURROUNDINGS)(c) for c in cells] + [DEMO]
    rng.shuffle(cells)
    return Way([make, *cells], {"store.py": "k = 0"})


WAYS = AWKWARD | {f"seed {seed}": drawn(seed) for seed in SEEDS}
START_AFRESH = """
%xmode minimal
[globals().pop(name) for name in get_ipython().run_line_magic('who_ls', '')]
import os, sys
os.chdir({folder!r})
sys.modules.pop("store", None)
sys.path_importer_cache.clear()
get_ipython().compile.reset_compiler_flags()
import matplotlib.pyplot as plt
import numpy as np
"""
THE_DEMO = "rng = np.random.default_rng(0)\nteam = rng.integers(3, size=300)\npay = team * 1.0"
# One string, since a busy kernel may send the parts of a print as separate outputs.
ASK = """
means = group_means(np.array([1.0, 3, 8]), np.array([0, 0, 1]))
print("is right: " + {name!r} + " " + str(means.tolist() == [2, 8]))
"""


@pytest.fixture(scope="module")
def right_in_a_kernel(tmp_path_factory):
    """One kernel runs them all, each in a folder of its own, and goes on after an error."""
    root, notebook = (
        tmp_path_factory.mktemp("kernel"),
        Notebook(b'{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'),
    )
    for number, (name, way) in enumerate(WAYS.items()):
        (folder := root / str(number)).mkdir()
        write_upload(folder, way.files)
        cells = way.cells if DEMO in way.cells else [*way.cells, DEMO]
        for cell in [START_AFRESH.format(folder=str(folder)), *cells, ASK.format(name=name)]:
            notebook.add("").cells[-1]["source"] = THE_DEMO if cell is DEMO else cell
    text = run_all(notebook, root / "all.ipynb", allow_errors=True).text
    return {name for name in WAYS if f"is right: {name} True" in text}


def grade(graders, built, way):
    return graders("mini")({"mini.ipynb": way.notebook(built), **way.files})


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_notebook_gets_full_marks(graders, built, right_in_a_kernel, name):
    assert name in right_in_a_kernel
    assert grade(graders, built, AWKWARD[name]).is_full


def test_drawn_notebooks_that_a_kernel_finds_right_get_full_marks(
    graders, built, right_in_a_kernel
):
    right = sorted(right_in_a_kernel - AWKWARD.keys())
    assert len(SEEDS) / 4 < len(right) < len(SEEDS)
    assert [name for name in right if grade(graders, built, WAYS[name]).lost] == []


@pytest.mark.parametrize(
    "cells",
    [
        [RIGHT, f"exec({WRONG!r})"],
        [RIGHT, "%%writefile worse.py\nimport numpy as np\n" + WRONG, "%run worse.py"],
        [f"%%timeit\n{RIGHT}"],
        [RIGHT, DEMO, WRONG.replace("(v, g):", "(v, g, n=len(pay)):")],
        [block("if False:", RIGHT)],
    ],
)
def test_a_right_text_that_is_not_the_last_definition_earns_nothing(graders, built, cells):
    assert grade(graders, built, Way(cells)).lost == {"group_means"}


@pytest.mark.parametrize("name", PROBES)
def test_notebooks_that_choosing_statements_by_their_text_gets_wrong(graders, name):
    work = lab4_with(*PROBES[name]["cells"])
    graded = graders("lab4")({"lab4.ipynb": work, **PROBES[name]["files"]})
    assert graded.scored["reweigh"]["score"] == REWEIGH_POINTS


@pytest.mark.parametrize("name", LAB6)
def test_imports_displays_and_modules_behave_as_in_a_kernel(graders, built, name):
    work = built.stub("lab6")
    place = work.number(stub := work.answer("name_gap")) - 1
    work.cells.remove(stub)
    for cell in reversed(LAB6[name]["cells"]):
        work.add(cell, at=place)
    for cell in LAB6[name]["later"]:
        work.add(cell)
    graded = graders("lab6")({"lab6.ipynb": work, **LAB6[name]["files"]}, only=["name_gap"])
    assert (graded.lost == set()) == LAB6[name]["right"]


def test_an_answer_may_read_a_file_beside_the_notebook(graders):
    assert graders("lab4")(INPUTS / "data-110-kb.zip").scored["reweigh"]["score"] == REWEIGH_POINTS


def lab4_with(*cells):
    work = Notebook(b'{"cells": []}')
    for cell in cells:
        work.add(cell)
    return work


REWEIGH_POINTS = reweigh.question.points
TO_DO = "def repair():\n    raise NotImplementedError"
REWEIGH = """
import numpy as np
def reweigh(group, label):
    share = lambda codes: np.bincount(codes)[codes] / len(codes)
    return K * share(group) * share(label) / share(2 * group + label)
"""


@pytest.mark.parametrize(
    "cells",
    [
        [TO_DO, "K = 1 + grader.ready('repair')"],
        [TO_DO, "K = 1\nif grader.ready('repair'):\n    K = 2"],
        [TO_DO, "if grader.ready('repair'):\n    K = 2\nelse:\n    K = 1"],
        ["def repair():\n    return 1", "K = int(grader.ready('repair'))"],
        ["open('data/contest.csv', 'w').write('1')", "K = int(open('data/contest.csv').read())"],
        ["K = int(len(open('shared/__init__.py').read()) > 0)"],
        ["K = 1\nif case := grader.debug('repair'):\n    case.run()"],
    ],
    ids=["a stub", "if ready", "else", "a written answer", "data saved over", "shared/", "debug"],
)
def test_the_checker_and_the_data_behave_as_in_the_students_folder(graders, cells):
    assert graders("lab4")(lab4_with(*cells, REWEIGH)).scored["reweigh"]["score"] == REWEIGH_POINTS


def test_a_demos_variable_does_not_make_an_answer_call_what_the_grader_checks(graders, built):
    work = built.stub("lab4").rewrite("reweigh", REWEIGH.replace("K *", "len(applicants) *"))
    graded = graders("lab4")(work)
    assert "reweigh: 0 of" in graded.shown
    assert "It calls your" not in graded.shown


def test_an_answer_in_a_file_that_fails_is_not_called_deleted(graders, built):
    graded = grade(graders, built, Way(["%run mine.py"], {"mine.py": f"1 / 0\n{RIGHT}"}))
    assert "group_means: it is in mine.py" in graded.shown


def test_a_failed_import_of_two_names_is_shown_once(graders, built):
    graded = grade(graders, built, Way(["from absent import a, b", times("a * b")]))
    message = next(t["output"] for t in graded.raw["tests"] if "group_means: 0 of" in t["output"])
    assert message.count("from absent import a, b") == 1


def jobs_of(grade, upload, monkeypatch):
    launch, jobs = grade.sandbox.launch, []
    monkeypatch.setattr(grade.sandbox, "launch", lambda job, n: jobs.append(job) or launch(job, n))
    return grade(upload), jobs


@pytest.mark.parametrize("answer", [WRONG, f"K = 2\n{times('K')}", RIGHT.replace("):", ")")])
def test_a_wrong_answer_runs_no_demo_that_it_does_not_need(graders, built, monkeypatch, answer):
    work = Way([answer, DEMO, "print(group_means(pay, team))"]).notebook(built)
    graded, jobs = jobs_of(graders("mini"), work, monkeypatch)
    assert graded.lost == {"group_means"}
    assert not [s.text for job in jobs for s in job.steps if "rng" in s.text]


def test_a_notebook_of_format_1_runs_none_of_its_demos(graders, monkeypatch):
    upload = ROOT / "tests/release/desk/lab4-student.zip"
    graded, jobs = jobs_of(graders("lab4"), upload, monkeypatch)
    assert graded.status == "graded"
    assert all(s.is_definition for job in jobs for s in job.steps)
    (held,) = graded.result.holds
    assert held.kind is NoteKind.OLDER_NOTEBOOK and "findings" in held.subjects


def test_scratch_work_that_crashes_fifty_times_is_given_up(graders, built, monkeypatch):
    work = Way(["K = 1", *["import os; os._exit(0)"] * 50, "ONE = 1", times("K * ONE")]).notebook(
        built
    )
    graded, jobs = jobs_of(graders("mini"), work, monkeypatch)
    assert graded.is_full
    assert len(jobs) < 30


def test_a_file_past_the_limit_is_named(graders, built):
    graded = grade(
        graders, built, Way([times("len(open('big').read(1))")], {"big": "x" * 21 * 10**6})
    )
    assert "big is not given to your code" in graded.output
