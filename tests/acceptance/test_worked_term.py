"""The term of docs/teaching.md, run as the page gives it."""

import glob
import re
import shlex
from pathlib import Path

import pytest

from tests.support.class_folder import by, command, rows, save
from tests.support.course import ROOT

PAGE = (ROOT / "docs/teaching.md").read_text()


def give_a_point_for_each_answer(folder):
    """The site needs a person, so this takes the page's other way: typing in the sheet."""
    written = ROOT / "solutions/lab6/written.toml"
    table = rows(folder)
    questions = set(re.findall(r"^\[(\w+)\]$", written.read_text(), re.M))
    for row in table:
        if row["status"] == "graded":
            row.update(dict.fromkeys(questions, "1"))
    save(folder, table)
    command("gradebook", folder)


@pytest.mark.slow
def test_the_worked_term_ends_in_the_totals_that_it_describes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, block in re.findall(r"```(sh|toml)\n(.*?)```", PAGE, re.S):
        if language == "toml":
            with Path("course.toml").open("a") as settings:
                settings.write(block)
            continue
        for program, *arguments in map(shlex.split, block.splitlines()):
            if program == "cd":
                monkeypatch.chdir(arguments[0])
            elif arguments[0] == "mark":
                give_a_point_for_each_answer(Path(arguments[1]))
            else:
                command(*(path for each in arguments for path in glob.glob(each) or [each]))

    sheet = by("student_id", Path("graded/lab6"))
    earned = {
        id: float(row["score"] or 0) + float(row["written"] or 0) for id, row in sheet.items()
    }
    exported = {row["ID"]: float([*row.values()][-1]) for row in rows(Path(), "import.csv")[1:]}
    assert earned["101"] == earned["103"] > earned["102"] > earned["104"] > 0
    assert exported == pytest.approx(
        earned | {"102": earned["102"] + 2, "103": 0.9 * earned["103"], "105": 0}
    )
    assert {row["student_id"]: row["slip days left"] for row in rows(Path(), "term.csv")} == (
        dict.fromkeys(sheet, "1") | {"103": "0"}
    )
    assert Path("graded/lab6/feedback.zip").exists()
