"""What an update tells a student to look at."""

from dataclasses import dataclass
from enum import Enum


class CellUpdateKind(Enum):
    """What happened to a cell that has the student's work in it. The value is the sentence."""

    REWORDED = "{} is reworded, and you have answered it. Read it again."
    NEW_DOCSTRING = "The text above your code in `{}` is new. Read it again."
    NEW_STUB = "`{}` has changed. Compare yours with the cell above it."
    REMOVED = "`{}` is no longer asked for. Your cell is kept."
    EDIT_KEPT = "What was cell {} has changed, and your copy of it is kept too."


@dataclass(frozen=True)
class CellUpdate:
    """One thing to look at. `str` gives a sentence."""

    kind: CellUpdateKind
    subject: str

    def __str__(self) -> str:
        return self.kind.value.format(self.subject)
