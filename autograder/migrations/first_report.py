"""Read the unit out of the report.html of release 2081ad8, which stored it nowhere else."""

import html
import re
from collections.abc import Iterable
from pathlib import Path

from autograder.gradebook.outline import Outline
from autograder.runner.result import Result, Status
from shared.feedback.suite import Item

_HEAD = re.compile(r"<h1>(.*)</h1>\n<p>(.*)\. \d+ of \d+ uploads were graded")
_WRITTEN = re.compile(
    r"<summary>Written (?P<number>\w+)\. (?P<title>[^<]*) \((?P<optional>optional, )?"
    r"(?P<points>[\d.]+) points; gradebook column <code>(?P<name>[^<]*)</code>\)</summary>"
    r".*?<ul>(?P<rubric>.*?)</ul>\s*<h4>Question</h4>(?P<prompt>.*?)"
    r"<h4>Model answer</h4>(?P<answer>.*?)</div>",
    re.DOTALL,
)


def outline_in(report: Path, results: Iterable[Result]) -> Outline | None:
    """Return the unit as a report and its results show it, or None if they do not."""
    graded = [result for result in results if result.status is Status.GRADED]
    page = report.read_text(encoding="utf-8", errors="replace") if report.is_file() else ""
    if not (graded and (head := _HEAD.search(page))):
        return None
    questions: dict[str, Item] = {}
    for question in (question for result in graded for question in result.questions.values()):
        name = question.name
        points = max(question.points, questions[name].points if name in questions else 0)
        questions[name] = Item(name, question.number, name, points, question.optional)
    written = {found["name"]: found for found in _WRITTEN.finditer(page)}
    return Outline(
        unit=graded[0].unit,
        title=_text(head[1]),
        course=_text(head[2]),
        questions=questions,
        written={name: _written_item(found) for name, found in written.items()},
        rubrics={
            name: [
                {"points": float(points), "text": _text(text)}
                for points, text in re.findall(r"<li>\(([\d.]+)\) ([^<]*)</li>", found["rubric"])
            ]
            for name, found in written.items()
        },
        model_answers={name: _text(found["answer"]) for name, found in written.items()},
        extra_credit=any(q.extra_credit for result in graded for q in result.questions.values()),
        fingerprint=graded[0].tests,
    )


def _written_item(found: re.Match[str]) -> Item:
    number, title = found["number"], _text(found["title"])
    prompt = f"### Written {number}. {title}\n\n{_text(found['prompt'])}"
    return Item(
        found["name"], number, title, float(found["points"]), bool(found["optional"]), prompt
    )


def _text(markup: str) -> str:
    """Return HTML as Markdown again, as far as paragraphs, lists and code go."""
    for tag, sign in (("</p>", "\n"), ("<li>", "- "), ("</?code>", "`"), ("<[^>]*>", "")):
        markup = re.sub(tag, sign, markup)
    return html.unescape(markup).strip()
