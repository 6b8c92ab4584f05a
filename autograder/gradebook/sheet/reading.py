"""The cells of an edited gradebook, by column, and its keys."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autograder.classroom.messages import listing
from autograder.errors import FairlabError
from autograder.gradebook.sheet.view import ABOUT, KEY, LATER_COLUMNS
from autograder.lms.people import Person
from autograder.lms.sheet import Row, heading_key, read_number, read_sheet

MAX_COLUMNS = 1_000
_ANY_KEY = re.compile(r"\b(row|key)-[0-9a-f]{12}\b")
_WHOLE_KEY = re.compile(r"row-[0-9a-f]{12}|key-[0-9a-f]{12}-[0-9a-f]{6}-[0-9a-f.]*")


class OldKey(NamedTuple):
    """A key of the first version, which had no record and kept these digests in the sheet."""

    person: str
    upload: str  # the version that the marks were typed for
    scores: str  # each score as it was written: any other value was typed

    def wrote(self, column: str, text: str) -> bool:
        return old_digest(column, read_number(text)) in self.scores


@dataclass(frozen=True)
class TypedRow:
    number: int
    cells: Row  # without the key
    key: str

    @property
    def person(self) -> Person:
        name, student_id, email, upload = (
            self.cells.get(column, "").removeprefix("'")
            for column in ("name", "student_id", "email", "upload")
        )
        return Person(name, student_id, email, upload=upload)

    @property
    def old_key(self) -> OldKey | None:
        is_old = self.key.startswith("key-") and _WHOLE_KEY.fullmatch(self.key)
        return OldKey(*self.key.split("-")[1:]) if is_old else None

    @property
    def has_shifted(self) -> bool:
        """Whether a key stands in another cell, or has something joined to it."""
        is_joined = _ANY_KEY.search(self.key) and not _WHOLE_KEY.fullmatch(self.key)
        return bool(is_joined) or any(map(_ANY_KEY.search, self.cells.values()))

    def __str__(self) -> str:
        name = (self.person.name or self.person.label)[:60]
        return f"row {self.number} ({name})" if name else f"row {self.number}"


class Refusal(FairlabError):
    cause = "has edits that cannot be taken"

    def __init__(self, path: Path, problems: list[str]) -> None:
        message = f"{path} {self.cause}, and nothing was changed:"
        super().__init__(message + listing(problems))


def old_digest(*parts: object, length: int = 6) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:length]


def read_rows(path: Path, columns: list[str]) -> tuple[list[str], list[TypedRow]]:
    """The sheet's columns but the key, spelt as in `columns` where they are among them."""
    known = {heading_key(name): name for name in [*columns, KEY, *ABOUT]}
    sheet = read_sheet(path, lambda heading: heading_key(heading) in known)
    if sum(heading_key(heading) in known for heading in sheet.header) < 2:
        raise Refusal(path, ["It has lost its header row (name, student_id, email...)."])
    body = list(sheet.body())
    width = max([len(sheet.header), *(len(cells) for _, cells in body)])
    if width > MAX_COLUMNS:
        raise Refusal(path, [f"It is past the limit of {MAX_COLUMNS:,} columns."])
    headings = sheet.header + [""] * (width - len(sheet.header))
    names = _column_names(headings, known)
    rows = []
    for number, cells in body:
        by_name = dict(zip(names, cells + [""] * width, strict=False))
        rows.append(TypedRow(number, by_name, by_name.pop(KEY, "").lower()))
    problems = [
        f"{row}: its cells have shifted or run together. Look for a stray quotation mark, or for "
        "commas and semicolons that both divide cells."
        for row in rows
        if row.has_shifted
    ]
    problems += [
        f"Two columns are called {name}. Rename or delete one of them."
        for name in columns
        if sum(heading_key(heading) == heading_key(name) for heading in headings)
        > sum(heading_key(column) == heading_key(name) for column in columns)
    ]
    if problems:
        raise Refusal(path, problems)
    used = [
        name
        for name, heading in zip(names, headings, strict=True)
        if name != KEY and (heading or any(row.cells[name] for row in rows))
    ]
    return used, rows


def _column_names(headings: list[str], known: dict[str, str]) -> list[str]:
    """A column with no heading, or a repeated one, is named by its position."""
    spelt = [h if h in known.values() else known.get(heading_key(h), h) for h in headings]
    names: list[str] = []
    for number, name in enumerate(spelt, 1):
        names.append(name if name and name not in names else f"{name} column {number}".strip())
    return names


def with_own_names(columns: list[str], rows: list[TypedRow]) -> tuple[list[str], list[TypedRow]]:
    """In a sheet of the first version, a column called `total` is the TA's own."""

    def renamed(name: str) -> str:
        return f"own {name}" if name in LATER_COLUMNS else name

    return [renamed(name) for name in columns], [
        TypedRow(row.number, {renamed(name): text for name, text in row.cells.items()}, row.key)
        for row in rows
    ]
