"""Gradescope's export: a folder for each submission, and one YAML file about them all."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import yaml

from autograder.errors import FairlabError
from autograder.lms.downloads.folder import plain_entries
from autograder.lms.entries import Attempt, Entry
from autograder.lms.people import INSTITUTION, Person, with_kind
from autograder.lms.sheet import heading_key, read_number
from autograder.lms.times import read_duration, read_time

METADATA = "submission_metadata.yml"
MAX_METADATA_MB = 2_000
MAX_DEPTH = 100
_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # PyYAML's wheels have the one in C
_NOTHING = ("", "~", "null")


def read_entries(folder: Path, paths: list[Path]) -> list[Entry]:
    listed = _read_metadata(folder / METADATA)
    found = {e.key: e for e in plain_entries([path for path in paths if path.name != METADATA])}
    for key in listed:
        if key not in found and re.fullmatch(r"\w[\w -]*", key):
            found[key] = Entry(key, None, (Person(key),))
    return _latest_of_each([_described(entry, listed.get(key)) for key, entry in found.items()])


def _described(entry: Entry, fields: Any) -> Entry:
    if not isinstance(fields, dict):
        return replace(entry, concerns=(f"{METADATA} does not say whose this is.",))
    people = [_submitter(who, entry.key) for who in _tables(fields, "submitters")]
    submitted = _time(_text(fields, "created_at"))
    lateness = read_duration(_text(fields, "lateness") or _text(fields, "late"))
    if submitted and (due := _time(_text(fields, "duedate"))):
        lateness = max(submitted - due, timedelta())
    attempts = [
        Attempt(
            label=f"submission_{_text(attempt, 'id')}",
            submitted=_time(_text(attempt, "createdat")),
            score=read_number(_text(attempt, "score")),
        )
        for attempt in _tables(fields, "history")
    ]
    return replace(
        entry,
        people=tuple(dict.fromkeys(people)) or entry.people,
        lists_everyone=True,
        submitted=submitted,
        stated_lateness=lateness,
        export_status=_text(fields, "status"),
        other_attempts=tuple(attempts),
    )


def _submitter(who: dict[str, Any], key: str) -> Person:
    sid = _text(who, "sid")
    return Person(_text(who, "name") or key, sid, _text(who, "email"), with_kind(INSTITUTION, sid))


def _latest_of_each(entries: list[Entry]) -> list[Entry]:
    """Two exports that were unzipped into one folder may list a student twice."""
    oldest = datetime.min.replace(tzinfo=timezone.utc)
    latest = {
        person.email.casefold(): entry.key
        for entry in sorted(entries, key=lambda entry: entry.submitted or oldest)
        for person in entry.people
        if person.email
    }
    kept = []
    for entry in entries:
        people = [p for p in entry.people if latest.get(p.email.casefold(), entry.key) == entry.key]
        kept += [replace(entry, people=tuple(people))] * bool(people)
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
    """Builds what `yaml.load` would, but not the results of each attempt, which are most of it.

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
    """Gradescope's times are in UTC unless they say otherwise."""
    try:
        time = read_time(text)
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=timezone.utc)
