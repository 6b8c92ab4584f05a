"""The commands with which staff list held totals, and settle them."""

from typing import Annotated

import typer

from autograder.cli.options import Due, Folder, Remove, Who
from autograder.cli.pages import changing, opened
from autograder.cli.printing import tell
from autograder.cli.staff import changing_students
from autograder.errors import FairlabError

One = Annotated[str, typer.Argument(help="An id, an email or a name.")]


def held(folder: Folder) -> None:
    """List each held total, with its reason and the command that settles it."""
    from autograder.cli.summaries import held_summary
    from autograder.gradebook.totals import grades

    with opened(folder) as record:
        tell(held_summary(folder, grades(record)) or ["No total is held."])


def hold(
    folder: Folder, students: Who, reason: Annotated[str, typer.Option(help="For staff only.")]
) -> None:
    """Keep a student's total out of exports and feedback, until you release it."""
    from autograder.gradebook import holds

    with changing_students(folder, students) as (record, numbers):
        for student in numbers:
            holds.hold(record, student, reason)


def release(folder: Folder, students: Who) -> None:
    """Lift your own hold on a total, or else accept a held total as it stands."""
    from autograder.gradebook import holds
    from autograder.gradebook.totals import grades

    with changing_students(folder, students) as (record, numbers):
        for grade in grades(record, numbers):
            holds.release(record, grade.student.id, grade.holds)


def choose(
    folder: Folder,
    student: One,
    attempt: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="Its number in `fairlab show`.")
    ] = None,
    latest: Annotated[bool, typer.Option("--latest", help="Go back to the usual rule.")] = False,
) -> None:
    """Choose which of a student's attempts counts, for them and their group."""
    from autograder.gradebook.counting import choose_attempt

    if latest == (attempt is not None):
        raise FairlabError("Give --attempt or --latest. `fairlab show` lists a student's attempts.")
    with changing_students(folder, [student]) as (record, (number,)):
        choose_attempt(record, number, attempt)


def lateness(
    folder: Folder,
    students: Who,
    submitted: Due = None,
    by: Annotated[
        str | None, typer.Option(help='After the class\'s due time: "26:30:00", "2 days" or 0.')
    ] = None,
    excused: Annotated[bool, typer.Option("--excused", help="Take no late penalty.")] = False,
    remove: Remove = False,
) -> None:
    """Say when a student handed in the attempt that counts, or excuse their lateness."""
    from autograder.gradebook.counting import EXCUSED, set_lateness
    from autograder.lms.times import read_duration

    if sum(map(bool, (submitted, by, excused, remove))) != 1:
        raise FairlabError("Give one of --submitted, --by, --excused and --remove.")
    late_by = read_duration(by) if by else None
    if by and late_by is None:
        raise FairlabError(f"`{by}` is not a length of time. Write it as 26:30:00 or as 2 days.")
    with changing_students(folder, students) as (record, numbers):
        for student in numbers:
            set_lateness(record, student, EXCUSED if excused else submitted or late_by)


def match(
    folder: Folder,
    upload: Annotated[str, typer.Argument(help="The name or id under which the upload came.")],
    student: One,
) -> None:
    """Say whose an upload is, where fairlab could not tell or was wrong."""
    from autograder.cli.summaries import held_summary, movement_summary
    from autograder.gradebook.movement import moved, totals_of
    from autograder.gradebook.people import join_students
    from autograder.gradebook.students import one_student
    from autograder.gradebook.totals import grade_of, grades

    with changing(folder) as record:
        source, target = (one_student(record, name) for name in (upload, student))
        before = totals_of(grades(record))
        grade = grade_of(record, join_students(record, source.id, target.id))
        tell([f"Matched {source.label} with {target.label}."])
        tell(movement_summary(moved(before, grades(record))) + held_summary(folder, [grade]))
