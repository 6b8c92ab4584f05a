"""Gradescope: a folder for each active submission, one YAML file about them all, and grades in CSV.

Gradescope imports no grades and no feedback. Its CSV serves as a roster, for the lateness.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import yaml

from autograder.errors import FairlabError
from autograder.lms.assembling import entries_named_by_file, person_with_id
from autograder.lms.base import Columns, Lms
from autograder.lms.matching import IdKind, Person
from autograder.lms.model import DownloadedAttempt, Entry, RosterRow
from autograder.lms.sheet import Sheet, heading_key, read_number
from autograder.lms.times import read_duration, read_time
from autograder.lms.titles import columns_of_unit

METADATA = "submission_metadata.yml"
MAX_METADATA_MB = 2_000
MAX_DEPTH = 100
_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # PyYAML's wheels have the one in C
_NOTHING = ("", "~", "null")
_AFTER_TITLE = " - Submission Time"  # in the CSV of a whole course
_NEVER = datetime.min.replace(tzinfo=UTC)


class Gradescope(Lms):
    name = "gradescope"

    def owns_download(self, paths: list[Path]) -> bool:
        return any(path.name == METADATA for path in paths)

    def read_entries(self, paths: list[Path], scratch: Path) -> list[Entry]:
        metadata = next((path for path in paths if path.name == METADATA), None)
        if metadata is None:
            return []
        listed = _read_metadata(metadata)
        found = {e.key: e for e in entries_named_by_file([p for p in paths if p != metadata])}
        for key in listed:
            if key not in found and re.fullmatch(r"\w[\w -]*", key):
                found[key] = Entry(key, (Person(key),), (DownloadedAttempt(key, None),))
        return _latest_of_each([_described(entry, listed.get(key)) for key, entry in found.items()])

    def owns_sheet(self, sheet: Sheet) -> bool:
        is_of_course = any(heading.endswith(_AFTER_TITLE) for heading in sheet.header)
        return is_of_course or sheet.has("submission id")

    def find_columns(self, sheet: Sheet, unit: str, title: str) -> Columns:
        columns = super().find_columns(sheet, unit, title)
        found = {"status": sheet.find("status")}
        titles = {
            column: heading.removesuffix(_AFTER_TITLE)
            for column, heading in enumerate(sheet.header)
            if heading.endswith(_AFTER_TITLE)
        }
        if unit and titles:
            own = columns_of_unit(titles, unit, title) or list(titles)
            if len(own) > 1:
                raise FairlabError(
                    f"{sheet.path} does not say which assignment is {unit}: "
                    f"{', '.join(titles[column] for column in own)}. Download the grades of that "
                    "assignment alone."
                )
            found["submitted"] = own[0]
            found["lateness"] = sheet.find(f"{titles[own[0]]} - Lateness (H:M:S)")
        columns.facts |= {fact: at for fact, at in found.items() if at is not None}
        return columns

    def add_status(self, row: RosterRow, status: str, grade: str) -> RosterRow:
        if status == "Missing":
            return replace(row, handed_in=False, lateness=None)
        return replace(row, handed_in=True) if status in ("Graded", "Ungraded") else row

    def maximum(self, sheet: Sheet, column: int) -> float | None:
        at = sheet.find(f"{sheet.header[column]} - Max Points", "max points")
        return None if at is None else sheet.first_number(at)


def _described(entry: Entry, fields: Any) -> Entry:
    """Return the entry with its submitters and attempts, from its fields in the metadata."""
    if not isinstance(fields, dict):
        return replace(entry, is_stray=True)
    people = [_submitter(who, entry.key) for who in _tables(fields, "submitters")]
    inactive = [
        _attempt(f"submission_{_text(each, 'id')}", None, each, is_active=False)
        for each in _tables(fields, "history")
    ]
    inactive.sort(key=lambda attempt: attempt.submitted or _NEVER)
    active = _attempt(entry.key, entry.attempts[0].path, fields, is_active=True)
    return Entry(
        key=entry.key,
        people=tuple(dict.fromkeys(people)) or entry.people,
        attempts=(*inactive, active),
        lists_everyone=True,
    )


def _attempt(
    label: str, path: Path | None, fields: dict[str, Any], is_active: bool
) -> DownloadedAttempt:
    submitted = _time(_text(fields, "created_at"))
    lateness = read_duration(_text(fields, "lateness") or _text(fields, "late"))
    if submitted and (due := _time(_text(fields, "due_date"))):
        lateness = max(submitted - due, timedelta())
    return DownloadedAttempt(
        label=label,
        path=path,
        submitted=submitted,
        is_active=is_active,
        lateness=lateness,
        lms_score=read_number(_text(fields, "score")),
        lms_status=_text(fields, "status"),
    )


def _submitter(who: dict[str, Any], key: str) -> Person:
    person = person_with_id(_text(who, "name") or key, IdKind.INSTITUTION, _text(who, "sid"))
    return replace(person, email=_text(who, "email"))


def _latest_of_each(entries: list[Entry]) -> list[Entry]:
    """Leave each student in one entry: two exports in one folder may list them twice."""
    latest = {
        person.email.casefold(): entry.key
        for entry in sorted(entries, key=lambda entry: entry.attempts[-1].submitted or _NEVER)
        for person in entry.people
        if person.email
    }
    kept = []
    for entry in entries:
        people = [p for p in entry.people if latest.get(p.email.casefold(), entry.key) == entry.key]
        if people:
            kept.append(replace(entry, people=tuple(people)))
    return kept


def _read_metadata(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_METADATA_MB * 10**6:
        raise FairlabError(f"{METADATA} is past the limit of {MAX_METADATA_MB:,} MB.")
    try:
        # Gradescope leaves document markers between submissions.
        text = re.sub(r"\n(\.\.\.|---)[ \t]*(?=\n|\Z)", "\n", path.read_text(encoding="utf-8-sig"))
        events = iter(_PARSER(text).get_event, None)
        start = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        data = _value(start, events, {}, 0) if start else {}
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        raise FairlabError(f"{METADATA} cannot be read: {error}") from None
    if not isinstance(data, dict):
        raise FairlabError(f"{METADATA} does not list submissions.")
    return data


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any], depth: int) -> Any:
    """Build what `yaml.load` would, but not the results of each attempt, which are most of it.

    Every value stays text, such as an id with leading zeros.
    """
    if depth > MAX_DEPTH:
        raise FairlabError(f"{METADATA} is past the limit of {MAX_DEPTH} levels of nesting.")
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(event.anchor, "")
    value: Any
    if isinstance(event, yaml.ScalarEvent):
        value = "" if event.implicit[0] and event.value in _NOTHING else event.value
    elif isinstance(event, yaml.SequenceStartEvent):
        value = [_value(item, events, anchors, depth + 1) for item in _items(events)]
    else:
        value = {}
        for item in _items(events):
            key = str(_value(item, events, anchors, depth + 1))
            key = heading_key(key) if depth else key  # Ruby writes its keys with a colon in front
            if depth and key == "results":
                _skip_value(events)
            else:
                value[key] = _value(next(events), events, anchors, depth + 1)
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _items(events: Iterator[Any]) -> Iterator[Any]:
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        yield event


def _skip_value(events: Iterator[Any]) -> None:
    depth = 0
    for event in events:
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth == 0:
            return
        if depth > MAX_DEPTH:
            raise FairlabError(f"{METADATA} is past the limit of {MAX_DEPTH} levels of nesting.")


def _tables(fields: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = fields.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _text(fields: dict[str, Any], key: str) -> str:
    return value.strip() if isinstance(value := fields.get(heading_key(key)), str) else ""


def _time(text: str) -> datetime | None:
    """Read a time, which is in UTC unless it says otherwise."""
    try:
        time = read_time(text)
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
