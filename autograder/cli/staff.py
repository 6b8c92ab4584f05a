"""The commands with which staff see and change one class's totals."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.options import Due, Folder, Remove, Who
from autograder.cli.pages import changing, opened
from autograder.cli.printing import tell
from autograder.errors import FairlabError

if TYPE_CHECKING:
    from autograder.gradebook import Record

Number = Annotated[
    int | None,
    typer.Option(help="With --remove: only the one that has this number in `fairlab show`."),
]


def show(
    folder: Folder,
    student: Annotated[str | None, typer.Argument(help="An id, an email or a name.")] = None,
) -> None:
    """Print one student's points, attempts and history, or the history of the whole class."""
    from autograder.cli.summaries import history_lines, student_summary
    from autograder.gradebook.history import history
    from autograder.gradebook.students import one_student
    from autograder.gradebook.totals import grade_of

    with opened(folder) as record:
        number = None if student is None else one_student(record, student).id
        if number:
            tell(student_summary(record, grade_of(record, number)))
        tell(history_lines(record, history(record, number), with_names=number is None))


def override(
    folder: Folder,
    students: Who,
    question: Annotated[
        str, typer.Option(help="A question's name, or score, written or total.")
    ] = "total",
    points: Annotated[float | None, typer.Option(help="The points that count instead.")] = None,
    reason: Annotated[str, typer.Option(help="The student reads it in their feedback.")] = "",
    remove: Remove = False,
) -> None:
    """Set a student's points for a question, or their total."""
    from autograder.gradebook.overrides import remove_override, set_override

    if remove == (points is not None) or not (remove or reason.strip()):
        raise FairlabError("Give --points and --reason, or else --remove.")
    with changing_students(folder, students) as (record, numbers):
        for student in numbers:
            if points is None:
                remove_override(record, student, question)
            else:
                set_override(record, student, question, points, reason)


def adjust(
    folder: Folder,
    students: Who,
    points: Annotated[float, typer.Option(help="A bonus, or below zero a deduction.")] = 0,
    reason: Annotated[str, typer.Option(help="The student reads it in their feedback.")] = "",
    remove: Remove = False,
    number: Number = None,
) -> None:
    """Add points to a student's total, or take some off, after any late penalty."""
    from autograder.gradebook.adjustments import add_adjustment, remove_adjustment

    if remove == bool(points) or not (remove or reason.strip()):
        raise FairlabError("Give --points and --reason, or else --remove.")
    with changing_students(folder, students) as (record, numbers):
        for student in numbers:
            if remove:
                remove_adjustment(record, student, number)
            elif not add_adjustment(record, student, points, reason):
                tell(["They have this adjustment already. For a second, give another reason."])


def extend(
    folder: Folder,
    students: Who,
    days: Annotated[float, typer.Option(help="More days, on top of any that they have.")] = 0,
    until: Due = None,
    reason: Annotated[str, typer.Option(help="For staff only.")] = "",
    remove: Remove = False,
    number: Number = None,
) -> None:
    """Give a student more time. Extensions add up."""
    from autograder.cli.summaries import extension_lines
    from autograder.gradebook.late import grant_extension, remove_extension
    from autograder.gradebook.totals import grades

    if sum(map(bool, (days, until, remove))) != 1:
        raise FairlabError("Give one of --days, --until and --remove.")
    with changing_students(folder, students) as (record, numbers):
        for student in numbers:
            if remove:
                remove_extension(record, student, number)
            elif not grant_extension(record, student, reason, days, until):
                tell(["They have this extension already. For a second, give another --reason."])
        for grade in grades(record, numbers):
            tell(f"{grade.student.label}: {line}" for line in extension_lines(grade))


def late(
    folder: Folder,
    due: Due = None,
    percent_per_day: Annotated[
        float | None, typer.Option(help="Of the points earned, for each day that has begun.")
    ] = None,
    grace_minutes: Annotated[
        float | None, typer.Option(help="Work that is no later than this is on time.")
    ] = None,
    max_days: Annotated[int | None, typer.Option(help="Later work earns nothing.")] = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="Go back to course.toml's policy.")
    ] = False,
) -> None:
    """Show the late policy and who was late, or change the policy for this class."""
    from autograder.cli.summaries import late_summary, movement_summary
    from autograder.gradebook.late import change_late_policy, late_policy, reset_late_policy
    from autograder.gradebook.movement import log_movements, moved, totals_of
    from autograder.gradebook.totals import grades

    given = {
        "due": due,
        "percent_per_day": percent_per_day,
        "grace_minutes": grace_minutes,
        "max_days": max_days,
    }
    changes = {name: value for name, value in given.items() if value is not None}
    if not (changes or reset):
        with opened(folder) as record:
            tell(late_summary(late_policy(record), grades(record)))
        return
    with changing(folder) as record:
        with record.transaction():
            before = totals_of(grades(record))
            if reset:
                reset_late_policy(record)
            change_late_policy(record, **changes)
            everyone = grades(record)
            movements = moved(before, everyone)
            log_movements(record, movements, "by a change of the late policy")
        tell(late_summary(late_policy(record), everyone) + movement_summary(movements))


def drop(
    folder: Folder,
    students: Who,
    undo: Annotated[
        bool, typer.Option("--undo", help="Bring them back, with their marks.")
    ] = False,
) -> None:
    """Leave a student, or a test upload, out of every list and export."""
    from autograder.gradebook.students import one_student, set_dropped

    with changing(folder) as record, record.transaction():
        for student in [one_student(record, text, with_dropped=True) for text in students]:
            set_dropped(record, student.id, not undo)
            tell([f"{student.label} is {'back in the class' if undo else 'dropped'}."])


def restore(
    folder: Folder,
    backup: Annotated[
        Path | None, typer.Option(help="A file in DIR/backups. By default, the last whole one.")
    ] = None,
) -> None:
    """Bring back a backup of the class record. The record that it replaces is kept."""
    from autograder.gradebook import backups

    backup = backup or backups.last_whole_backup(folder)
    if backup is None:
        raise FairlabError(f"{folder / backups.FOLDER} has no whole backup.")
    aside = backups.restore(folder, backup)
    tell([f"Restored {backup}." + (f" The record that it replaced is {aside}." if aside else "")])
    with changing(folder, check_sheet=False):
        pass  # which writes the folder's pages anew


@contextmanager
def changing_students(folder: Path, names: list[str]) -> Iterator[tuple["Record", list[int]]]:
    """Change all of these students or none, and print what became of their groups' totals."""
    from autograder.cli.summaries import held_summary
    from autograder.gradebook.movement import Total, totals_of
    from autograder.gradebook.students import one_student
    from autograder.gradebook.totals import grades

    with changing(folder) as record:
        numbers = list(dict.fromkeys(one_student(record, name).id for name in names))
        mates = {mate.id for grade in grades(record, numbers) for mate in grade.group}
        before = totals_of(grades(record, {*numbers, *mates}))
        with record.transaction():
            yield record, numbers
        after = grades(record, before)
        for grade in after:
            old, new = before[grade.student.id], Total.of(grade)
            if grade.student.id in numbers or old != new:
                tell([f"{grade.student.label}: total {old} -> {new}."])
            else:
                tell([f"Nothing changed for {grade.student.label}, who is in the same group."])
        tell(held_summary(folder, after))
