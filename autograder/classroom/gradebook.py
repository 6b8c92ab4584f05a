"""gradebook.csv: a row for each student. What a TA typed there survives every rerun."""

import hashlib
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from autograder.classroom.roster import Entry, Person
from autograder.classroom.sheet import Row, as_text, read_sheet, write_sheet
from autograder.runner.grading import Grading
from autograder.runner.results import Results

ABOUT = ["name", "student_id", "email", "group_members", "submitted", "lateness", "export_status"]
ABOUT += ["status", "upload"]
TOTALS = ["score", "optional_points"]
KEY = "key"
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
        self.questions = [name for name, item in grading.questions.items() if not item.optional]
        self.scores = [*TOTALS, *self.questions]
        self.columns = [*ABOUT, *self.scores, *grading.written]
        self._old = read_sheet(self.path, [*self.columns, KEY]) if self.path.is_file() else []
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
        for old in self._old:
            if not old.get(KEY):  # a row of the TA's own, such as a total
                rows += [old] * any(old.values())
            elif self._typed(old):
                rows.append(old | {"status": GONE})
        added = (name for row in rows for name in row if name != KEY and row[name])
        write_sheet(self.path, [*dict.fromkeys([*self.columns, *added]), KEY], rows)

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
        return dict(zip(ABOUT, map(as_text, about), strict=True)) | numbers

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


def _number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\s*\d+([.,]\d+)?\s*", text) else None
