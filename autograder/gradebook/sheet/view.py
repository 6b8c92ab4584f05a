"""The gradebook's columns, and its rows as the record has them."""

import hashlib
import json

from autograder.gradebook import Record
from autograder.gradebook.outline import Outline
from autograder.gradebook.overrides import SUMS, highest
from autograder.gradebook.students import IDENTITY
from autograder.gradebook.totals import Standing, standings
from autograder.lms.sheet import Row, Sheet, as_text, number_text
from autograder.lms.times import time_text

FILE = "gradebook.csv"
KEY = "key"
OWN_ROWS = KEY  # among what a row showed: the version of the TA's own rows that stood below it
ABOUT = (*IDENTITY, "group_members", "submitted", "lateness", "export_status", "status", "upload")
# The first version of the gradebook had none of these, so its sheets may use the names freely.
LATER_COLUMNS = ("written", "late_penalty", "total", "unmarked")
FIXED = (*ABOUT, "score", "optional_points", *LATER_COLUMNS)


def question_columns(outline: Outline) -> dict[str, str]:
    """The question in each column. Optional code is shown only as part of `optional_points`."""
    shown = [name for name, item in outline.questions.items() if not item.optional]
    names = [*shown, *outline.written]
    return {f"{name} points" if name in (*FIXED, KEY) else name: name for name in names}


def our_columns(outline: Outline) -> list[str]:
    return [*FIXED, *question_columns(outline)]


def maxima_of(outline: Outline) -> dict[str, float]:
    """By column of points."""
    questions = {c: outline.items[name].points for c, name in question_columns(outline).items()}
    return questions | {name: highest(outline, name) for name in SUMS}


def row_of(standing: Standing) -> Row:
    student, work = standing.student, standing.submission
    about = {name: getattr(student, name) for name in IDENTITY} | {"status": standing.status}
    if work:
        about |= {
            "group_members": "; ".join(s.name for s in work.members if s.id != student.id),
            "submitted": time_text(work.submitted),
            "lateness": str(standing.lateness),
            "export_status": work.export_status,
            "upload": work.key,
        }
    numbers = {
        "score": standing.code,
        "optional_points": standing.optional,
        "written": standing.written,
        "late_penalty": standing.penalty,
        "total": standing.total,
        "unmarked": len(standing.unmarked),
    }
    numbers |= {c: standing.points[name] for c, name in question_columns(standing.outline).items()}
    return (
        student.typed
        | {name: as_text(student.typed.get(name, about.get(name, ""))) for name in ABOUT}
        | {name: number_text(number) for name, number in numbers.items()}
    )


def own_row_versions(record: Record) -> list[list[Row]]:
    """The TA's own rows, as each sheet has shown them."""
    versions: list[list[Row]] = record.setting("own_row_versions", [[]])
    return versions


def sheet_of(record: Record) -> Sheet:
    """Within a transaction, since it remembers each row under its key."""
    columns = list(
        dict.fromkeys([*our_columns(record.outline), *record.setting("own_columns", [])])
    )
    query = "SELECT * FROM sheet_rows WHERE shown != '{}' ORDER BY rowid"
    latest = {row["student"]: row for row in record.rows(query)}
    own_rows, versions = record.setting("own_rows", []), own_row_versions(record)
    if own_rows not in versions:
        versions.append(own_rows)
        record.set("own_row_versions", versions)
    below = {OWN_ROWS: str(versions.index(own_rows))} if own_rows else {}
    rows, maxima = [], json.dumps(maxima_of(record.outline))
    for standing in standings(record):
        cells, student = row_of(standing), standing.student.id
        shown = json.dumps({name: cells.get(name, "") for name in columns} | below)
        facts = {"upload": standing.upload, "shown": shown, "maxima": maxima}
        old = latest.get(student)
        key = old["key"] if old else ""
        if not old or old["taken"] != "{}" or any(old[name] != facts[name] for name in facts):
            digest = hashlib.sha256(ascii([key, student, facts]).encode()).hexdigest()
            key = f"row-{digest[:12]}"
            record.put("sheet_rows", key=key, student=student, **facts)
        rows.append(cells | {KEY: key})
    return Sheet.of(record.folder / FILE, [*columns, KEY], rows + own_rows)
