"""Make a record for a class folder of release 2081ad8, which had none.

Such a folder has the people and their marks in gradebook.csv, and the scores and answers in each
results.json. A row's key is `key-PERSON-UPLOAD-SCORES`: digests of whose row it is, of the upload
that was marked, and of each score as it was written. Any other score was typed.
"""

import hashlib
import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.errors import FairlabError
from autograder.gradebook.database import FILE, DamagedRecord, Record
from autograder.gradebook.downloads import take_download
from autograder.gradebook.holds import hold
from autograder.gradebook.late import change_late_policy
from autograder.gradebook.marks import Mark, store_mark
from autograder.gradebook.outline import Outline
from autograder.gradebook.overrides import TYPED_REASON, highest, set_override, target_of
from autograder.gradebook.people import enrol
from autograder.gradebook.results import store_result
from autograder.gradebook.sheet.store import keep_own_cells
from autograder.gradebook.totals import grade_of
from autograder.gradebook.unit import set_outline
from autograder.lms.matching import Id, IdKind, Person
from autograder.lms.model import Download, DownloadedAttempt, Entry
from autograder.lms.sheet import Row, heading_key, read_number, read_sheet
from autograder.lms.times import read_duration, read_time
from autograder.migrations.first_report import outline_in
from autograder.migrations.results import from_first_results_file
from autograder.migrations.typed_cells import take_typed_cells
from autograder.runner.result import Result, Status

_IDENTITY = ("name", "student_id", "email")
_ABOUT = (*_IDENTITY, "group_members", "submitted", "lateness", "export_status", "status", "upload")
_SUMS = ("score", "optional_points")
_LATER_COLUMNS = ("written", "late_penalty", "total", "unmarked")  # then free for a TA's own use
_GONE = "no longer among the uploads"
_STATUSES = ("", _GONE, "graded", "refused", "grader_error")
_KEY = re.compile(r"key-([0-9a-f]{12})-([0-9a-f]{6})-([0-9a-f.]*)")
_LOST = Result(Status.GRADER_ERROR, error="Its results.json is missing or damaged.")


def convert_first_gradebook(folder: Path, record: Record, unit: Outline | None) -> None:
    """Fill an empty record. `unit` stands in for a report that is missing."""
    columns, rows = _read(folder)
    results = {key: _result(folder, key) for key in {row["upload"] for row in rows} if key}
    outline = outline_in(folder / "report.html", results.values()) or unit
    if outline is None:
        raise FairlabError(f"{folder} has no record of its class. Run grade-class on it.")
    set_outline(record, _with_optional_points(outline, rows, unit))
    ours = {heading_key(name): name for name in (*_ABOUT, *_SUMS, *outline.items, "key")}
    names = {column: ours.get(heading_key(column), column) for column in columns}
    rows = [{names.get(column, column): text for column, text in row.items()} for row in rows]
    own_columns = [column for column in columns if heading_key(column) not in ours]
    own: dict[int, Row] = defaultdict(dict)
    for student, row in _take_uploads(record, [row for row in rows if row["upload"]], results):
        cells = {column: row[column] for column in own_columns if row[column]}
        own[student] |= take_typed_cells(record, student, cells | _typed_text(row, record, student))
        own[student] |= _take_points(record, student, row)
    own_rows = [row for row in rows if not row["upload"]]
    listed = [*own_columns, *(column for cells in own.values() for column in cells)]
    keep_own_cells(record, list(dict.fromkeys(listed)), own, own_rows)


def _read(folder: Path) -> tuple[list[str], list[Row]]:
    """Return the sheet's columns and rows, or raise if its rows cannot be trusted."""
    path = folder / "gradebook.csv"
    known = {heading_key(name): name for name in (*_ABOUT, "key")}
    sheet = read_sheet(path, lambda heading: heading_key(heading) in known)
    body = dict(sheet.body())
    width = max(map(len, [sheet.header, *body.values()]))
    columns: list[str] = []
    for number, heading in enumerate(sheet.header + [""] * (width - len(sheet.header)), 1):
        name = known.get(heading_key(heading), heading)
        name = f"own {name}" if name in _LATER_COLUMNS else name
        columns.append(name if name and name not in columns else f"{name} column {number}".strip())
    blank = dict.fromkeys([*known.values(), *columns], "")
    rows = {number: blank | dict(zip(columns, body[number], strict=False)) for number in body}
    for row in rows.values():
        row |= {name: row[name].removeprefix("'") for name in _ABOUT} | {"key": row["key"].lower()}
    if "late_penalty" in sheet.header and not any(map(_key, rows.values())):
        raise DamagedRecord(f"{folder / FILE} is missing, and gradebook.csv has only part of it.")
    if "upload" not in columns:
        raise FairlabError(f"{path} has no column `upload`, so it is not this class's gradebook.")
    _check_keys(path, rows)
    named = (c for c in columns if not c.startswith("column ") or any(r[c] for r in rows.values()))
    return list(named), list(rows.values())


def _check_keys(path: Path, rows: dict[int, Row]) -> None:
    """Refuse a sheet in which marks may stand beside the wrong student."""
    everyone = {digest for row in rows.values() for digest in _person_digests(row)}
    for number, row in rows.items():
        place, key = f"{path}, row {number} ({row['name'][:60]})", _key(row)
        if any(_KEY.search(text) for column, text in row.items() if column != "key" or not key):
            raise FairlabError(
                f"{place}: its cells have shifted or run together. Look for a stray quotation "
                "mark, or for commas and semicolons that both divide cells. Nothing was changed."
            )
        if key and key[1] in everyone and key[1] not in _person_digests(row):
            raise FairlabError(
                f"{place}: its key is another student's. Were the rows sorted without some "
                "columns? Undo that, or if only the keys stayed behind, delete them."
            )


def _result(folder: Path, key: str) -> Result:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return from_first_results_file(json.loads((folder / key / "results.json").read_bytes()))
    return _LOST


def _with_optional_points(outline: Outline, rows: list[Row], unit: Outline | None) -> Outline:
    """Optional points were stored nowhere. Without the unit, the most that anyone has stands in."""
    optional = {name: item for name, item in outline.questions.items() if item.optional}
    known = unit.questions if unit else {}
    for name in optional.keys() & known.keys():
        optional[name] = replace(optional[name], points=known[name].points)
    typed = (read_number(row.get("optional_points", "")) or 0 for row in rows if row["upload"])
    lacking = max(typed, default=0) - highest(outline, "optional_points")
    if optional and not unit and lacking > 0:
        last = [*optional.values()][-1]
        optional[last.name] = replace(last, points=last.points + lacking)
    return replace(outline, questions=outline.questions | optional)


def _take_uploads(
    record: Record, rows: list[Row], results: dict[str, Result]
) -> list[tuple[int, Row]]:
    """Store each upload with its result, and return each row with its student."""
    # A student whose email changed got a second row, and their marks stayed on the first.
    present = {(row["name"], row["student_id"]): row for row in rows if row["status"] != _GONE}
    current = [present.get((row["name"], row["student_id"]), row) for row in rows]
    current = [
        new if row["status"] == _GONE else row for row, new in zip(rows, current, strict=True)
    ]
    by_upload = defaultdict(list)
    for row in current:
        by_upload[row["upload"]].append(row)
    entries = [_entry(key, group) for key, group in by_upload.items()]
    if due := _due_time([entry.attempts[0] for entry in entries]):
        change_late_policy(record, due=due)
    layout = "gradescope" if any(entry.lists_everyone for entry in entries) else "folder"
    download = Download(layout, entries)
    taken = take_download(record, download, lambda key: results[key.name].upload or "lost")
    record.run("UPDATE attempts SET time_is_from_roster = 1")  # a spreadsheet may have cut it
    for key, (attempt,) in taken.items():
        result, questions = results[key], record.outline.questions
        scored = {n: q for n, q in result.questions.items() if n in questions}
        scaled = {n: replace(q, points=questions[n].points) for n, q in scored.items()}
        store_result(record, attempt, replace(result, questions=scaled))
        record.put("result_files", key=key, attempt=attempt)
    students = enrol(record, list(map(_person, current)), from_roster=False)
    return list(zip(students, rows, strict=True))


def _entry(key: str, rows: list[Row]) -> Entry:
    people, row = tuple(dict.fromkeys(map(_person, rows))), rows[0]
    if _is_named_by_file(row):
        return Entry(key, people, (DownloadedAttempt(key, Path(key)),))
    submitted = None
    with suppress(ValueError):
        submitted = read_time(row["submitted"])
    lateness = read_duration(row["lateness"]) if submitted else None
    upload = DownloadedAttempt(
        key, Path(key), submitted, lateness=lateness, lms_status=row["export_status"]
    )
    return Entry(key, people, (upload,), lists_everyone=True)


def _person(row: Row) -> Person:
    upload = row["upload"]
    if _is_named_by_file(row):
        return Person(upload, ids=frozenset({Id(IdKind.UNSTATED, upload)}))
    ids = frozenset({Id(IdKind.UNSTATED, row["student_id"] or row["email"] or row["name"])})
    return Person(row["name"], row["student_id"], row["email"], ids)


def _due_time(uploads: list[DownloadedAttempt]) -> datetime | None:
    """Return the --due that the folder was graded with, if the late uploads agree on one."""
    times = set()
    for upload in uploads:
        if upload.submitted and upload.lateness:
            times.add((upload.submitted - upload.lateness).replace(microsecond=0))
    return times.pop() if len(times) == 1 else None


def _typed_text(row: Row, record: Record, student: int) -> Row:
    """Return the cells about a student that the download did not give."""
    person, attempt = _person(row), grade_of(record, student).attempt
    typed = {n: row[n] for n in _IDENTITY if row[n] not in ("", getattr(person, n))}
    if row["status"] not in _STATUSES:
        typed["status"] = row["status"]
    if row["submitted"] and not (attempt and attempt.submitted):
        typed["submitted"] = row["submitted"]
    if row["lateness"] and not (attempt and attempt.time.late_by is not None):
        typed["lateness"] = row["lateness"]
    return typed


def _take_points(record: Record, student: int, row: Row) -> Row:
    """Store a row's marks, and its typed scores as overrides. Return what is not a valid number."""
    outline, key, notes = record.outline, _key(row), {}
    graded = grade_of(record, student)
    as_written = graded.points | {"score": graded.code, "optional_points": graded.optional}
    for column in (*outline.items, *_SUMS):
        text = row.get(column, "")
        points, target = read_number(text), column if column in _SUMS else target_of(column)
        if not text or (key and _digest(column, points) in key[3]):
            continue
        if column not in outline.written and points is not None and points == as_written[column]:
            continue
        if points is None or not 0 <= points <= highest(outline, target):
            notes[f"{column} note"] = text
            hold(record, student, f"Their {column} was `{text[:40]}`, which is not a valid mark.")
            continue
        grade = grade_of(record, student)
        sums = {"score": grade.code, "optional_points": grade.optional}
        answer = grade.answers.get(column)
        if answer and not answer.mark.marked:
            is_for_other_upload = key and grade.attempt and key[2] != _digest(grade.attempt.digest)
            mark = Mark(True, adjustment=points, flagged=bool(is_for_other_upload), typed=True)
            store_mark(record, answer, mark)
        elif round(points, 2) != (grade.points | sums)[column]:
            set_override(record, student, target, points, TYPED_REASON)
    return notes


def _key(row: Row) -> re.Match[str] | None:
    return _KEY.fullmatch(row["key"])


def _is_named_by_file(row: Row) -> bool:
    upload, key = row["upload"], _key(row)
    by_file = _digest(f"{upload}/{upload}", 1, length=12)
    return row["name"] == upload or bool(key and key[1] == by_file)


def _person_digests(row: Row) -> set[str]:
    upload = row["upload"]
    names = (
        row["email"].lower(),
        row["student_id"],
        f"{upload}/{row['name']}",
        f"{upload}/{upload}",
    )
    return {_digest(name, 1, length=12) for name in names}


def _digest(*parts: object, length: int = 6) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:length]
