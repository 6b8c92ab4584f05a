"""results.json, in Gradescope's format: the one place that writes it, and the one that reads it."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import Any

from autograder.runner.grading import Grading
from autograder.runner.notes import Note, NoteKind, Refusal, RefusalKind
from autograder.runner.result import Contest, Mistake, QuestionResult, Result, State, Status
from autograder.runner.staff_entries import staff_entries
from shared.feedback.display import cut
from shared.notebook.answers import Writing

Json = dict[str, Any]
FORMAT = 3
MAX_OUTPUT = 4_000
_REFUSED = "This upload could not be graded.\n"
_GRADER_ERROR = (
    "The autograder failed. This is not your fault, and what you see is not your score: "
    "tell your course staff."
)
_WHEN_SHOWN = {
    "visible": "are listed below",
    "after_due_date": "are shown after the due date",
    "after_published": "are shown once grades are published",
    "hidden": "are not shown",
}


class UnreadableResults(ValueError):
    """The file is not a results.json that fairlab wrote."""


def write_results(
    path: Path,
    result: Result,
    grading: Grading | None = None,
    amend: Callable[[Json], Json] = lambda results: results,
) -> None:
    """The file is replaced whole or not at all.

    With `grading`, it has entries that show Gradescope's staff each written answer and its rubric.
    """
    results = to_gradescope(result)
    if grading and result.status is Status.GRADED:
        results["tests"] += printable(
            staff_entries(result.writing, grading.written, grading.rubrics)
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(json.dumps(amend(results), indent=1, allow_nan=False) + "\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_results(path: Path) -> Result:
    """All that the file holds, which is all but the staff detail. Format 1 has no code."""
    try:
        return from_gradescope(json.loads(path.read_bytes()))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UnreadableResults(f"{path} is not a results file of fairlab's: {error!r}") from None


def summary(result: Result) -> str:
    """What the student reads first."""
    if result.status is Status.REFUSED:
        return f"{_REFUSED}{result.refusal}"
    if result.status is Status.GRADER_ERROR:
        return _GRADER_ERROR
    required = [question for question in result.questions.values() if not question.optional]
    passing = sum(question.public_passed for question in required)
    count = (
        f"{passing} of {len(required)} required answers pass their public checks. Points come "
        f"from the hidden checks, which {_WHEN_SHOWN[result.visibility]}."
    )
    lines = [f"Graded: {result.file}", count]
    if result.visibility == "visible":
        lines.append(f"The code earns {result.score:g} of {result.max_score:g} points.")
    return "\n".join([*lines, *map(str, result.notes)])


def label(question: QuestionResult) -> str:
    optional = " (optional)" if question.optional else ""
    return f"Question {question.number}. {question.name}{optional}"


def to_gradescope(result: Result) -> Json:
    questions = result.questions.values()
    facts = {
        "status": result.status.value,
        "format": FORMAT,
        "unit": result.unit,
        "file": result.file,
        "notes": [asdict(note) for note in result.notes],
        "refusal": result.refusal and asdict(result.refusal),
        "untouched": result.untouched,
        "confinement": result.confinement,
        "writing": result.writing.to_json(),
        "inputs": {"tests": result.tests, "upload": result.upload},
    }
    if result.error:
        facts["error"] = result.error[-MAX_OUTPUT:]
    entries: Json = {
        "score": result.score,
        "output": cut(summary(result), MAX_OUTPUT),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": facts,
        "tests": [
            *(_public_entry(question) for question in questions),
            *(_hidden_entry(question, result.visibility) for question in questions),
            *(_contest_entry(q, q.contest) for q in questions if q.contest),
        ],
    }
    if leaderboard := [column for q in questions if q.contest for column in q.contest.leaderboard]:
        entries["leaderboard"] = leaderboard
    return dict(printable(entries))


def from_gradescope(data: Json) -> Result:
    facts, tests = data["extra_data"], data.get("tests", [])
    if facts.get("format", 1) > FORMAT:
        raise ValueError("a newer fairlab wrote it")
    status, inputs = Status(facts["status"]), facts.get("inputs", {})
    by_name = {test["name"]: test for test in tests}
    scored = [test for test in tests if "question" in test.get("extra_data", {})]
    if facts.get("format", 1) < 3:
        message = data["output"].removeprefix(_REFUSED)
        refusal = {"kind": RefusalKind.UNKNOWN, "message": message}
        facts = facts | {
            "notes": [{"kind": NoteKind.TEXT, "subjects": [n]} for n in facts.get("notes", ())],
            "refusal": refusal if status is Status.REFUSED else None,
            "untouched": False,
        }
    questions = [_question(test, by_name) for test in scored]
    return Result(
        status=status,
        unit=facts.get("unit", ""),
        file=facts.get("file", ""),
        notes=tuple(map(Note.from_json, facts["notes"])),
        untouched=facts["untouched"],
        refusal=facts["refusal"] and Refusal.from_json(facts["refusal"]),
        error=facts.get("error", ""),
        questions={question.name: question for question in questions},
        writing=Writing.from_json(facts["writing"]) if "writing" in facts else Writing(),
        confinement=facts.get("confinement", ""),
        visibility=scored[0]["visibility"] if scored else Result.visibility,
        tests=inputs.get("tests", ""),
        upload=inputs.get("upload", ""),
    )


def _public_entry(question: QuestionResult) -> Json:
    return {
        "name": f"{label(question)}: public checks",
        "status": "passed" if question.public_passed else "failed",
        "output": cut(question.public_message, MAX_OUTPUT),
        "output_format": "text",
        "visibility": "visible",
    }


def _hidden_entry(question: QuestionResult, visibility: str) -> Json:
    return {
        "name": f"{label(question)}: hidden checks",
        "score": question.score,
        "max_score": question.max_score,
        "status": "passed" if question.state is State.RIGHT else "failed",
        "output": cut(question.hidden_message, MAX_OUTPUT),
        "output_format": "text",
        "visibility": visibility,
        "extra_data": {
            "question": question.name,
            "number": question.number,
            "optional": question.optional,
            "extra_credit": question.extra_credit,
            "points": question.points,
            "earned": question.earned,
            "state": question.state.value,
            "attempted": question.state not in (State.UNANSWERED, State.SYNTAX_ERROR),
            "damaged": question.state is State.SYNTAX_ERROR,
            "stopped": question.state is State.LIMIT,
            "mistake": question.mistake and question.mistake.name,
            "mistakes": [mistake.name for mistake in question.mistakes],
            "mistake_messages": [mistake.message for mistake in question.mistakes],
            "code": question.code,
            "tests": question.tests,
        },
    }


def _contest_entry(question: QuestionResult, contest: Contest) -> Json:
    return {
        "name": f"{label(question)}: contest",
        "output": cut(contest.report, MAX_OUTPUT),
        "output_format": "text",
        "visibility": "visible",
        "extra_data": {"leaderboard": contest.leaderboard},
    }


def _question(hidden: Json, by_name: dict[str, Json]) -> QuestionResult:
    facts, name = hidden["extra_data"], hidden["name"].removesuffix(": hidden checks")
    public, contest = by_name.get(f"{name}: public checks", {}), by_name.get(f"{name}: contest")
    if "state" not in facts:
        facts = facts | _facts_that_format_1_lacks(hidden)
    return QuestionResult(
        name=facts["question"],
        number=facts["number"],
        points=facts["points"],
        earned=facts["earned"],
        state=State(facts["state"]),
        optional=facts["optional"],
        extra_credit=facts["extra_credit"],
        mistakes=tuple(map(Mistake, facts["mistakes"], facts["mistake_messages"])),
        public_passed=public.get("status") == "passed",
        public_message=public.get("output", ""),
        hidden_message=hidden["output"],
        code=facts.get("code", ""),
        tests=facts.get("tests", ""),
        contest=Contest(contest["output"], contest["extra_data"]["leaderboard"])
        if contest
        else None,
    )


def _facts_that_format_1_lacks(hidden: Json) -> Json:
    """That format has some of them only in its text, and an optional question's worth nowhere."""
    facts, lines = hidden["extra_data"], hidden["output"].split("\n")
    if hidden["status"] == "passed":
        state = State.RIGHT
    elif not facts["attempted"]:
        state = State.SYNTAX_ERROR if facts["damaged"] else State.UNANSWERED
    elif facts["stopped"]:
        state = State.LIMIT
    else:
        state = State.RAISED if "It raised an error on at least one case." in lines else State.WRONG
    advice = [line for line in lines if not line.startswith("Graded with correct versions")]
    return {
        "number": hidden["name"].removeprefix("Question ").partition(". ")[0],
        "points": hidden["max_score"] or facts["earned"],
        "extra_credit": facts["optional"] and hidden["score"] > 0,
        "state": state.value,
        "mistakes": [facts["mistake"]] if facts["mistake"] else [],
        "mistake_messages": advice[-1:],
    }


def printable(data: Any) -> Any:
    """Without control characters and lone surrogates, which a database or terminal may act on."""
    if isinstance(data, dict):
        return {key: printable(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [printable(item) for item in data]
    if isinstance(data, Enum):
        return data.value
    if isinstance(data, str):
        return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", data)
    return data
