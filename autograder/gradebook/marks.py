"""Written answers, and the marks that staff give them. A mark belongs to an answer's content."""

import json
import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from autograder.errors import FairlabError
from autograder.gradebook.checks import check_points, checked_text
from autograder.gradebook.counting import counting_attempts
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
# The marked answers that the students of an attempt gave to the same question in other attempts.
_OTHER_MARKED = """
FROM attempt_students AS own
JOIN attempt_students AS other ON other.student = own.student AND other.attempt != own.attempt
JOIN attempt_answers AS theirs ON theirs.attempt = other.attempt
JOIN marks ON marks.answer = theirs.answer AND marked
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
    changed: bool = False  # it has no mark, and the answer of another attempt has one
    mark: Mark = _NO_MARK
    share: float | None = None  # of the question's points; None while it is unmarked
    points: float | None = None
    who: str = ""
    at: datetime | None = None
    flagged_by: str = ""

    @property
    def blank(self) -> bool:
        return self.flag is not None


class Conflict(FairlabError):
    """An answer's mark changed after it was read. `current` is how it stands now."""

    def __init__(self, current: Answer) -> None:
        super().__init__(
            f"{current.who} saved a mark for this answer in the meantime. Your mark was not saved."
        )
        self.current = current


def answers_to(record: Record, question: str) -> list[Answer]:
    """Return the answers to a question in the attempts that count, each once."""
    written_question(record, question)
    counting = set(counting_attempts(record).values())
    answers = _answers(record, "attempt_answers.question = ?", question)
    return list({each.id: each for each in answers if each.attempt in counting}.values())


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
    (row,) = record.rows("SELECT json FROM contents WHERE answer = ?", answer.id)
    return WrittenAnswer.from_json(answer.question, json.loads(row["json"]))


def texts_of(record: Record, question: str) -> dict[int, str]:
    """Return the words of the answer to a question in each attempt that counts, by attempt."""
    counting = set(counting_attempts(record).values())
    query = "SELECT attempt, text FROM attempt_answers JOIN contents USING (answer)"
    rows = record.rows(f"{query} WHERE question = ?", question)
    return {attempt: text for attempt, text in rows if attempt in counting}


def earlier_answer(record: Record, answer: Answer) -> Answer | None:
    """Return the same students' other answer to this question that was marked last."""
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
) -> None:
    """Give one mark to each of these answers, or to none if any has another version now.

    A change that comes again with the same `change_id` is harmless.
    """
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
                raise Conflict(answer)


def store_mark(record: Record, answer: Answer, mark: Mark, change_id: str = "") -> None:
    """Write a mark, within a transaction that has read `answer`."""
    comment = checked_text(mark.comment, "A comment")
    maximum = written_question(record, answer.question).points
    adjustment = share_of(mark.adjustment, maximum)
    record.put(
        "marks",
        answer=answer.id,
        marked=mark.marked,
        items=json.dumps(sorted(mark.items)),
        adjustment=adjustment,
        comment=comment,
        flagged=mark.flagged,
        typed=mark.typed,
        who=record.who,
        at=now(),
        version=change_id or secrets.token_hex(8),
    )
    share = _share(mark.items, adjustment, _item_shares(record))
    points = round(share * maximum, 2) if mark.marked else None
    what = "Unmarked" if points is None else f"Marked {points:g}"
    if answer.points not in (None, points):
        what += f" (it was {answer.points:g})"
    if mark.flagged:
        what += ", and flagged"
    record.log(what + (f": {comment}" if comment else "."), None, answer.attempt, answer.question)


def _answers(record: Record, condition: str, *values: object) -> list[Answer]:
    rows = record.rows(f"{_ANSWERS} WHERE {condition} ORDER BY attempt", *values)
    unmarked = among("own.attempt", {row["attempt"] for row in rows if not row["marked"]})
    query = f"SELECT own.attempt, theirs.question {_OTHER_MARKED} WHERE {unmarked}"
    changed = set(map(tuple, record.rows(query)))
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
        is_changed = not given[0] and (attempt, question) in changed
        about = (version or digest, flag and Flag(flag), bool(omits), is_changed)
        marking = (*read_mark(question, *given), who, time_of(at), flagger) if at else ()
        answers.append(Answer(number, attempt, question, digest, *about, *marking))
    return answers


def _item_shares(record: Record) -> dict[int, float]:
    return {row["id"]: row["share"] for row in record.rows("SELECT id, share FROM rubric_items")}


def _share(items: frozenset[int], adjustment: float, shares: Mapping[int, float]) -> float:
    """Return the ticked items plus the adjustment, kept from nothing to full marks."""
    return min(max(sum(shares[item] for item in items) + adjustment, 0.0), 1.0)
