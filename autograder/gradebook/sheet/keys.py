"""The `key` cell of a row, which says whose the row is and what each cell showed when written.

So the sheet alone tells which cells were typed, and an old copy of it undoes nothing.
"""

import base64
import hashlib
import json
import re
from dataclasses import dataclass
from functools import lru_cache

from autograder.gradebook.outline import Outline
from autograder.gradebook.sheet.cells import plain_form
from autograder.gradebook.sheet.store import OwnCells
from autograder.gradebook.sheet.view import maxima_of
from autograder.gradebook.totals import StudentGrade
from autograder.lms.sheet import Row

DIGEST_LENGTH = 5  # in a row of 40 cells, one edit in 800,000 has the digest of another cell
ANY_KEY = re.compile(rf"\bs(\d{{1,9}})-((?:[a-z2-7]{{{DIGEST_LENGTH}}}){{9,}})\b")
# Besides its cells, a key records the circumstances of a row, under names that no column has.
MAXIMA, OWN, UPLOAD = " maxima", " own", " upload"


@dataclass(frozen=True)
class RowKey:
    student: int
    digests: frozenset[str]  # one for each column with its text

    @classmethod
    def of(cls, student: int, cells: Row) -> "RowKey":
        return cls(student, frozenset(_digest(column, text) for column, text in cells.items()))

    @classmethod
    def read(cls, text: str) -> "RowKey | None":
        """Return the key in a cell, or None if it holds none."""
        if not (found := ANY_KEY.fullmatch(text)):
            return None
        return cls(int(found[1]), frozenset(re.findall("." * DIGEST_LENGTH, found[2])))

    def showed(self, column: str, text: str) -> bool:
        """Return True if the row had this text in this column when it was written."""
        return _digest(column, text) in self.digests

    def __str__(self) -> str:
        return f"s{self.student}-{''.join(sorted(self.digests))}"


def circumstances(outline: Outline, own: OwnCells) -> Row:
    """Return what all rows are written under: the questions' points, and the TA's own additions."""
    facts = {MAXIMA: maxima_of(outline), OWN: [own.columns, own.rows]}
    return {name: json.dumps(fact, sort_keys=True) for name, fact in facts.items()}


def upload_of(grade: StudentGrade) -> str:
    """Return what tells the work that a row shows from the student's other attempts."""
    return grade.attempt.digest if grade.attempt else ""


@lru_cache(maxsize=10_000)  # most cells of a column are one of a few
def _digest(column: str, text: str) -> str:
    content = ascii((column, plain_form(text))).encode()
    return base64.b32encode(hashlib.sha256(content).digest()[:5]).decode()[:DIGEST_LENGTH].lower()
