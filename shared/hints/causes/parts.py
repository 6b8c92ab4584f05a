"""Split results into their parts, over all the cases, beside what was expected."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from shared.feedback.case_verdict import CaseVerdict
from shared.feedback.cases import CaseSet, RecordedCase
from shared.feedback.compare import conformed, difference, paired_parts
from shared.feedback.display import show_cell
from shared.feedback.tables import Table
from shared.feedback.values import is_numeric, to_plain
from shared.hints.cause import Cause

Words = tuple[str, str]  # what is said of a result, and a question that leads to the slip
MAX_PARTS = 4  # a longer list is a sequence, whose items have no meanings of their own


@dataclass(frozen=True)
class ResultPart:
    """One part of the result of one case."""

    case: RecordedCase
    got: Any
    expected: Any
    is_right: bool


def parts_by_place(cases: CaseSet, verdicts: list[CaseVerdict]) -> dict[str, list[ResultPart]]:
    """Return the parts of the results that came back, by their place, such as "item 1"."""
    places = defaultdict(list)
    for verdict in verdicts:
        if verdict.outcome.error:
            continue
        case = verdict.case
        got = conformed(verdict.outcome.value, case.expected, cases.order)
        for place, mine, theirs in _split(got, case.expected):
            is_right = not verdict.fault or not difference(mine, theirs, cases.tolerance_of(case))
            places[place].append(ResultPart(case, mine, theirs, is_right))
    return places


def parts_wrong_on_every_failure(
    cases: CaseSet, verdicts: list[CaseVerdict]
) -> Iterator[tuple[str, list[ResultPart], list[ResultPart]]]:
    """Yield each place that is wrong on every failed case, with its wrong and its right parts.

    Only these are described, so that a description is true of whichever case is shown.
    """
    failures = sum(verdict.fault is not None for verdict in verdicts)
    for place, parts in parts_by_place(cases, verdicts).items():
        wrong = [part for part in parts if not part.is_right]
        if len(wrong) == failures > 0:
            yield place, wrong, [part for part in parts if part.is_right]


def described(name: str, place: str, words: Words, is_symptom: bool = True) -> Cause:
    """Return the cause that says `words` of the part of a result at `place`.

    A hidden case's keys and column labels may be hidden inputs, so its place is not told.
    """
    predicate, question = words
    subject = f"In your result, {place}" if place else "Your result"
    hidden = f"Part of your result {predicate}." if place else None
    return Cause(name, f"{subject} {predicate}.", question, hidden, is_symptom)


def _split(got: Any, expected: Any) -> Iterator[tuple[str, Any, Any]]:
    is_sequence = isinstance(expected, list) and (
        len(expected) > MAX_PARTS or all(isinstance(item, list | str) for item in expected)
    )
    if is_sequence:
        yield "", got, expected
        return
    for path, mine, theirs in paired_parts(got, expected):
        place = ", ".join(f'"{index.label}"' if index.is_key else index.label for index in path)
        if _have_same_labels(mine, theirs):
            for position, name in enumerate(theirs.columns):
                column = "" if theirs.is_series else f'the column "{show_cell(name)}"'
                label = " of ".join(filter(None, [column, place]))
                yield label, _column(mine, position), _column(theirs, position)
        else:
            yield place, _listed(mine), _listed(theirs)


def _have_same_labels(got: Any, expected: Any) -> bool:
    if not isinstance(got, Table) or not isinstance(expected, Table):
        return False
    same_kind = got.is_series == expected.is_series
    return same_kind and got.rows == expected.rows and got.columns == expected.columns


def _column(table: Table, position: int) -> Any:
    return to_plain([np.nan if cell is None else cell for cell in table.column(position)])


def _listed(value: Any) -> Any:
    return to_plain(value) if isinstance(value, tuple | np.generic) else value


def are_comparable(part: ResultPart) -> bool:
    """Return True if a part and its expected value are numbers of one shape."""
    both = is_numeric(part.got) and is_numeric(part.expected)
    return both and np.shape(part.got) == np.shape(part.expected)
