"""Store what the autograder found in each attempt, and what a regrade changed."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from autograder.gradebook.attempts import Attempt, all_attempts
from autograder.gradebook.checks import storable
from autograder.gradebook.counting import counting_attempts
from autograder.gradebook.credits import credits_of
from autograder.gradebook.database import Record, among
from autograder.gradebook.datasets import store_dataset
from autograder.gradebook.marks import answers_in
from autograder.gradebook.outline import share_of
from autograder.gradebook.uploads import kept_upload
from autograder.runner.result import QuestionResult, Result, State, Status
from autograder.runner.results_file import write_results
from shared.notebook.answers import Writing, WrittenAnswer

NOT_GRADED = "It has not been graded yet. Run grade-class again."
# The answers that the students of an attempt gave in any attempt, with any mark of theirs.
_THEIR_ANSWERS = """
FROM attempt_students AS own JOIN attempt_students AS other ON other.student = own.student
JOIN attempt_answers AS theirs ON theirs.attempt = other.attempt
JOIN answers ON answers.id = theirs.answer LEFT JOIN marks ON marks.answer = answers.id
"""


@dataclass(frozen=True)
class MovedScore:
    """What the present tests made of a question that earlier ones had scored otherwise."""

    attempt: int
    question: str
    before: float  # in the question's present points
    after: float
    kept: bool  # whether `before` stands


def store_result(record: Record, attempt: int, result: Result) -> None:
    """Store an attempt's result. After a `grader_error`, its scores wait for the next run."""
    with record.transaction():
        stored = result.to_json()
        record.put("results", attempt=attempt, json=json.dumps(stored))
        parts = {name: json.dumps(stored["writing"][name]) for name in ("other_text", "guesses")}
        record.put("writings", attempt=attempt, **parts)
        record.run("DELETE FROM result_files WHERE attempt = ?", attempt)
        record.update(
            "attempts",
            attempt,
            awaits_regrade=False,
            status=result.status.value,
            tests=result.tests,
            untouched=result.untouched,
            problem=storable(str(result.refusal or result.error)),
            notes=json.dumps([asdict(note) for note in result.notes]),
        )
        if result.status is Status.GRADER_ERROR:
            return
        _store_scores(record, attempt, result)
        store_dataset(record, attempt, result.dataset)
        if result.status is Status.GRADED:
            given = result.writing.answers
            contents = (given.get(name, WrittenAnswer(name)) for name in record.outline.written)
            store_answers(record, attempt, contents)


def await_regrade(record: Record) -> None:
    """Hold each kept upload that other tests graded, so that a stopped run leaves no old total."""
    for attempt in all_attempts(record).values():
        is_stale = attempt.tests != record.outline.fingerprint
        is_stale = is_stale and kept_upload(record.folder, attempt.digest) is not None
        if is_stale != attempt.awaits_regrade:
            record.update("attempts", attempt.id, awaits_regrade=is_stale)


def result_of(record: Record, attempt: int) -> Result:
    for row in record.rows("SELECT json FROM results WHERE attempt = ?", attempt):
        return Result.from_json(json.loads(row["json"]))
    return Result(Status.GRADER_ERROR, record.outline.unit, error=NOT_GRADED)


def results_without_writing(record: Record, attempts: Collection[int]) -> dict[int, Result]:
    """Return the results by attempt, without what students wrote, which may hold pictures."""
    query = "SELECT attempt, json_remove(json, '$.writing') FROM results"
    no_writing = {"writing": Writing().to_json()}
    return {
        attempt: Result.from_json(json.loads(found) | no_writing)
        for attempt, found in record.rows(f"{query} WHERE {among('attempt', attempts)}")
    }


def counting_results(record: Record) -> Iterator[tuple[Attempt, Result]]:
    """Yield each attempt that counts with its result, one at a time since it may hold pictures."""
    for attempt in all_attempts(record, set(counting_attempts(record).values())).values():
        yield attempt, result_of(record, attempt.id)


def moved_scores(record: Record) -> list[MovedScore]:
    """Return the scores that the present tests moved."""
    questions, found = record.outline.questions, []
    for attempt, name, before, after, kept in record.rows(
        "SELECT attempt, question, earlier_share, share, kept FROM scores WHERE moved_by = ?",
        record.outline.fingerprint,
    ):
        points = questions[name].points if name in questions else 0
        before, after = round(before * points, 2), round(after * points, 2)
        if before != after:
            found.append(MovedScore(attempt, name, before, after, bool(kept)))
    return found


def keep_earlier_points(record: Record) -> None:
    """Let no total fall by the last change of the tests or of the points.

    Each question keeps the higher of its shares, and each total the higher of its weightings.
    """
    fingerprint = record.outline.fingerprint
    with record.transaction():
        for moved in moved_scores(record):
            if moved.after < moved.before and not moved.kept:
                what = f"Kept {moved.before:g} from before the regrade."
                record.log(what, None, moved.attempt, moved.question)
        query = "UPDATE scores SET kept = 1 WHERE moved_by = ? AND earlier_share > share"
        record.run(query, fingerprint)
        record.run("UPDATE weightings SET kept = 1 WHERE replaced_by = ?", fingerprint)


def write_result_files(record: Record) -> None:
    """Make each KEY/results.json show the attempt that counts, or else the last graded one."""
    counting = set(counting_attempts(record).values())
    rows = record.rows("SELECT key, id FROM attempts JOIN results ON attempt = id ORDER BY seen")
    wanted = dict(sorted(map(tuple, rows), key=lambda row: row[1] in counting))
    written = dict(map(tuple, record.rows("SELECT key, attempt FROM result_files")))
    with record.transaction():
        for key, attempt in wanted.items():
            if written.get(key) != attempt or not (record.folder / key / "results.json").exists():
                write_result_file(record, key, attempt, result_of(record, attempt))


def write_result_file(record: Record, key: str, attempt: int, result: Result) -> None:
    write_results(record.folder / key / "results.json", result)
    record.put("result_files", key=key, attempt=attempt)


def store_answers(record: Record, attempt: int, contents: Iterable[WrittenAnswer]) -> None:
    """Store an attempt's written answers. One that its students gave before has its mark again."""
    query = f"SELECT answers.question, digest, answers.id {_THEIR_ANSWERS} WHERE own.attempt = ?"
    rows = record.rows(f"{query} ORDER BY marked, at", attempt)
    known = {(question, digest): number for question, digest, number in rows}
    earlier = answers_in(record, [attempt])[attempt] if known else {}
    for content in contents:
        name, digest = content.question, content.digest
        number = known.get((name, digest)) or record.put("answers", question=name, digest=digest)
        stored = json.dumps(content.to_json())
        record.put("contents", answer=number, text=storable(content.text), json=stored)
        record.put(
            "attempt_answers",
            attempt=attempt,
            question=name,
            answer=number,
            flag=content.flag and content.flag.value,
            has_omissions=bool(content.omissions),
        )
        if (old := earlier.get(name)) and old.id != number:
            # The student changed nothing: this version of fairlab reads their file differently.
            _copy_mark(record, old.id, number, flag=old.blank == content.answered)


def share_equal_answers(record: Record) -> None:
    """Give an unmarked answer the mark of an equal one that has since become the same student's."""
    equal: dict[tuple[int, str, str], dict[int, int | None]] = defaultdict(dict)
    for student, question, digest, answer, marked in record.rows(
        "SELECT student, answers.question, digest, answers.id, marked FROM attempt_students "
        "JOIN attempt_answers USING (attempt) JOIN answers ON answers.id = attempt_answers.answer "
        "LEFT JOIN marks ON marks.answer = answers.id WHERE student IN "
        "(SELECT student FROM attempt_students GROUP BY student HAVING count(*) > 1)"
    ):
        equal[student, question, digest][answer] = marked
    for answers in equal.values():
        with_mark = [answer for answer, marked in answers.items() if marked]
        for answer, marked in answers.items() if with_mark else ():
            if marked is None:
                query = "UPDATE attempt_answers SET answer = ? WHERE answer = ?"
                record.run(query, with_mark[0], answer)


def code_digest(question: QuestionResult | None, attempt: int) -> str:
    """Return what partial credit is tied to: the answer's code, or else the attempt."""
    if question is None or not question.code:
        return f"attempt {attempt}"
    return hashlib.sha256(storable(question.code).encode()).hexdigest()[:16]


def _store_scores(record: Record, attempt: int, result: Result) -> None:
    rows = record.rows("SELECT * FROM scores WHERE attempt = ?", attempt)
    earlier = {row["question"]: dict(row) for row in rows}
    for name, item in record.outline.questions.items():
        question = result.questions.get(name)
        if question is None and result.status is Status.GRADED:
            continue
        share, state = (_share(question), question.state.value) if question else (0.0, "")
        row = {"attempt": attempt, "question": name, "code": code_digest(question, attempt)}
        if old := earlier.get(name):
            row = old | _regraded(record, old, share, item.points) | (row if question else {})
            if row["code"] != old["code"]:  # the same code, which this fairlab quotes otherwise
                _copy_credits(record, attempt, name, str(row["code"]))
        record.put("scores", **row | {"share": share, "state": state})


def _regraded(record: Record, old: dict[str, Any], share: float, points: float) -> dict[str, Any]:
    """Return the columns that remember a score's earlier share, if a regrade has moved it."""
    # Points are rounded, so a question with new points gets a slightly different share.
    is_rounding = abs(share - old["share"]) * points <= 0.01
    if share == old["share"] or (is_rounding and old["kept"]):
        return {}
    before = max(old["share"], old["earlier_share"] if old["kept"] else 0)
    if not is_rounding:
        what = f"Regraded from {round(before * points, 2):g} to {round(share * points, 2):g}."
        record.log(what, None, old["attempt"], old["question"])
    return {"earlier_share": before, "moved_by": record.outline.fingerprint, "kept": False}


def _copy_credits(record: Record, attempt: int, question: str, code: str) -> None:
    for credit in credits_of(record, [attempt]).get((attempt, question), ()):
        record.put("credits", attempt=attempt, question=question, code=code, **asdict(credit))


def _share(question: QuestionResult) -> float:
    return 1.0 if question.state is State.RIGHT else share_of(question.earned, question.points)


def _copy_mark(record: Record, source: int, target: int, flag: bool) -> None:
    for row in record.rows("SELECT * FROM marks WHERE answer = ?", source):
        if not record.rows("SELECT 1 FROM marks WHERE answer = ? AND marked", target):
            record.put("marks", **dict(row) | {"answer": target, "flagged": row["flagged"] or flag})
