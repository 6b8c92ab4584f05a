"""Write results.json, in Gradescope's format."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import Any

from autograder.runner.grading import Grading
from autograder.runner.result import Contest, QuestionResult, Result, State, Status
from autograder.runner.staff_entries import doubt_entries, staff_entries
from shared.feedback.display import cut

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


def write_results(
    path: Path,
    result: Result,
    grading: Grading | None = None,
    amend: Callable[[Json], Json] = lambda results: results,
) -> None:
    """Write results.json, whole or not at all. `amend` applies a late penalty.

    With `grading`, it has entries that show Gradescope's staff each written answer and its rubric.
    """
    results = to_gradescope(result)
    if grading and result.status is Status.GRADED:
        results["tests"] += printable(
            [
                *doubt_entries(result.notes),
                *staff_entries(result.writing, grading.written, grading.rubrics, result.dataset),
            ]
        )
    results = amend(results)
    if any(test["visibility"] == "hidden" for test in results["tests"]):
        results["tests"].insert(0, _total_entry(results["score"], result))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(json.dumps(results, indent=1, allow_nan=False) + "\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def summary(result: Result) -> str:
    """Return what the student reads first."""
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
    """Return a question's number and name."""
    optional = " (optional)" if question.optional else ""
    return f"Question {question.number}. {question.name}{optional}"


def to_gradescope(result: Result) -> Json:
    """Return all of a result but its staff detail, with a public and a hidden entry a question."""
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
            *(_published_entry(q, result.visibility) for q in questions if q.published_message),
            *(_contest_entry(q, q.contest) for q in questions if q.contest),
        ],
    }
    if leaderboard := [column for q in questions if q.contest for column in q.contest.leaderboard]:
        entries["leaderboard"] = leaderboard
    return dict(printable(entries))


def _total_entry(score: float, result: Result) -> Json:
    """Return an entry that states the total, which Gradescope hides while any entry is hidden."""
    return {
        "name": "Total for the code",
        "output": f"The code earns {score:g} of {result.max_score:g} points.",
        "output_format": "text",
        "visibility": result.visibility,
    }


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


def _published_entry(question: QuestionResult, visibility: str) -> Json:
    """Return what would give a value away. It waits for publication, whatever else is shown."""
    return {
        "name": f"{label(question)}: feedback",
        "output": cut(question.published_message, MAX_OUTPUT),
        "output_format": "text",
        "visibility": "hidden" if visibility == "hidden" else "after_published",
    }


def _contest_entry(question: QuestionResult, contest: Contest) -> Json:
    return {
        "name": f"{label(question)}: contest",
        "output": cut(contest.report, MAX_OUTPUT),
        "output_format": "text",
        "visibility": "visible",
        "extra_data": {"leaderboard": contest.leaderboard},
    }


def printable(data: Any) -> Any:
    """Return `data` without control characters and lone surrogates, which a terminal acts on."""
    if isinstance(data, dict):
        return {key: printable(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [printable(item) for item in data]
    if isinstance(data, Enum):
        return data.value
    if isinstance(data, str):
        return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", data)
    return data
