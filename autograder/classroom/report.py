"""report.html: one file, with no script and no outside link, on how the class did."""

import statistics
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from autograder.classroom.roster import Entry
from autograder.runner.grading import Grading
from autograder.runner.results import Results

Graded = list[tuple[Entry, Results]]
BINS = 10
MAX_MISTAKES = 15


def write_report(
    path: Path, grading: Grading, everyone: Graded, notes: list[tuple[str, str]]
) -> None:
    graded = [pair for pair in everyone if pair[1]["extra_data"]["status"] == "graded"]
    scores = [results["score"] for _, results in graded]
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    markdown = MarkdownIt("js-default")  # no raw HTML; and used on the course's own text only
    environment.filters["markdown"] = lambda text: Markup(markdown.render(text))
    environment.filters["number"] = lambda value: f"{round(value, 1):g}"
    page = environment.get_template("report.html.jinja").render(
        grading=grading,
        uploads=len(everyone),
        graded=graded,
        mean=statistics.mean(scores or [0]),
        median=statistics.median(scores or [0]),
        histogram=_histogram(scores, grading.maximum),
        questions=_questions(grading, graded),
        mistakes=_mistakes(grading, graded),
        looks=uploads_to_look_at(everyone, notes),
    )
    path.write_text(page, encoding="utf-8", errors="replace")


def uploads_to_look_at(
    everyone: Graded, notes: list[tuple[str, str]]
) -> list[tuple[Entry, list[str]]]:
    noted = defaultdict(list)
    for key, note in dict.fromkeys(notes):
        noted[key].append(note)
    reasons = ((entry, _reasons(results) + noted[entry.key]) for entry, results in everyone)
    return [(entry, found) for entry, found in reasons if found]


def _reasons(results: Results) -> list[str]:
    facts, tests = results["extra_data"], _scored(results).values()
    if facts["status"] != "graded":
        return [f"{results['output']}\n{facts.get('error', '')}".strip()]
    reasons = [note for note in facts["notes"] if not note.startswith("Ignored")]
    flags = {
        "stopped": "Stopped by a limit, an exit or a crash",
        "damaged": "A syntax error, or a cell of the wrong type",
    }
    for flag, reason in flags.items():
        if names := [test["question"] for test in tests if test[flag]]:
            reasons.append(f"{reason}: {', '.join(names)}.")
    if not any(test["attempted"] for test in tests):
        reasons.append("No answer is written. Is this the untouched notebook?")
    return reasons


def _scored(results: Results) -> dict[str, dict[str, Any]]:
    tests = (test for test in results["tests"] if "score" in test)
    return {t["extra_data"]["question"]: t["extra_data"] | {"status": t["status"]} for t in tests}


def _histogram(scores: list[float], maximum: float) -> list[tuple[str, int]]:
    width = (maximum or 1) / BINS
    counts = Counter(min(int(score / width + 1e-9), BINS - 1) for score in scores)
    return [(f"{round(index * width, 1):g}+", counts[index]) for index in range(BINS)]


def _questions(grading: Grading, graded: Graded) -> list[dict[str, Any]]:
    scored = [_scored(results) for _, results in graded]
    return [
        {
            "item": item,
            "rate": statistics.mean([s[name]["status"] == "passed" for s in scored] or [0]),
            "mean": statistics.mean([s[name]["earned"] for s in scored] or [0]),
            "unanswered": sum(not s[name]["attempted"] for s in scored),
        }
        for name, item in grading.questions.items()
    ]


def _mistakes(grading: Grading, graded: Graded) -> list[tuple[int, str, str, str]]:
    tests = (test for _, results in graded for test in _scored(results).values())
    counts = Counter((test["question"], test["mistake"]) for test in tests if test["mistake"])
    return [
        (count, question, name.replace("_", " "), mistake.feedback)
        for (question, name), count in counts.most_common(MAX_MISTAKES)
        for mistake in grading.cases(question, "hidden").mistakes
        if mistake.name == name
    ]
