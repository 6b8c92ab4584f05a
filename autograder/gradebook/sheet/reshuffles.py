"""Edits that only deal a column's values out anew, as a sort of some of the columns does."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from autograder.gradebook.sheet.edits import Edit
from autograder.gradebook.sheet.rows import BadEdits
from autograder.lms.sheet import read_number

Value = float | str
_FEWEST_BESIDE_OTHER_EDITS = 3  # fewer matches than this arise by chance


class Reshuffle(BadEdits):
    """Values have moved between rows, which is far more often a slip than meant."""

    cause = "has values that seem to have moved between rows, as after sorting only some columns"


def reshuffled_rows(edits: Iterable[Edit]) -> list[str]:
    """Return a line for each row that holds other rows' values."""
    by_column, by_row = defaultdict(list), defaultdict(list)
    for edit in edits:
        by_column[edit.column].append(edit)
    for column, group in by_column.items():
        if _is_reshuffle([(_value(edit.old), _value(edit.text)) for edit in group]):
            for edit in group:
                row = edit.row
                by_row[row.number, str(row)].append(f"{column} `{edit.old}` -> `{edit.text}`")
    return [
        f"{row}: {', '.join(cells[:3])}{', and more' * (len(cells) > 3)}"
        for (_, row), cells in sorted(by_row.items())
    ]


def _value(text: str) -> Value:
    number = read_number(text)
    return text.casefold() if number is None else round(number, 2)


def _is_reshuffle(changes: list[tuple[Value, Value]]) -> bool:
    """Return True if a column's changed cells, each as (old, new), hold nearly the same values."""
    if Counter(old for old, _ in changes) == Counter(new for _, new in changes):
        return len(changes) > 1
    numbers = [(a, b) for a, b in changes if isinstance(a, float) and isinstance(b, float)]
    if len(numbers) == len(changes) and len({new > old for old, new in numbers}) == 1:
        return False  # a curve
    lost = Counter(old for old, _ in changes if old != "")
    cleared = sum(new == "" for _, new in changes)
    # New marks repeat old ones by chance, so a blank takes part only where cells were cleared.
    moved = (lost & Counter(new for old, new in changes if cleared or old != "")).total()
    unexplained = lost.total() - moved
    if cleared > 1 and not unexplained:
        return True
    return moved >= _FEWEST_BESIDE_OTHER_EDITS and unexplained <= 1 + moved // 10
