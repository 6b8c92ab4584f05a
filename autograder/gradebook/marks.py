"""Written answers, and the marks that staff give them. A mark belongs to an answer's content.

A comment or a flag neither marks an answer nor changes who marked it. Ticking an item that earns
points replaces a mark that was typed in gradebook.csv.
"""

import json
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from typing import Any

from autograder.errors import FairlabError
from autograder.gradebook.attempts import students_of
from autograder.gradebook.checks import check_points, checked_text
from autograder.gradebook.counting import counting_attempts, timelines
from autograder.gradebook.database import Record, among, now, time_of
from autograder.gradebook.outline import share_of
from autograder.gradebook.rubric import rubric, written_question
from shared.notebook.answers import Flag, WrittenAnswer

_ANSWERS = """
SELECT answers.id, attempt, answers.question, digest, flag, has_omissions,
    marked, items, adjustment, comment, flagged, typed, who, at, version, flagged_by
FROM attempt_answers JOIN answers ON answers.id = attempt_answers.answer
LEFT JOIN marks ON marks.answer = answers.id
"""
# The answers that the students of an attempt gave in other attempts, and that staff have touched.
_OTHER_MARKED = """
FROM attempt_students AS own
JOIN attempt_students AS other ON other.student = own.student AND other.attempt != own.attempt
JOIN attempt_answers AS theirs ON theirs.attempt = other.attempt
JOIN marks ON marks.answer = theirs.answer AND (marked OR flagged OR comment != '')
"""


@dataclass(frozen=True)
class Mark:
    """What a marker gave. `Mark()` is no mark at all, and `Mark(marked=True)` is a mark of zero."""

    marked: bool = False
    items: frozenset[int] = frozenset()  # the ids of the ticked rubric items
    adjustment: float = 0  # in points
    comment: str = ""  # the student reads it
    flagged: bool = False  # for a second look
    typed: bool = False  # the adjustment only makes up a mark that was typed in gradebook.csv


_NO_MARK = Mark()


@dataclass(frozen=True, slots=True)
class Answer:
    """One student's or group's written answer, with its mark. `content_of` gives what it says."""

    id: int  # always stands for the same content
    attempt: int  # one of those that have it
    question: str
    digest: str  # identical answers share it
    version: str  # the id of the change that last wrote its mark, or else the digest
    flag: Flag | None = None  # why it is empty, if it is
    has_omissions: bool = False  # part of it can be seen only in the notebook
    changed: bool = False  # it has no mark, and staff have touched the answer of another attempt
    mark: Mark = _NO_MARK
    share: float | None = None  # of the question's points; None while it is unmarked
    points: float | None = None
    who: str = ""  # gave the points; a comment or a flag does not change that
    at: datetime | None = None
    flagged_by: str = ""

    @property
    def blank(self) -> bool:
        return self.flag is not None


def answers_to(record: Record, question: str) -> list[Answer]:
    """Return the answers to a question in the attempts that count, each once."""
    return [answer for answer, _ in answers_with_students(record, question)]


def answers_with_students(
    record: Record, question: str, section: str = ""
) -> list[tuple[Answer, list[int]]]:
    """Return each answer that counts, with the students whose it is: of one section, or of all."""
    written_question(record, question)
    with record.snapshot():
        counting = counting_attempts(record)
        answers = _answers(record, "attempt_answers.question = ?", question)
        students = record.rows("SELECT id FROM students WHERE ? IN ('', section)", section)
    by_attempt = {answer.attempt: answer for answer in answers}
    found: dict[int, tuple[Answer, list[int]]] = {}
    for (student,) in students:
        if answer := by_attempt.get(counting.get(student, 0)):
            found.setdefault(answer.id, (answer, []))[1].append(student)
    return list(found.values())


def replaced_among(record: Record, answers: Iterable[Answer]) -> list[Answer]:
    """Return those of the answers that no longer count for any student."""
    answers = list(answers)
    authors = students_of(record, [answer.attempt for answer in answers]).values()
    theirs = timelines(record, [student for group in authors for student in group])
    counting = among("attempt", [each.attempt.id for each in theirs if each.attempt])
    kept = {row[0] for row in record.rows(f"SELECT answer FROM attempt_answers WHERE {counting}")}
    return [answer for answer in answers if answer.id not in kept]


def answers_in(
    record: Record, attempts: Collection[int] | None = None
) -> dict[int, dict[str, Answer]]:
    """Return the answers by attempt and question, also to questions that have left the unit."""
    found: dict[int, dict[str, Answer]] = defaultdict(dict)
    for answer in _answers(record, among("attempt", attempts)):
        found[answer.attempt][answer.question] = answer
    return found


def answer_of(record: Record, answer: int) -> Answer:
    """Return the answer that has this id, as it stands in the last attempt that has it."""
    for found in reversed(_answers(record, "answers.id = ?", answer)):
        return found
    raise FairlabError(f"The class has no answer number {answer}.")


def content_of(record: Record, answer: Answer) -> WrittenAnswer:
    return WrittenAnswer.from_json(answer.question, json.loads(stored_content_of(record, answer)))


def stored_content_of(record: Record, answer: Answer) -> str:
    """Return an answer's content as the JSON that the record has."""
    return str(record.rows("SELECT json FROM contents WHERE answer = ?", answer.id)[0][0])


def texts_by_digest(record: Record, question: str) -> dict[str, str]:
    """Return the words of each distinct answer that any attempt has given to a question."""
    query = "SELECT digest, text FROM answers JOIN contents ON answer = id WHERE question = ?"
    return dict(map(tuple, record.rows(f"{query} ORDER BY digest", question)))


def earlier_answer(record: Record, answer: Answer) -> Answer | None:
    """Return the same students' other answer to this question that staff touched last."""
    rows = record.rows(
        f"SELECT theirs.answer {_OTHER_MARKED} WHERE own.attempt = ? AND theirs.question = ? "
        "AND theirs.answer != ? ORDER BY at DESC, theirs.answer DESC",
        *(answer.attempt, answer.question, answer.id),
    )
    return answer_of(record, rows[0][0]) if rows else None


def used_comments(record: Record, question: str) -> list[str]:
    """Return the comments given on a written or code question, the commonest first."""
    rows = record.rows(
        "SELECT comment FROM (SELECT question, comment FROM marks JOIN answers ON answer = id "
        "UNION ALL SELECT question, comment FROM credits) "
        "WHERE question = ? AND comment != '' GROUP BY comment ORDER BY count(*) DESC, comment",
        question,
    )
    return [row["comment"] for row in rows]


def save_marks(
    record: Record, question: str, versions: Mapping[int, str], mark: Mark, change_id: str = ""
) -> list[Answer]:
    """Give one mark to each of these answers that still has its version, and return the others.

    `change_id` becomes their version, so a change that comes a second time does nothing.
    """
    conflicts = []
    maximum = written_question(record, question).points
    check_points(mark.adjustment, -maximum, maximum, "An adjustment")
    with record.transaction():
        if not mark.items <= {item.id for item in rubric(record, question)}:
            raise FairlabError("One of the ticked rubric items has been removed.")
        for number, version in versions.items():
            answer = answer_of(record, number)
            if answer.question != question:
                raise FairlabError(f"Answer {number} is not to {question}.")
            if answer.version == version:
                store_mark(record, answer, mark, change_id)
            elif answer.version != change_id:
                conflicts.append(answer)
    return conflicts


def store_mark(record: Record, answer: Answer, mark: Mark, change_id: str = "") -> None:
    """Write a mark, within a transaction that has read `answer`."""
    comment = checked_text(mark.comment, "A comment")
    maximum = written_question(record, answer.question).points
    adjustment = share_of(mark.adjustment, maximum)
    old = answer.mark
    is_same_mark = old.marked and replace(mark, comment=old.comment, flagged=old.flagged) == old
    record.put(
        "marks",
        answer=answer.id,
        marked=mark.marked,
        items=json.dumps(sorted(mark.items)),
        adjustment=adjustment,
        comment=comment,
        flagged=mark.flagged,
        typed=mark.typed,
        flagged_by=(answer.flagged_by or record.who) if mark.flagged else "",
        who=answer.who if is_same_mark else record.who,
        at=now(),
        version=change_id or secrets.token_hex(8),
    )
    share = _share(mark.items, adjustment, _item_shares(record))
    what = []
    if not is_same_mark and (mark.marked or old.marked):
        given = f"Marked {round(share * maximum, 2):g}" if mark.marked else "Took the mark away"
        what.append(given + ("." if answer.points is None else f" (it was {answer.points:g})."))
    if mark.flagged != old.flagged:
        what.append("Flagged it." if mark.flagged else "Took the flag away.")
    if comment != old.comment:
        what.append(f"Commented: {comment}" if comment else "Took the comment away.")
    if what:
        record.log(" ".join(what), None, answer.attempt, answer.question)


def _answers(record: Record, condition: str, *values: object) -> list[Answer]:
    rows = record.rows(f"{_ANSWERS} WHERE {condition} ORDER BY attempt", *values)
    unmarked = among("own.attempt", {row["attempt"] for row in rows if not row["marked"]})
    others = record.rows(
        f"SELECT own.attempt, theirs.question, theirs.answer, flagged, flagged_by {_OTHER_MARKED} "
        f"WHERE {unmarked} ORDER BY at, theirs.answer"
    )
    earlier = defaultdict(list)
    for attempt, question, *other in others:
        earlier[attempt, question].append(other)
    shares, written = _item_shares(record), record.outline.written

    @cache  # most marks are one of a few
    def read_mark(
        question: str, marked: int, items: str, adjustment: float, comment: str, *flags: int
    ) -> tuple[Mark, float | None, float | None]:
        maximum = written[question].points if question in written else 0
        ticked, (flagged, typed) = frozenset(json.loads(items) & shares.keys()), map(bool, flags)
        mark = Mark(bool(marked), ticked, round(adjustment * maximum, 4), comment, flagged, typed)
        share = _share(ticked, adjustment, shares)
        return (mark, share, round(share * maximum, 2)) if marked else (mark, None, None)

    answers = []
    for number, attempt, question, digest, flag, omits, *given, who, at, version, flagger in rows:
        touched = [each for each in earlier.get((attempt, question), ()) if each[0] != number]
        about = (
            version or digest,
            flag and Flag(flag),
            bool(omits),
            bool(touched and not given[0]),
        )
        marking: tuple[Any, ...] = ()
        if at:
            marking = (*read_mark(question, *given), who, time_of(at), flagger)
        elif touched and touched[-1][1]:  # a flag outlasts a resubmission, until staff take it away
            marking = (Mark(flagged=True), None, None, "", None, touched[-1][2])
        answers.append(Answer(number, attempt, question, digest, *about, *marking))
    return answers


def _item_shares(record: Record) -> dict[int, float]:
    return {row["id"]: row["share"] for row in record.rows("SELECT id, share FROM rubric_items")}


def _share(items: frozenset[int], adjustment: float, shares: Mapping[int, float]) -> float:
    """Return the ticked items plus the adjustment, kept from nothing to full marks."""
    return min(max(sum(shares[item] for item in items) + adjustment, 0.0), 1.0)
