"""Whose each row of an edited gradebook is, and what it showed when it was written."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from autograder.gradebook import Record
from autograder.gradebook.sheet.reading import OldKey, TypedRow, old_digest
from autograder.gradebook.sheet.view import ABOUT, question_columns, row_of
from autograder.gradebook.students import IDENTITY, all_students
from autograder.gradebook.totals import Standing, standings
from autograder.lms.people import match
from autograder.lms.sheet import Row

GONE = "no longer among the uploads"
_OLD_STATUSES = (GONE, "graded", "refused", "grader_error")  # those of the first version
_TELLING = ("name", "student_id", "email", "upload")


@dataclass(frozen=True)
class Origin:
    row: TypedRow
    standing: Standing  # as it is now
    shown: Row
    is_for_this_upload: bool
    taken: Row = field(default_factory=dict)  # the edits to this row that were read before
    earlier: tuple[Row, ...] = ()  # with no key, it could as well be one of these
    maxima: dict[str, float] = field(default_factory=dict)  # what its points were out of


class Origins:
    """Sorts a sheet's rows into those of students, and those of the TA's own, such as a mean.

    `is_adopting` says that the sheet is older than the record, which so knows none of its keys.
    """

    def __init__(self, record: Record, rows: list[TypedRow], is_adopting: bool) -> None:
        self.found: list[Origin] = []
        self.own_rows: list[TypedRow] = []
        self.problems: list[str] = []
        self._record = record
        self._standings = {standing.student.id: standing for standing in standings(record)}
        self._stored = {row["key"]: row for row in record.rows("SELECT * FROM sheet_rows")}
        self._holders: dict[tuple[str, str], set[int]] = defaultdict(set)
        for number, standing in self._standings.items():
            cells = row_of(standing)
            for column in _TELLING:
                self._holders[column, cells[column]].add(number)
        keyed = self._by_key(rows)
        named = self._by_name([row for row in rows if row.number not in keyed])
        for row in rows:
            student = keyed.get(row.number) or named.get(row.number)
            if row.key.startswith("row-") and row.number not in keyed and not is_adopting:
                self.problems.append(f"{row}: its key is not one of this class's.")
            elif student is None:
                self.own_rows.append(row)
            elif student in self._standings:  # or else they were dropped
                self._add(self._origin(row, self._standings[student]))
        self.problems += _copied_rows(self.found)

    @property
    def has_everyone(self) -> bool:
        return {origin.standing.student.id for origin in self.found} == self._standings.keys()

    def _by_key(self, rows: list[TypedRow]) -> dict[int, int]:
        """Each row's student, by the row's number."""
        by_old_key = defaultdict(set)
        for number, standing in self._standings.items():
            person = standing.student.person
            by_upload = (f"{person.upload}/{name}" for name in (person.name, person.upload))
            for identity in (*person.emails, person.student_id, *by_upload):
                by_old_key[old_digest(identity, 1, length=12)].add(number)
        found = {}
        for row in rows:
            if row.key in self._stored:
                found[row.number] = self._stored[row.key]["student"]
            elif row.old_key and len(by_old_key[row.old_key.person]) == 1:
                (found[row.number],) = by_old_key[row.old_key.person]
        return found

    def _by_name(self, rows: list[TypedRow]) -> dict[int, int]:
        students = all_students(self._record, with_dropped=True)
        typed = list(dict.fromkeys(row.person for row in rows))
        pairs = match(typed, [student.person for student in students]).pairs if rows else {}
        owners = {typed[i]: students[j].id for i, j in pairs.items()}
        return {row.number: owners[row.person] for row in rows if row.person in owners}

    def _origin(self, row: TypedRow, standing: Standing) -> Origin:
        stored = self._stored.get(row.key)
        taken = json.loads(stored["taken"]) if stored else {}
        if row.old_key:
            return replace(_of_old_key(row, row.old_key, standing), taken=taken)
        if stored:
            is_same = stored["upload"] == standing.upload
            shown, maxima = json.loads(stored["shown"]), json.loads(stored["maxima"])
            return Origin(row, standing, shown, is_same, taken, maxima=maxima)
        query = "SELECT * FROM sheet_rows WHERE student = ? AND shown != '{}' ORDER BY rowid"
        versions = self._record.rows(query, standing.student.id)
        earlier = [json.loads(version["shown"]) for version in versions] or [row_of(standing)]
        is_same = all(version["upload"] in ("", standing.upload) for version in versions)
        return Origin(row, standing, earlier[-1], is_same, earlier=tuple(earlier))

    def _add(self, origin: Origin) -> None:
        """Unless its key is one student's, and the cells that say who it is are another's."""
        row, student = origin.row, origin.standing.student
        for column in _TELLING:
            text = row.cells.get(column, "")
            holders = self._holders.get((column, text), {student.id})
            is_changed = text not in ("", origin.shown.get(column), origin.taken.get(column))
            # An id that has lost its leading zeros may look like another student's.
            is_shortened = column == "student_id" and text == student.student_id.lstrip("0")
            is_joining = column in ("student_id", "email") and self._may_join(origin, holders)
            if is_changed and student.id not in holders and not (is_shortened or is_joining):
                self.problems.append(
                    f"{row}: its key is that of {student.label}. Were the rows sorted without "
                    "some columns? Undo that, or if only the keys stayed behind, delete them."
                )
                return
        self.found.append(origin)

    def _may_join(self, origin: Origin, holders: set[int]) -> bool:
        """An upload that matched no roster may take the id of someone who seemed to lack one."""
        student = origin.standing.student
        is_unplaced = student.roster_id is None and student.submission is not None
        is_in_place = origin.row.cells.get("upload") != ""  # or it is the other's row, sorted here
        return is_unplaced and is_in_place and not any(self._standings[n].upload for n in holders)


def _copied_rows(origins: list[Origin]) -> Iterator[str]:
    """A student's row that was copied, and made out to someone else, would take their place."""
    by_key: dict[str, Origin] = {}
    for origin in (each for each in origins if each.row.key):
        first = by_key.setdefault(origin.row.key, origin)
        if any(first.row.cells.get(name) != origin.row.cells.get(name) for name in IDENTITY):
            yield (
                f"{first.row} and {origin.row} both have the key of "
                f"{origin.standing.student.label}, and name different students. For a row of "
                "your own, clear its key and its upload. To add a student, give a roster."
            )


def _of_old_key(row: TypedRow, key: OldKey, standing: Standing) -> Origin:
    """Such a row showed no marks and no cells of the TA's own. Its key vouches for its scores."""
    now, outline = row_of(standing), standing.outline
    code = [c for c, name in question_columns(outline).items() if name in outline.questions]
    shown = {name: now[name] for name in (*ABOUT, "score", "optional_points", *code)}
    shown |= {name: text for name, text in row.cells.items() if key.wrote(name, text)}
    is_same = key.upload == old_digest(standing.upload)
    # These described the upload of that time, which may since have been replaced.
    past = ["upload", "group_members"]
    past += [] if is_same else ["submitted", "export_status"]
    past += ["status"] if row.cells.get("status") in _OLD_STATUSES else []
    shown |= {name: row.cells[name] for name in past if name in row.cells}
    return Origin(row, standing, shown, is_same)
