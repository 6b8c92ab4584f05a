"""results.json, in Gradescope's format."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.runner.grading import Grading
from autograder.runner.intake import Submission
from autograder.runner.sandbox import Sandbox
from shared.feedback.display import cut
from shared.feedback.suite import Item
from shared.feedback.verdict import STOPPED, Verdict

Results = dict[str, Any]
FORMAT = 1
MAX_OUTPUT = 4_000
_WHEN = {
    "visible": "are listed below",
    "after_due_date": "are shown after the due date",
    "after_published": "are shown once grades are published",
    "hidden": "are not shown",
}
_STOPS = {
    "time limit": "It ran past the time limit.",
    "memory limit": "It went past the memory limit.",
    "": "It crashed, or exited the Python process.",
}


@dataclass
class Marks:
    """What is known so far of one upload."""

    grading: Grading
    submission: Submission
    sandbox: Sandbox
    public: dict[str, tuple[bool, str]] = field(default_factory=dict)
    hidden: dict[str, tuple[Verdict, bool]] = field(default_factory=dict)


def graded(marks: Marks) -> Results:
    grading, submission = marks.grading, marks.submission
    required = [name for name, item in grading.questions.items() if not item.optional]
    passing = sum(marks.public[name][0] for name in required if name in marks.public)
    lines = [f"Graded: {submission.file}", *submission.notes]
    lines.append(
        f"{passing} of {len(required)} required answers pass their public checks. Points come "
        f"from the hidden checks, which {_WHEN[grading.visibility]}."
    )
    blank = [
        i.number for n, i in grading.written.items() if not (submission.written[n] or i.optional)
    ]
    if blank:
        lines.append(f"No answer was found to these written questions: {', '.join(blank)}.")
    confinement = marks.sandbox.confinement
    if confinement.name == "none":
        lines.append(f"This ran unconfined, because {confinement.why_not}.")
    elif confinement.name == "user" and not marks.sandbox.filtered:
        lines.append("This ran with its network access unconfined, because seccomp is missing.")
    tests = [_public_entry(marks, item) for item in grading.questions.values()]
    tests += [_hidden_entry(marks, item) for item in grading.questions.values()]
    results = _results("graded", "\n".join(lines), tests)
    results["extra_data"] |= {
        "unit": grading.unit,
        "file": _text(submission.file),
        "notes": [_text(note) for note in submission.notes],
        "confinement": confinement.name,
        "written": {name: _text(text, None) for name, text in submission.written.items()},
    }
    return results


def refused(message: str) -> Results:
    return _results("refused", f"This upload could not be graded.\n{message}", [])


def failed(detail: str, marks: Marks | None = None) -> Results:
    """Questions that were graded keep their points. `detail` is for staff only."""
    message = (
        "The autograder failed. This is not your fault, and what you see is not your score: "
        "tell your course staff."
    )
    done = [_hidden_entry(marks, marks.grading.questions[n]) for n in marks.hidden] if marks else []
    results = _results("grader_error", message, done)
    results["extra_data"]["error"] = _text(detail)
    return results


def write_results(path: Path, results: Results) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}")
    draft.write_text(json.dumps(results, indent=1, allow_nan=False) + "\n")
    draft.replace(path)


def hidden_report(verdict: Verdict, lent: bool) -> str:
    """Made of our own words only: any text from that fork could carry a hidden input."""
    lines = [f"{'Passed' if held else 'Failed'}: {check}" for check, held in verdict.earned.items()]
    outcomes = [case.outcome for case in verdict.cases]
    if stops := [o.detail for o in outcomes if o.error in (STOPPED, "MemoryError")]:
        lines.append(next(text for sign, text in _STOPS.items() if sign in stops[0]))
    elif any(outcome.error not in ("", "Unmet") for outcome in outcomes):
        lines.append("It raised an error on at least one case.")
    if verdict.trivial:
        lines.append("The result does not depend on the input's values, so it earns no points.")
    if verdict.mistake:
        lines.append(verdict.mistake.feedback)
    if lent:
        lines.append("Graded with correct versions of the earlier answers that it calls.")
    return "\n".join(lines)


def _results(status: str, output: str, tests: list[Results]) -> Results:
    return {
        "score": round(float(sum(test.get("score", 0) for test in tests)), 2),
        "output": _text(output),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"status": status, "format": FORMAT},
        "tests": tests,
    }


def _public_entry(marks: Marks, item: Item) -> Results:
    missing = marks.submission.answers[item.name].missing
    passed, report = marks.public.get(item.name, (False, f"{item.name}: {missing}"))
    return {
        "name": f"{_label(item)}: public checks",
        "status": "passed" if passed else "failed",
        "output": _text(report),
        "output_format": "text",
        "visibility": "visible",
    }


def _hidden_entry(marks: Marks, item: Item) -> Results:
    grading = marks.grading
    verdict, lent = marks.hidden.get(item.name, (None, False))
    missing = marks.submission.answers[item.name].missing
    earned = verdict.score(item.points) if verdict else 0.0
    passed = bool(verdict and verdict.passed)
    stopped = verdict and any(c.outcome.error in (STOPPED, "MemoryError") for c in verdict.cases)
    return {
        "name": f"{_label(item)}: hidden checks",
        "score": earned if grading.extra_credit or not item.optional else 0.0,
        "max_score": 0.0 if item.optional else item.points,
        "status": "passed" if passed else "failed",
        "output": _text(hidden_report(verdict, lent) if verdict else f"{item.name}: {missing}"),
        "output_format": "text",
        "visibility": grading.visibility,
        "extra_data": {
            "question": item.name,
            "optional": item.optional,
            "earned": earned,
            "attempted": verdict is not None,
            "damaged": marks.submission.answers[item.name].damaged,
            "stopped": bool(stopped),
            "mistake": verdict.mistake.name if verdict and verdict.mistake else None,
        },
    }


def _label(item: Item) -> str:
    return f"Question {item.number}. {item.name}{' (optional)' * item.optional}"


def _text(text: str, limit: int | None = MAX_OUTPUT) -> str:
    """Without control characters and lone surrogates, which a database or terminal may act on."""
    text = cut(text, limit) if limit else text
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)
