"""Describe a result of the wrong type, shape or length by how it relates to the right one."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from shared.feedback.case_verdict import CaseVerdict
from shared.feedback.cases import CaseSet
from shared.feedback.compare import Tolerance, difference
from shared.feedback.observe import AN_ARGUMENT
from shared.feedback.tables import Order, Table, aligned, same_labels
from shared.feedback.values import FUNCTION, Opaque, is_numeric, to_plain
from shared.hints.cause import Cause
from shared.hints.causes.known import is_distinctive
from shared.hints.causes.parts import ResultPart, Words, described, parts_wrong_on_every_failure

MIN_ROUND_CASES = 3  # to bear a description out, where one distinctive result would do
_CLOSE = Tolerance(1e-3, 1e-4)
# A type is simply seen, and labels or a whole table of values do not agree by chance.
_NEVER_BY_CHANCE = {"part_is_none", "returns_a_function", "spare_index_level"}
_NEVER_BY_CHANCE |= {"rows_out_of_order", "wrong_labels"}


def form_cause(cases: CaseSet, verdicts: list[CaseVerdict]) -> Cause | None:
    """Return the first description of the result's form that holds on every failed case."""
    faulty = [verdict for verdict in verdicts if verdict.fault]
    if any(verdict.outcome.error for verdict in faulty):
        return None
    if all(verdict.outcome.value is None for verdict in faulty):
        if len(faulty) == len(verdicts):
            words = "Your function returns None.", "Is a `return` missing?"
        else:
            words = (
                "On some inputs your function returns None.",
                "Does every path reach a `return`?",
            )
        return Cause("returns_none", *words, is_symptom=True)
    if len(verdicts) > 1 and all(verdict.outcome.digest == AN_ARGUMENT for verdict in verdicts):
        question = "Is your work stored, and is that the name that you return?"
        statement = "Your result equals one of the arguments on every case."
        return Cause("returns_an_argument", statement, question, is_symptom=True)
    for place, wrong, _ in parts_wrong_on_every_failure(cases, verdicts):
        if any(_agree(part.got, part.expected) for part in wrong):
            continue  # it is only a little off, and would agree in any symmetric form
        for name, (holds, words) in _FORMS.items():
            if all(map(holds, wrong)) and _is_no_accident(name, wrong):
                return described(name, place, words, is_symptom=name != "part_is_none")
    return None


def _is_no_accident(name: str, wrong: list[ResultPart]) -> bool:
    """Return True if a description that holds on these parts could hardly hold by chance."""
    return (
        name in _NEVER_BY_CHANCE
        or len(wrong) >= MIN_ROUND_CASES
        or any(is_distinctive(part.expected) for part in wrong)
    )


def _agree(got: Any, expected: Any) -> bool:
    return difference(to_plain(got), expected, _CLOSE) is None


def _is_function(part: ResultPart) -> bool:
    return isinstance(part.got, Opaque) and part.got.reason == FUNCTION


def _is_transposed(part: ResultPart) -> bool:
    got, expected = part.got, part.expected
    if isinstance(got, Table) and isinstance(expected, Table):
        return same_labels(got.rows, expected.columns) and same_labels(got.columns, expected.rows)
    return isinstance(got, np.ndarray) and got.ndim == 2 and _agree(got.T, expected)


def _is_reshaped(part: ResultPart) -> bool:
    both = isinstance(part.got, np.ndarray) and isinstance(part.expected, np.ndarray)
    return both and _agree(part.got.ravel(), part.expected.ravel())


def _reduces_to(many: Any, few: Any) -> bool:
    if not isinstance(many, np.ndarray) or not is_numeric(few) or many.ndim <= np.ndim(few):
        return False
    axes = [None, *range(many.ndim)] if many.size else []
    return any(_agree(reduce(many, axis), few) for reduce in (np.sum, np.mean) for axis in axes)


def _is_among_more(part: ResultPart) -> bool:
    is_tuple = isinstance(part.got, list | np.ndarray) and 2 <= len(part.got) <= 4
    return is_tuple and any(_agree(item, part.expected) for item in part.got)


def _is_one_part(part: ResultPart) -> bool:
    return _is_among_more(ResultPart(part.case, part.expected, part.got, False))


def _lists_given(part: ResultPart) -> list[Any]:
    return [a for a in part.case.args if isinstance(a, list | np.ndarray) and np.iterable(a)]


def _is_position(part: ResultPart) -> bool:
    if type(part.got) is not int:
        return False
    lists = _lists_given(part)
    return any(0 <= part.got < len(a) and _agree(a[part.got], part.expected) for a in lists)


def _is_positions_of_items(part: ResultPart) -> bool:
    got = part.got
    if not isinstance(got, np.ndarray) or got.ndim != 1 or got.dtype.kind not in "iu":
        return False
    long_enough = (a for a in _lists_given(part) if all(0 <= at < len(a) for at in got))
    return any(_agree([a[at] for at in got], part.expected) for a in long_enough)


def _is_nested(part: ResultPart) -> bool:
    got = part.got
    if not isinstance(got, list) or not all(isinstance(item, list) for item in got):
        return False
    return bool(got) and _items([inner for item in got for inner in item]) == _items(part.expected)


def _has_longer_items(part: ResultPart) -> bool:
    if not all(isinstance(x, list | np.ndarray) and len(x) for x in (part.got, part.expected)):
        return False
    if not all(isinstance(x, list | np.ndarray) for x in (*part.got, *part.expected)):
        return False
    size = len(part.expected[0])
    ends = ([x[:size] for x in part.got], [x[-size:] for x in part.got])
    return any(_agree(items, part.expected) for items in ends)


def _is_positions(positions: Any, mask: Any) -> bool:
    if not isinstance(mask, np.ndarray) or mask.dtype != bool or not is_numeric(positions):
        return False
    return _agree(np.sort(positions, axis=None), to_plain(np.flatnonzero(mask)))


def _items(value: Any) -> Counter[str] | None:
    if isinstance(value, Table):
        return Counter(map(repr, value.rows)) if not value.is_numbered else _items(value.cells)
    if isinstance(value, np.ndarray):
        return _items((value.astype(float).round(4) + 0.0).tolist())
    return Counter(map(repr, value)) if isinstance(value, list) else None


def _lacks_items(got: Any, expected: Any) -> bool:
    mine, theirs = _items(got), _items(expected)
    return bool(mine and theirs and mine < theirs)


def _is_joined(part: ResultPart) -> bool:
    return (
        isinstance(part.got, str)
        and isinstance(part.expected, list)
        and part.got.split() == part.expected
    )


def _has_each_value_once(part: ResultPart) -> bool:
    got = to_plain(list(part.got.values())) if isinstance(part.got, dict) else part.got
    got = to_plain(got.unlabelled()) if isinstance(got, Table) else got
    if not isinstance(got, np.ndarray) or not isinstance(part.expected, np.ndarray):
        return False
    mine, theirs = (set(np.asarray(x, float).round(4).flat) for x in (got, part.expected))
    is_other_form = not isinstance(part.got, np.ndarray) or got.shape != part.expected.shape
    return (
        is_other_form
        and part.expected.ndim == 1
        and len(theirs) > 1
        and mine >= theirs
        and got.size <= max(2 * len(theirs), 4)
    )


def _has_rows_out_of_order(part: ResultPart) -> bool:
    if not isinstance(part.got, Table) or not isinstance(part.expected, Table):
        return False
    return _agree(aligned(part.got, part.expected, Order(rows=False)), part.expected)


def _has_a_spare_level(part: ResultPart) -> bool:
    got, expected = part.got, part.expected
    if not isinstance(got, Table) or not isinstance(expected, Table):
        return False
    inner = [row[1] if len(row) == 2 else row[1:] for row in got.rows if isinstance(row, tuple)]
    return bool(inner) and same_labels(inner, expected.rows)


def _has_other_labels(part: ResultPart) -> bool:
    got, expected = part.got, part.expected
    if not isinstance(got, Table) or not isinstance(expected, Table):
        return False
    return _agree(got.unlabelled(), to_plain(expected.unlabelled()))


# The first that holds on every failed case is told.
_FORMS: dict[str, tuple[Callable[[ResultPart], bool], Words]] = {
    "part_is_none": (lambda part: part.got is None, ("is None", "What should stand in its place?")),
    "returns_a_function": (
        _is_function,
        ("is a function, not what the function gives", "Are the brackets that call it missing?"),
    ),
    "transposed": (_is_transposed, ("is transposed", "What should a row stand for, and a column?")),
    "wrong_shape": (
        _is_reshaped,
        ("has the right values in another shape", "Which shape does the docstring ask for?"),
    ),
    "spare_index_level": (
        _has_a_spare_level,
        ("has one more level in its row labels than the right one", "Which step puts it in front?"),
    ),
    "rows_out_of_order": (
        _has_rows_out_of_order,
        ("has the right rows in another order", "Which order does the docstring ask for?"),
    ),
    "wrong_labels": (
        _has_other_labels,
        ("has the right values under other labels", "What should each row and column be called?"),
    ),
    "position_for_item": (
        _is_position,
        (
            "is the position of the right answer, not the answer itself",
            "What stands at that position?",
        ),
    ),
    "positions_for_items": (
        _is_positions_of_items,
        ("lists the positions of the right items, not the items themselves", "What stands there?"),
    ),
    "nested_items": (
        _is_nested,
        ("has the right items, in lists within the list", "Should they all stand in one?"),
    ),
    "longer_items": (
        _has_longer_items,
        ("has the right items, each with something more in it", "What should one item hold?"),
    ),
    "positions_for_mask": (
        lambda part: _is_positions(part.got, part.expected),
        ("lists the right positions", "Should it be a mask, with a True or False for every entry?"),
    ),
    "not_reduced": (
        lambda part: _reduces_to(part.got, part.expected),
        ("still has an axis that the right one has lost", "Which last step combines those values?"),
    ),
    "reduced_too_far": (
        lambda part: _reduces_to(part.expected, part.got),
        ("combines values that should stay apart", "Which sum or mean takes in too much?"),
    ),
    "extra_parts": (
        _is_among_more,
        ("holds the right answer among other things", "What exactly does the docstring ask for?"),
    ),
    "missing_parts": (
        _is_one_part,
        ("is just one part of the right answer", "What else does the docstring ask for?"),
    ),
    "joined_text": (
        _is_joined,
        ("has the right words, joined into one string", "Which type does the docstring ask for?"),
    ),
    "one_value_a_kind": (
        _has_each_value_once,
        (
            "has the right numbers, but not one for each row of the input",
            "Which does each row get?",
        ),
    ),
    "missing_items": (
        lambda part: _lacks_items(part.got, part.expected),
        (
            "has only some of the expected items",
            "Where does a loop, slice or filter lose the others?",
        ),
    ),
    "extra_items": (
        lambda part: _lacks_items(part.expected, part.got),
        ("has all the expected items, and more besides", "What should have kept those out?"),
    ),
}
