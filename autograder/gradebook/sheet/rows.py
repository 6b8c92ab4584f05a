"""Reading gradebook.csv into rows whose cells go by column."""

from dataclasses import dataclass
from pathlib import Path

from autograder.errors import FairlabError
from autograder.gradebook.sheet.keys import ANY_KEY
from autograder.gradebook.sheet.view import KEY
from autograder.gradebook.students import IDENTITY
from autograder.lms.matching import Person
from autograder.lms.sheet import Row, heading_key, read_sheet

MAX_COLUMNS = 1_000


@dataclass(frozen=True)
class TypedRow:
    number: int  # as a spreadsheet shows it
    cells: Row  # without the key
    key: str

    @property
    def person(self) -> Person:
        name, student_id, email = (self.cells.get(c, "").removeprefix("'") for c in IDENTITY)
        return Person(name, student_id, email)

    def __str__(self) -> str:
        name = " ".join((self.person.name or self.person.label)[:60].split())
        return f"row {self.number} ({name})" if name else f"row {self.number}"


class BadEdits(FairlabError):
    """The sheet has edits that cannot be taken, so none is."""

    cause = "has edits that cannot be taken"
    most_listed: int | None = 20

    def __init__(self, path: Path, problems: list[str]) -> None:
        self.problems = problems
        listed = problems[: self.most_listed]
        if len(listed) < len(problems):
            listed.append(f"and {len(problems) - len(listed)} more")
        super().__init__("\n  ".join([f"{path} {self.cause}, and nothing was changed:", *listed]))


def read_rows(path: Path, ours: list[str]) -> tuple[list[str], list[TypedRow]]:
    """Return the sheet's columns but the key, spelt as in `ours` where they are there, and rows."""
    known = {heading_key(name): name for name in [*ours, KEY]}
    sheet = read_sheet(path, lambda heading: heading_key(heading) in known)
    if sum(heading_key(heading) in known for heading in sheet.header) < 2:
        raise BadEdits(path, ["It has lost its header row (name, student_id, email...)."])
    body = list(sheet.body())
    width = max([len(sheet.header), *(len(cells) for _, cells in body)])
    if width > MAX_COLUMNS:
        raise BadEdits(path, [f"It is past the limit of {MAX_COLUMNS:,} columns."])
    headings = sheet.header + [""] * (width - len(sheet.header))
    spelt = [text if text in ours else known.get(heading_key(text), text) for text in headings]
    names: list[str] = []
    for number, name in enumerate(spelt, 1):  # one with no name of its own goes by its position
        names.append(name if name and name not in names else f"{name} column {number}".strip())
    rows = []
    for number, cells in body:
        by_name = dict(zip(names, cells + [""] * width, strict=False))
        rows.append(TypedRow(number, by_name, by_name.pop(KEY, "").lower()))
    problems = [
        f"{row}: its cells have shifted or run together. Look for a stray quotation mark, or for "
        "commas and semicolons that both divide cells."
        for row in rows
        if _has_shifted(row)
    ]
    repeated = [name for name in [*ours, KEY] if spelt.count(name) > 1]
    problems += [f"Two columns are called {name}. Rename or delete one." for name in repeated]
    if problems:
        raise BadEdits(path, problems)
    used = [
        name
        for name, heading in zip(names, headings, strict=True)
        if name != KEY and (heading or any(row.cells[name] for row in rows))
    ]
    return used, rows


def _has_shifted(row: TypedRow) -> bool:
    """Return True if a key stands in another cell, or has something joined to it."""
    is_joined = ANY_KEY.search(row.key) and not ANY_KEY.fullmatch(row.key)
    return bool(is_joined or ANY_KEY.search(" ".join(row.cells.values())))
