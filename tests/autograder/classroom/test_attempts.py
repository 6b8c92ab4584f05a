"""Which of a student's attempts count, where a download has them all."""

import json

import pytest

from autograder.gradebook.grading import store_result
from autograder.gradebook.submissions import get_submission
from autograder.lms.downloads import read_download
from autograder.lms.entries import EARLIER_WORK
from autograder.runner.result import Result, Status
from autograder.runner.upload import Upload
from tests.autograder.classroom import lms
from tests.support.course import write_upload
from tests.support.notebooks import zipped

BLACKBOARD = "Mini_ann_attempt_2027-03-0{day}-20-00-00_{name}"
BRIGHTSPACE = "7-9 - Ann Lee - Mar {day}, 2027 800 PM/{name}"


def notebook(*lines, unit="mini"):
    source = [f'checker = Checker("{unit}")\n'] * bool(unit) + [f"{line}\n" for line in lines]
    return json.dumps({"cells": [{"cell_type": "code", "source": source}]})


WORK = notebook("from helpers import f", "def gap(a): ...", "# from scratch", "open('a.csv')")
RENAMED = notebook("def gap(a): return 1", unit="")
NB = {"mini.ipynb": WORK}


def download(attempts, pattern=BLACKBOARD):
    """An attempt a day. A dictionary in place of a file's text is a zip."""
    return {
        pattern.format(day=day, name=name): zipped(text) if isinstance(text, dict) else text
        for day, files in enumerate(attempts, 1)
        for name, text in files.items()
    }


def graded(tmp_path, attempts, pattern=BLACKBOARD):
    """The entry, and the files that the grader will see, by name."""
    folder = write_upload(tmp_path / "in", download(attempts, pattern))
    (entry,) = read_download(folder, "mini", tmp_path).entries
    found = [(f.path.name, f.content.decode()) for f in Upload(entry.path) if not f.is_archive]
    assert len(found) == len(dict(found))
    return entry, dict(found)


@pytest.mark.parametrize("pattern", [BLACKBOARD, BRIGHTSPACE])
@pytest.mark.parametrize("in_zips", [(), (0,), (1,), (0, 1)])
@pytest.mark.parametrize(
    ("attempts", "files", "day"),
    [
        ([{"mini.ipynb": "old", "helpers.py": "a"}, NB], NB | {"helpers.py": "a"}, 2),
        ([NB | {"helpers.py": "bad"}, {"helpers.py": "good"}], NB | {"helpers.py": "good"}, 2),
        ([NB | {"helpers.py": "a"}, {"helpers.py": "a"}], NB | {"helpers.py": "a"}, 1),
        ([{"a.csv": "1", "b.csv": "2"}, NB], NB | {"a.csv": "1"}, 2),
        (
            [NB | {"helpers.py": "import os, more"}, {"more.py": "b"}],
            NB | {"helpers.py": "import os, more", "more.py": "b"},
            2,
        ),
        ([NB, {"plot.png": "a"}], NB, 1),
        ([NB, {"scratch.py": "a"}], NB, 1),
        ([NB, {"lab6.ipynb": notebook("def gap(a): ...", unit="lab6")}], NB, 1),
        ([NB, {"mini.ipynb": notebook(unit="lab6")}], NB, 1),
        ([NB, {"Untitled.ipynb": notebook("1 + 1", unit="")}], NB, 1),
        ([NB, {"mini.ipynb.pdf": "%PDF"}], NB, 1),
        ([NB, {"final.ipynb": RENAMED}], {"final.ipynb": RENAMED}, 2),
        ([NB, {"final.json": RENAMED}], {"final.json": RENAMED}, 2),
        ([NB, {"mini.py": "def gap(a): ..."}], {"mini.py": "def gap(a): ..."}, 2),
    ],
)
def test_a_zip_counts_as_its_files(tmp_path, pattern, in_zips, attempts, files, day):
    attempts = [
        {"upload.zip": {f"work/{name}": text for name, text in attempt.items()}}
        if index in in_zips
        else attempt
        for index, attempt in enumerate(attempts)
    ]
    entry, found = graded(tmp_path, attempts, pattern)
    assert (found, entry.submitted.day) == (files, day)
    assert entry.concerns


def test_the_file_that_makes_it_late_is_named_and_so_is_one_left_out(tmp_path):
    entry, _ = graded(tmp_path, [NB, {"helpers.py": "a"}, {"scratch.py": "b"}])
    assert "Its time is that of helpers.py" in entry.concerns[1]
    assert "Left out: scratch.py" in entry.concerns[2]


def test_merged_attempts_hold_only_what_the_student_sent(tmp_path):
    entry, _ = graded(tmp_path, [NB, {"helpers.py": "a"}])
    assert sorted(path.name for path in entry.path.iterdir()) == ["helpers.py", "mini.ipynb"]


def test_a_zip_that_points_outside_is_left_for_the_grader_to_refuse(tmp_path):
    folder = write_upload(tmp_path / "in", download([NB, {"a.zip": {"../helpers.py": "a"}}]))
    (entry,) = read_download(folder, "mini", tmp_path).entries
    assert [path.name for path in entry.path.iterdir()] == ["a.zip"]
    assert entry.concerns == (EARLIER_WORK,)


def test_an_earlier_notebook_is_mentioned_only_if_the_last_has_a_fault(record):
    (work,) = lms.take(record, download([NB, {"mini.ipynb": "{cut short"}]))
    assert not get_submission(record, work).concerns
    store_result(record, work, Result(Status.REFUSED))
    assert EARLIER_WORK in get_submission(record, work).concerns
    _, said = lms.exported(record, "Username,mini\nann,\n", "--unmarked-as-zero")
    assert "an earlier one also has a notebook (1):\n  ann: 0" in said
