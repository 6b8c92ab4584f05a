"""gradebook.csv: a row for each student. What a TA typed there survives every rerun."""

import csv
import hashlib
import io
import re
import shutil
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from autograder.classroom.roster import Entry, Person
from autograder.errors import FairlabError
from autograder.runner.grading import Grading
from autograder.runner.results import Results

Row = dict[str, str]
ABOUT = ["name", "student_id", "email", "group_members", "submitted", "lateness", "export_status"]
ABOUT += ["status", "upload"]
TOTALS = ["score", "optional_points"]
KEY = "key"
MAX_MB = 100
GONE = "no longer among the uploads"


class Key(NamedTuple):
    """A row's last cell. It outlives sorting, and whatever a spreadsheet does to ids and names."""

    person: str = ""
    upload: str = ""  # the version that the typed marks were given for
    scores: str = ""  # a digest of each score as it was written: any other value was typed

    @classmethod
    def of(cls, row: Row) -> "Key":
        return cls(*row.get(KEY, "").strip().split("-")[1:4])

    def __str__(self) -> str:
        return "-".join(["key", *self])


class Gradebook:
    """Reads the file at once, so that a problem with it is known before any work is done."""

    def __init__(self, out: Path, grading: Grading) -> None:
        self.path = out / "gradebook.csv"
        self.grading = grading
        self._old = _read_rows(self.path) if self.path.is_file() else []
        self.questions = [name for name, item in grading.questions.items() if not item.optional]
        self.scores = [*TOTALS, *self.questions]
        self.notes: list[tuple[str, str]] = []  # by upload

    def write(self, graded: list[tuple[Entry, Results]]) -> None:
        rows = []
        for identity, entry, person, results in _students(graded):
            row = self._row(entry, person, results)
            old = self._take_old(identity, row)
            typed = self._typed(old)
            version = _digest(results["extra_data"]["inputs"]["upload"])
            marked = (typed and Key.of(old).upload) or version
            if marked != version:
                self.notes.append((entry.key, "It changed after marks were typed for it."))
            if kept := [name for name in typed if name in row]:
                self.notes.append((entry.key, f"The gradebook keeps a typed {', '.join(kept)}."))
            scores = ".".join(_digest(name, _number(row[name])) for name in self.scores)
            rows.append(row | typed | {KEY: str(Key(identity, marked, scores))})
        rows += [old | {"status": GONE} for old in self._old if self._typed(old)]
        columns = [*ABOUT, *self.scores, *self.grading.written]
        added = (name for row in rows for name in row if name != KEY and row[name])
        self._save([*dict.fromkeys([*columns, *added]), KEY], rows)

    def _row(self, entry: Entry, person: Person, results: Results) -> Row:
        status = results["extra_data"]["status"]
        others = "; ".join(other.name for other in entry.people if other is not person)
        about = [person.name, person.student_id, person.email, others, entry.submitted]
        about += [entry.lateness, entry.export_status, status, entry.key]
        scored = [test["extra_data"] for test in results["tests"] if "score" in test]
        earned = {test["question"]: test["earned"] for test in scored}
        scores = {name: earned.get(name, 0) for name in self.questions}
        scores["score"] = results["score"]
        scores["optional_points"] = sum(test["earned"] for test in scored if test["optional"])
        # A fault of ours leaves blanks, which nobody takes for zeros.
        numbers = {k: f"{round(v, 2):g}" * (status != "grader_error") for k, v in scores.items()}
        return dict(zip(ABOUT, map(_as_text, about), strict=True)) | numbers

    def _take_old(self, identity: str, row: Row) -> Row:
        for old in self._old:
            is_same = all(old.get(name) == row[name] for name in ("upload", "name"))
            if Key.of(old).person == identity or (is_same and not Key.of(old).person):
                self._old.remove(old)
                return old
        return {}

    def _typed(self, old: Row) -> Row:
        written = Key.of(old).scores
        ours = [*ABOUT, KEY, *([] if written else self.scores)]
        return {
            name: value
            for name, value in old.items()
            if name not in ours
            and value.strip()
            and (_number(value) is None or _digest(name, _number(value)) not in written)
        }

    def _save(self, columns: list[str], rows: list[Row]) -> None:
        draft = self.path.with_name(f".{self.path.name}")
        # The byte-order mark makes Excel read UTF-8.
        with draft.open("w", newline="", encoding="utf-8-sig", errors="replace") as file:
            writer = csv.DictWriter(file, columns, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        if self.path.is_file():
            shutil.copy(self.path, self.path.with_name("gradebook-previous.csv"))
        draft.replace(self.path)


def _students(graded: list[tuple[Entry, Results]]) -> list[tuple[str, Entry, Person, Results]]:
    """A key follows the person, since a resubmission has a new name in Gradescope's export."""
    seen: Counter[str] = Counter()
    students = []
    for entry, results in graded:
        for person in entry.people:
            identity = person.email.lower() or person.student_id or f"{entry.key}/{person.name}"
            seen[identity] += 1
            students.append((_digest(identity, seen[identity], length=12), entry, person, results))
    return sorted(students, key=lambda student: student[2].name.casefold())


def _digest(*parts: object, length: int = 6) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:length]


def _as_text(value: str) -> str:
    """A spreadsheet runs a cell that starts like a formula."""
    return f"'{value}" if re.match(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]", value) else value


def _number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\s*\d+([.,]\d+)?\s*", text) else None


def _read_rows(path: Path) -> list[Row]:
    """Also as a spreadsheet saves it: with semicolons or tabs, a title, or empty rows."""
    keep = "It was left as it is."
    if path.stat().st_size > MAX_MB * 10**6:
        raise FairlabError(f"{path} is past the limit of {MAX_MB} MB. {keep}")
    try:
        text = path.read_bytes().decode("utf-8-sig")
        for delimiter in ",;\t":
            table = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
            for index, cells in enumerate(table[:20]):
                if {"name", "upload"} <= {cell.strip().lower() for cell in cells}:
                    return _rows(cells, table[index + 1 :])
    except UnicodeDecodeError:
        raise FairlabError(f'{path} is not UTF-8. Save it as "CSV UTF-8". {keep}') from None
    except csv.Error as error:
        raise FairlabError(f"{path} is not valid CSV: {error}. {keep}") from None
    if text.strip():
        raise FairlabError(f"{path} has no header with the columns name and upload. {keep}")
    return []


def _rows(header: list[str], table: list[list[str]]) -> list[Row]:
    names: list[str] = []
    for number in range(max(map(len, [header, *table]))):
        name = "".join(header[number : number + 1]).strip()
        name = name.lower() if name.lower() in (*ABOUT, *TOTALS, KEY) else name
        names.append(name if name and name not in names else f"{name} column {number + 1}".strip())
    return [dict(zip(names, cells, strict=False)) for cells in table]
