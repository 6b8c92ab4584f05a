"""The commands that see and change one class, and the backups that they keep."""

import shlex
import sqlite3
import stat

import pytest

from autograder.errors import FairlabError
from autograder.gradebook import create_record, open_record
from autograder.gradebook.adjustments import add_adjustment
from autograder.gradebook.backups import KEPT, backups
from autograder.gradebook.wording import hold_command
from autograder.lms.matching import Person
from tests.support.class_folder import by, command
from tests.support.made_up import ANN, BOB, grade, hand_in, late_by, result, set_policy


@pytest.fixture
def out(tmp_path):
    """Ann handed in twice, the second time three days late. Bob's lateness is unknown."""
    with create_record(tmp_path / "a class") as record:
        set_policy(record)
        hand_in(record, ANN, result(means=0), submitted=late_by(0))
        hand_in(record, ANN, submitted=late_by(3))
        hand_in(record, BOB, tagged_late=True)
    return tmp_path / "a class"


def totals(out):
    return [row["total"] for row in by("name", out).values()]


def test_each_command_reaches_the_gradebook_and_the_report(out):
    steps = [
        ("extend 1 --days 2 --reason Accommodation", ["9", ""]),
        ("extend 1 --days 1", ["10", ""]),
        ("extend 1 --remove --number 1", ["8", ""]),
        ("choose 1 --attempt 1", ["4", ""]),
        ("choose 1 --latest", ["8", ""]),
        ("lateness 2 --submitted '2027-03-02 09:00'", ["8", "9"]),
        ("late --percent-per-day 20", ["6", "8"]),
        ("adjust 1 2 --points -1.5 --reason Untidy", ["4.5", "6.5"]),
        ("hold 2 --reason Review", ["4.5", ""]),
        ("override 1 --question means --points 1 --reason Copied", ["1.5", ""]),
        ("release 2", ["1.5", "6.5"]),
        ("drop 1", ["6.5"]),
    ]
    reports = set()
    for line, expected in steps:
        name, *arguments = shlex.split(line)
        command(name, out, *arguments)
        assert totals(out) == expected, line
        reports.add((out / "report.html").read_text())
    assert len(reports) >= len({tuple(expected) for _, expected in steps})
    assert len(backups(out)) == KEPT
    for path in (out, out / "class.sqlite", *backups(out)):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077


def test_a_change_to_several_students_is_made_for_all_or_none(out):
    command("adjust", out, "1", "--points", 1, "--reason", "A bonus")
    with pytest.raises(FairlabError, match="no such adjustment"):
        command("adjust", out, "1", "2", "--remove")
    with open_record(out) as record:
        assert grade(record, "1").total == 8


def test_the_command_that_is_listed_with_a_hold_settles_it(out, tmp_path):
    (tmp_path / "roster.csv").write_text("name,id\nAnn Lee,1\nBob Ray,2\nCy Tan,3\n")
    command("gradebook", out, "--roster", tmp_path / "roster.csv")
    with open_record(out) as record:
        hand_in(record, Person("final"), submitted=late_by(0))
        lines = [hold_command(g.holds[0], g, out) for g in (grade(record, n) for n in "23")]
    listed = command("held", out)
    for line in lines:
        assert line in listed
        first = line.partition(", or ")[0].replace("TIME", "'2027-03-01 12:00'")
        command(*shlex.split(first)[1:])
    assert totals(out) == ["7", "10", "10"]


def test_show_writes_nothing(out):
    command("late", out, "--grace-minutes", 5)
    before = {path: path.stat().st_mtime_ns for path in [out, *out.rglob("*")]}
    assert "Attempt 2" in command("show", out, "ann@example.org")
    assert {path: path.stat().st_mtime_ns for path in [out, *out.rglob("*")]} == before


@pytest.mark.parametrize("harm", ["deleted", "emptied", "overwritten", "cut short"])
def test_the_last_backup_is_offered_for_a_lost_or_damaged_record(out, harm):
    command("extend", out, "1", "--days", 2)
    path = out / "class.sqlite"
    content = {"emptied": b"", "overwritten": b"x" * 5000, "cut short": path.read_bytes()[:9000]}
    path.unlink()
    if harm in content:
        path.write_bytes(content[harm])
    for arguments in (["show"], ["gradebook"], ["extend", "2", "--days", 1]):
        with pytest.raises(FairlabError, match="fairlab restore"):
            command(arguments[0], out, *arguments[1:])
    command("restore", out)
    command("lateness", out, "2", "--excused")
    assert totals(out) == ["9", "10"]


def test_an_earlier_backup_undoes_a_command_and_the_record_is_kept(out):
    command("override", out, "1", "--points", 0, "--reason", "A slip")
    command("restore", out, "--backup", backups(out)[-2])
    assert totals(out) == ["7", ""]
    command("restore", out, "--backup", out / "backups/replaced-1.sqlite")
    assert totals(out) == ["0", ""]


def test_a_newer_record_and_a_full_disk_are_named_and_change_nothing(out):
    with pytest.raises(FairlabError, match="full"), open_record(out) as record:
        record.run("PRAGMA max_page_count = 1")
        add_adjustment(record, 1, 1, "x" * 9000)
    with open_record(out) as record:
        assert grade(record, "1").total == 7
    connection = sqlite3.connect(out / "class.sqlite")
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    with pytest.raises(FairlabError, match="Upgrade fairlab"):
        command("show", out)


@pytest.mark.parametrize(
    "line",
    [
        "extend 1 --days nan",
        "extend 1 --until '9999-12-31 23:59'",
        "late --due '0027-03-01 23:59'",
        "lateness 2 --submitted '0001-01-01 00:00'",
        "lateness 2 --by soon",
        "adjust 1 --points inf --reason x",
        "hold 1 --reason ' '",
        "choose 1 --attempt 3",
        "choose 1 --attempt 99999999999999999999",
        "match 1 ann@example.org",
        "release Nobody",
        "restore --backup .",
    ],
)
def test_bad_input_is_refused_and_changes_nothing(out, line):
    name, *arguments = shlex.split(line)
    before = (out / "class.sqlite").read_bytes()
    with pytest.raises(FairlabError):
        command(name, out, *arguments)
    assert (out / "class.sqlite").read_bytes() == before
