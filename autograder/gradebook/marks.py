"""Written answers, and the marks that staff give them."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from autograder.errors import FairlabError
from autograder.gradebook.checks import check_points, checked_text
from autograder.gradebook.database import Record, now, time_of
from autograder.gradebook.rubric import rubric, written_question
from shared.notebook.written import WrittenAnswer

_ANSWERS = """
SELECT answers.*, marked, items, adjustment, comment, flagged, typed, who, at,
    EXISTS (
        SELECT 1 FROM marks AS old WHERE old.question = answers.question
        AND old.submission = answers.submission AND old.digest != answers.digest AND old.marked
    ) AS changed
FROM answers LEFT JOIN marks USING (question, submission, digest)
WHERE answers.question = ?
"""
_IN_THE_CLASS = "AND answers.submission IN (SELECT submission FROM students WHERE NOT dropped)"


@dataclass(frozen=True)
class Mark:
    """`Mark()` is no mark at all, and `Mark(marked=True)` is a mark of zero."""

    marked: bool = False
    items: frozenset[int] = frozenset()  # the ids of the ticked rubric items
    adjustment: float = 0
    comment: str = ""  # the student reads it
    flagged: bool = False  # for a second look
    typed: bool = False  # the adjustment only makes up a mark that was typed in the gradebook


@dataclass(frozen=True)
class Answer:
    """Where one written answer stands. `content_of` gives what it says."""

    submission: int
    question: str
    digest: str  # identical answers share it
    version: int  # rises when the answer or its mark changes
    blank: bool
    doubted: bool  # the grader was not sure that it found the whole answer
    changed: bool  # an earlier version of it has a mark
    mark: Mark
    points: float | None  # None while it is unmarked
    who: str
    at: datetime | None


class Conflict(FairlabError):
    """An answer or its mark changed after it was read. `current` is how it stands now."""

    def __init__(self, current: Answer) -> None:
        cause = f"{current.who} saved a mark for" if current.who else "A new upload changed"
        super().__init__(f"{cause} this answer in the meantime. Your mark was not saved.")
        self.current = current


def answers_to(record: Record, question: str) -> list[Answer]:
    return _answers(record, question, _IN_THE_CLASS)


def answer_of(record: Record, submission: int, question: str) -> Answer | None:
    """None for an upload that was never graded."""
    return next(iter(_answers(record, question, "AND answers.submission = ?", submission)), None)


def content_of(record: Record, answer: Answer) -> WrittenAnswer:
    (row,) = record.rows("SELECT json FROM contents WHERE digest = ?", answer.digest)
    return WrittenAnswer.from_json(answer.question, json.loads(row["json"]))


def texts_of(record: Record, question: str) -> dict[int, str]:
    """The words of each answer, by submission."""
    query = "SELECT submission, text FROM answers JOIN contents USING (digest) WHERE question = ?"
    return {row[0]: row[1] for row in record.rows(f"{query} {_IN_THE_CLASS}", question)}


def earlier_mark(record: Record, answer: Answer) -> Answer | None:
    """The version of a changed answer that was last marked, with that mark."""
    rows = record.rows(
        "SELECT *, 0 AS version, 0 AS blank, 0 AS doubted, 0 AS changed FROM marks "
        "WHERE question = ? AND submission = ? AND digest != ? AND marked ORDER BY at DESC",
        *(answer.question, answer.submission, answer.digest),
    )
    return next(iter(_read(record, answer.question, rows)), None)


def used_comments(record: Record, question: str) -> list[str]:
    """The comments given on a written or code question, the commonest first, to give again."""
    rows = record.rows(
        "SELECT comment FROM (SELECT question, comment FROM marks "
        "UNION ALL SELECT question, comment FROM credits) "
        "WHERE question = ? AND comment != '' GROUP BY comment ORDER BY count(*) DESC, comment",
        question,
    )
    return [row["comment"] for row in rows]


def save_marks(record: Record, question: str, versions: Mapping[int, int], mark: Mark) -> None:
    """Gives one mark to each of these submissions, or to none if any has another version now."""
    maximum = written_question(record, question).points
    check_points(mark.adjustment, -maximum, maximum, "An adjustment")
    with record.transaction():
        if not mark.items <= {item.id for item in rubric(record, question)}:
            raise FairlabError("One of the ticked rubric items has been removed.")
        for submission, version in versions.items():
            answer = answer_of(record, submission, question)
            if answer is None:
                raise FairlabError(f"Submission {submission} has no answer to mark.")
            if answer.version != version:
                raise Conflict(answer)
            store_mark(record, answer, mark)


def store_mark(record: Record, answer: Answer, mark: Mark) -> None:
    """Within a transaction that has read `answer`."""
    place = {"submission": answer.submission, "question": answer.question}
    comment = checked_text(mark.comment, "A comment")
    record.put(
        "marks",
        **place,
        digest=answer.digest,
        marked=mark.marked,
        items=json.dumps(sorted(mark.items)),
        adjustment=mark.adjustment,
        comment=comment,
        flagged=mark.flagged,
        typed=mark.typed,
        who=record.who,
        at=now(),
    )
    record.run(
        "UPDATE answers SET version = version + 1 WHERE submission = ? AND question = ?",
        *place.values(),
    )
    worth = {item.id: item.points for item in rubric(record, answer.question)}
    points = _points(mark, worth, record.outline.written[answer.question].points)
    what = "Unmarked" if points is None else f"Marked {points:g}"
    what += "" if answer.points in (None, points) else f" (it was {answer.points:g})"
    what += ", and flagged" * mark.flagged + (f": {comment}" if comment else ".")
    record.log(what, submission=answer.submission, question=answer.question)


def _answers(record: Record, question: str, condition: str, *values: object) -> list[Answer]:
    return _read(record, question, record.rows(f"{_ANSWERS} {condition}", question, *values))


def _read(record: Record, question: str, rows: list[sqlite3.Row]) -> list[Answer]:
    maximum = written_question(record, question).points
    worth = {item.id: item.points for item in rubric(record, question)}
    answers = []
    for row in rows:
        mark = Mark()
        if row["at"]:
            items = frozenset(json.loads(row["items"]) & worth.keys())
            marked, flagged, typed = (bool(row[name]) for name in ("marked", "flagged", "typed"))
            mark = Mark(marked, items, row["adjustment"], row["comment"], flagged, typed)
        answers.append(
            Answer(
                submission=row["submission"],
                question=question,
                digest=row["digest"],
                version=row["version"],
                blank=bool(row["blank"]),
                doubted=bool(row["doubted"]),
                changed=bool(row["changed"]),
                mark=mark,
                points=_points(mark, worth, maximum),
                who=row["who"] or "",
                at=time_of(row["at"]),
            )
        )
    return answers


def _points(mark: Mark, worth: Mapping[int, float], maximum: float) -> float | None:
    if not mark.marked:
        return None
    points = sum(worth[item] for item in mark.items) + mark.adjustment
    return round(float(min(max(points, 0), maximum)), 2)
