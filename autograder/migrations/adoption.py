"""Making a record for an output folder that has none, as fairlab 0.1 wrote them.

Such a folder has the people and typed marks in gradebook.csv, the scores and written answers in
each results.json, and the written questions with their rubrics in report.html.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.errors import FairlabError
from autograder.gradebook import Record
from autograder.gradebook.enrolment import enrol
from autograder.gradebook.grading import store_result
from autograder.gradebook.late import change_late_policy
from autograder.gradebook.outline import Outline
from autograder.gradebook.overrides import highest
from autograder.gradebook.sheet.edits import take_edits
from autograder.gradebook.sheet.origins import GONE
from autograder.gradebook.sheet.reading import TypedRow, old_digest, read_rows
from autograder.gradebook.sheet.reshuffles import Reshuffle
from autograder.gradebook.sheet.view import FILE, sheet_of
from autograder.gradebook.unit import set_outline
from autograder.lms.downloads.folder import named_by_file
from autograder.lms.entries import Entry
from autograder.lms.sheet import read_number
from autograder.lms.times import read_duration, read_time
from autograder.runner.result import Result, Status
from autograder.runner.results_file import UnreadableResults, read_results
from shared.feedback.suite import Item

_HEAD = re.compile(r"<h1>(.*)</h1>\n<p>(.*)\. \d+ of \d+ uploads were graded")
_WRITTEN = re.compile(
    r"<summary>Written (?P<number>\w+)\. (?P<title>[^<]*) \((?P<optional>optional, )?"
    r"(?P<points>[\d.]+) points; gradebook column <code>(?P<name>[^<]*)</code>\)</summary>"
    r".*?<ul>(?P<rubric>.*?)</ul>\s*<h4>Question</h4>(?P<prompt>.*?)"
    r"<h4>Model answer</h4>(?P<answer>.*?)</div>",
    re.DOTALL,
)


def adopt(record: Record, current: Outline | None = None, as_typed: bool = False) -> list[str]:
    """Fills an empty record. `current` stands in for a report that is missing."""
    path = record.folder / FILE
    _, rows = read_rows(path, [])
    results = _results(record.folder, {row.person.upload for row in rows})
    outline = _outline(record.folder / "report.html", results.values()) or current
    if outline is None:
        raise FairlabError(f"{record.folder} has no record of its class. Run grade-class on it.")
    with record.transaction():
        set_outline(record, with_optional_points(outline, rows, current))
        entries = _entries(rows, results)
        submissions = enrol(record, entries, {e.key: results[e.key].upload for e in entries})
        for key, submission in submissions.items():
            store_result(record, submission, results[key])
        if due := _due_time(entries):
            change_late_policy(record, due=due)
        sheet_of(record)  # the rows as they were before anything was typed
        try:
            return take_edits(record, path, is_adopting=True, as_typed=as_typed)
        except Reshuffle as error:
            advice = f"If you meant these values: fairlab gradebook {record.folder} --as-typed"
            raise FairlabError(f"{error}\n{advice}") from None


def _results(folder: Path, keys: set[str]) -> dict[str, Result]:
    results = {}
    for path in folder.glob("*/results.json"):
        if path.parent.name in keys:
            with suppress(UnreadableResults):
                results[path.parent.name] = read_results(path)
    lost = Result(Status.GRADER_ERROR, error="Its results.json is missing or damaged.")
    return {key: results.get(key, lost) for key in keys if key}


def _entries(rows: list[TypedRow], results: dict[str, Result]) -> list[Entry]:
    by_upload: dict[str, list[TypedRow]] = defaultdict(list)
    # Marks were stranded on a second row when a student's email changed.
    present = {(r.person.name, r.person.student_id) for r in rows if r.cells.get("status") != GONE}
    for row in rows:
        is_twin = (
            row.cells.get("status") == GONE and (row.person.name, row.person.student_id) in present
        )
        if row.person.upload in results and not is_twin:
            by_upload[row.person.upload].append(row)
    return [_entry(key, group) for key, group in by_upload.items()]


def _entry(key: str, rows: list[TypedRow]) -> Entry:
    cells, old = rows[0].cells, rows[0].old_key
    if rows[0].person.name == key or (
        old and old.person == old_digest(f"{key}/{key}", 1, length=12)
    ):
        return Entry(key, None, (named_by_file(key),))
    submitted = None
    with suppress(ValueError):
        submitted = read_time(cells.get("submitted", ""))
    return Entry(
        key=key,
        path=None,
        people=tuple(dict.fromkeys(replace(row.person, upload="") for row in rows)),
        lists_everyone=True,
        submitted=submitted,
        stated_lateness=read_duration(cells.get("lateness", "")),
        export_status=cells.get("export_status", ""),
    )


def _due_time(entries: list[Entry]) -> datetime | None:
    """The --due that the folder was graded with, if the late uploads agree on one."""
    times = set()
    for entry in entries:
        if entry.submitted and entry.stated_lateness is None:
            return None  # it had no --due, so any lateness was typed
        if entry.submitted and entry.stated_lateness:
            times.add((entry.submitted - entry.stated_lateness).replace(microsecond=0))
    return times.pop() if len(times) == 1 else None


def _outline(report: Path, results: Iterable[Result]) -> Outline | None:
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


def with_optional_points(
    outline: Outline, rows: list[TypedRow], current: Outline | None
) -> Outline:
    """Their worth was stored nowhere. Without the unit, the most that anyone has stands in."""
    optional = {name: item for name, item in outline.questions.items() if item.optional}
    known = current.questions if current else {}
    for name in optional.keys() & known.keys():
        optional[name] = replace(optional[name], points=known[name].points)
    most = max((read_number(row.cells.get("optional_points", "")) or 0 for row in rows), default=0)
    if optional and not current and (lacking := most - highest(outline, "optional_points")) > 0:
        last = [*optional.values()][-1]
        optional[last.name] = replace(last, points=last.points + lacking)
    return replace(outline, questions=outline.questions | optional)


def _written_item(found: re.Match[str]) -> Item:
    number, title = found["number"], _text(found["title"])
    prompt = f"### Written {number}. {title}\n\n{_text(found['prompt'])}"
    return Item(
        found["name"], number, title, float(found["points"]), bool(found["optional"]), prompt
    )


def _text(markup: str) -> str:
    """As Markdown again, as far as paragraphs, lists and code go."""
    for tag, sign in (("</p>", "\n"), ("<li>", "- "), ("</?code>", "`"), ("<[^>]*>", "")):
        markup = re.sub(tag, sign, markup)
    return html.unescape(markup).strip()
