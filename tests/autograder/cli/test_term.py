"""`fairlab term`, on the records of three units that are due a week apart."""

from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta

import pytest

from autograder.errors import FairlabError
from autograder.gradebook import create_record
from autograder.gradebook.holds import HoldKind
from autograder.lms.matching import Id, IdKind, Person
from tests.support.class_folder import command, rows
from tests.support.made_up import (
    ANN,
    BOB,
    DUE,
    OUTLINE,
    hand_in,
    held,
    late_by,
    result,
    set_policy,
    totals,
)

UNITS = ("lab6", "lab4", "lab5")  # in the order of their due times


class Term:
    def __init__(self, folder, stack):
        self.folder, self.records = folder, {}
        text = 'format = 1\nname = "Test course"\nseed = "s"\ntimezone = "America/New_York"\n'
        text += "late = { slip_days = 3, percent_per_day = 10 }\n"
        for week, unit in enumerate(UNITS):
            self.records[unit] = stack.enter_context(create_record(folder / unit))
            self.records[unit].run("PRAGMA synchronous = OFF")
            set_policy(self.records[unit], slip_days=3, due=DUE + timedelta(weeks=week))
            text += f"[units.{unit}]\ndue = {DUE + timedelta(weeks=week)}\n"
        (folder / "course.toml").write_text(text)

    def hand_in(self, who, *days, outcome=None):
        for week, (unit, late) in enumerate(zip(UNITS, days, strict=False)):
            time = (
                {"tagged_late": True} if late is None else {"submitted": late_by(7 * week + late)}
            )
            hand_in(self.records[unit], who, outcome, outline=replace(OUTLINE, unit=unit), **time)

    def run(self, units=None):
        folders = [self.folder / unit for unit in sorted(units or UNITS)]
        command("term", *folders, "--out", self.folder / "term.csv", "--course", self.folder)
        return [[row.get(unit) for unit in UNITS] for row in rows(self.folder, "term.csv")]


@pytest.fixture
def term(tmp_path):
    with ExitStack() as stack:
        yield Term(tmp_path, stack)


def test_slip_days_go_in_due_order_and_are_worked_out_anew(term):
    term.hand_in(ANN, 2, 2, 1)
    term.hand_in(BOB, 0, 0, 3)
    assert held(term.records["lab6"]) == {"Ann Lee": [HoldKind.SLIP_DAYS]}
    assert term.run() == term.run() == [["10", "9", "9"], ["10", "10", "10"]]
    assert totals(term.records["lab4"]) == [9, 10]
    command("extend", term.folder / "lab6", "1", "--days", 1)
    assert totals(term.records["lab6"]) == [None, 10]
    assert term.run()[0] == ["10", "10", "9"]
    ann = rows(term.folder, "term.csv")[0]
    assert [ann[f"{unit} slip days"] for unit in UNITS] == ["1", "2", "0"]


def test_an_unknown_lateness_holds_the_later_late_totals(term):
    term.hand_in(ANN, None, 0, 1)
    assert term.run() == [["", "10", ""]]
    assert held(term.records["lab5"]) == {"Ann Lee": [HoldKind.EARLIER_LATENESS]}
    command("lateness", term.folder / "lab6", "1", "--by", "3 days")
    assert term.run() == [["10", "10", "9"]]


def test_a_resubmission_counts_only_if_the_slip_days_that_are_left_bring_it_in(term):
    term.hand_in(ANN, 0, 0, 0, outcome=result(means=0))
    term.hand_in(ANN, 4, 4)
    assert term.run() == [["9", "4", "4"]]


def test_work_that_would_earn_nothing_spends_nothing(term):
    term.hand_in(ANN, 7, 3, 0)
    assert term.run() == [["0", "10", "10"]]


def test_every_unit_that_is_already_due_is_needed(term):
    term.hand_in(ANN, 1, 1, 1)
    with pytest.raises(FairlabError, match="missing: lab6"):
        term.run(["lab4", "lab5"])


def test_the_course_roster_reaches_every_unit(term):
    term.hand_in(ANN, 2, 2, 2)
    (term.folder / "roster.csv").write_text("name,id,section,extra_days\nAnn Lee,1,A,1\n")
    settings = term.folder / "course.toml"
    settings.write_text('roster = "roster.csv"\n' + settings.read_text())
    assert term.run() == [["10", "10", "10"]]
    for out in ("roster.csv", "lab4/gradebook.csv"):
        with pytest.raises(FairlabError, match="Give --out another name"):
            command("term", term.folder / "lab4", "--out", term.folder / out, "--course", settings)


def test_students_are_followed_though_moodle_numbers_them_anew(term):
    for week, unit in enumerate(UNITS):
        for place, name in enumerate(["Ann Lee", "Bob Lee"]):
            number = str(11 + (place + week) % 2)
            who = Person(name, number, ids=frozenset({Id(IdKind.MOODLE, number)}))
            outline, time = replace(OUTLINE, unit=unit), late_by(7 * week + 2 * place)
            hand_in(term.records[unit], who, outline=outline, submitted=time)
    assert term.run() == [["10", "10", "10"], ["10", "9", "8"]]


def test_a_student_who_may_have_spent_days_under_another_row_is_held(term):
    term.hand_in(ANN, 2)
    outline, twin = replace(OUTLINE, unit="lab4"), Person("Ann Lee", email="other@example.org")
    hand_in(term.records["lab4"], twin, outline=outline, submitted=late_by(9))
    term.run(["lab6", "lab4"])
    assert held(term.records["lab4"]) == {"Ann Lee": [HoldKind.EARLIER_LATENESS]}
