"""Each attempt's data set in the investigation, and the doubts about the id that picked it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, fields

from autograder.gradebook.attempts import Attempt, students_of
from autograder.gradebook.checks import storable
from autograder.gradebook.counting import timelines
from autograder.gradebook.database import Record, among
from autograder.gradebook.holds import Hold, HoldKind
from autograder.gradebook.students import Student
from autograder.runner.ids import is_one_of
from autograder.runner.result import OwnDataset
from shared.feedback.datasets import plain_id

_COLUMNS = ", ".join(field.name for field in fields(OwnDataset))


def store_dataset(record: Record, attempt: int, dataset: OwnDataset | None) -> None:
    record.run("DELETE FROM datasets WHERE attempt = ?", attempt)
    if dataset:
        row = asdict(dataset) | {"plain_id": plain_id(dataset.student_id)}
        texts = {name: storable(text) for name, text in row.items() if isinstance(text, str)}
        record.put("datasets", attempt=attempt, **row | texts)


def datasets_of(record: Record, attempts: Collection[int] | None = None) -> dict[int, OwnDataset]:
    """Return the data sets by attempt. A unit without an investigation has none."""
    query = f"SELECT attempt, {_COLUMNS} FROM datasets WHERE {among('attempt', attempts)}"
    return {
        attempt: OwnDataset(student_id, code, findings, bool(has_code), planted)
        for attempt, student_id, code, findings, has_code, planted in record.rows(query)
    }


def sharers_of(record: Record, attempt: int) -> list[Student]:
    """Return the students whose own work counts, and is on the same data set as this attempt."""
    query = (
        "SELECT other.attempt FROM datasets AS own JOIN datasets AS other USING (code) "
        "WHERE own.attempt = ? AND code != '' AND other.attempt != own.attempt"
    )
    counting = _counting(record, [number for (number,) in record.rows(query, attempt)])
    return [student for students in counting.values() for student in students]


def id_holds(
    record: Record, attempts: Mapping[int, Attempt], groups: Mapping[int, Sequence[Student]]
) -> dict[int, list[Hold]]:
    """Return the holds of the `attempts` whose scored findings may be under someone else's id."""
    scored = {n: each for n, each in datasets_of(record, attempts).items() if each.has_code}
    holds: dict[int, list[Hold]] = defaultdict(list)
    for number, known in _known_ids(record, {n: attempts[n] for n in scored}, groups):
        if known and not is_one_of(scored[number].student_id, known):
            holds[number].append(Hold(HoldKind.OTHER_ID, scored[number].student_id, number))
    for number, others in _with_the_same_id(record, scored):
        # A student's own earlier upload may still count for a former partner.
        if others := [other for other in others if other not in groups.get(number, ())]:
            hold = Hold(HoldKind.SHARED_ID, scored[number].student_id, number, tuple(others))
            holds[number].append(hold)
    return holds


def count_uncompared(
    record: Record, attempts: Mapping[int, Attempt], groups: Mapping[int, Sequence[Student]]
) -> int:
    """Return how many of the `attempts` have scored findings, and no id to compare theirs with."""
    scored = {n: attempts[n] for n, each in datasets_of(record, attempts).items() if each.has_code}
    return sum(not known for _, known in _known_ids(record, scored, groups))


def _known_ids(
    record: Record, attempts: Mapping[int, Attempt], groups: Mapping[int, Sequence[Student]]
) -> Iterator[tuple[int, list[str]]]:
    """Yield each attempt with its group's ids, or none unless a roster or Gradescope gave some.

    A file's name, or an LMS's own number, is nothing that a student would know to type.
    """
    query = "SELECT DISTINCT student FROM student_ids WHERE from_roster"
    listed = {student for (student,) in record.rows(query)} if attempts else set()
    for number, attempt in attempts.items():
        group = groups.get(number, ())
        is_known = attempt.lists_everyone or any(student.id in listed for student in group)
        yield number, [id for student in group for id in student.person.kinds_by_id if is_known]


def _with_the_same_id(
    record: Record, attempts: Collection[int]
) -> Iterator[tuple[int, list[Student]]]:
    """Yield each attempt with the students for whom another with findings under its id counts."""
    twins = defaultdict(list)
    for own, other in record.rows(
        "SELECT own.attempt, other.attempt FROM datasets AS own JOIN datasets AS other "
        "USING (plain_id) WHERE other.attempt != own.attempt AND other.has_code "
        f"AND {among('own.attempt', attempts)}"
    ):
        twins[own].append(other)
    counting = _counting(record, {other for others in twins.values() for other in others})
    for own, others in twins.items():
        yield own, [student for other in others for student in counting.get(other, ())]


def _counting(record: Record, attempts: Collection[int]) -> dict[int, list[Student]]:
    """Return those of the `attempts` that count, each with the students for whom it does."""
    students = {number for group in students_of(record, attempts).values() for number in group}
    found = defaultdict(list)
    for timeline in timelines(record, students) if students else ():
        if timeline.attempt and timeline.attempt.id in attempts:
            found[timeline.attempt.id].append(timeline.student)
    return found
