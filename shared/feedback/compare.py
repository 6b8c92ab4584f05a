"""The first way in which a plain value differs from the expected one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from shared.feedback.display import cut, show
from shared.feedback.values import Opaque, is_numeric


@dataclass(frozen=True)
class Tolerance:
    """Two numbers agree when |got - expected| <= absolute + relative * |expected|."""

    relative: float = 1e-4
    absolute: float = 2e-5


EXACT = Tolerance(0.0, 0.0)


@dataclass(frozen=True)
class Difference:
    """What should hold, and what was seen instead."""

    claim: str
    detail: str


def difference(got: Any, expected: Any, tolerance: Tolerance) -> Difference | None:
    """Type, shape, NaN and value, in that order."""
    return form_difference(got, expected) or value_difference(got, expected, tolerance)


def form_difference(got: Any, expected: Any) -> Difference | None:
    """The first part with the wrong type or shape, or with a NaN that should not be there."""
    for place, mine, theirs in _parts(got, expected, ""):
        if _is_empty(mine) and _is_empty(theirs):
            continue
        if _sort(mine) != _sort(theirs):
            claim = "the result has the right type"
            if _is_empty(mine) or _is_empty(theirs):
                claim = "the result has the right length"
            detail = f"{place}got {_describe(mine)}, expected {_describe(theirs)}"
            forgot = mine is None and not place
            return Difference(claim, detail + ". Is a `return` missing?" * forgot)
        if isinstance(theirs, list | dict) or (
            is_numeric(theirs) and np.shape(mine) != np.shape(theirs)
        ):
            detail = f"{place}got {_describe(mine)}, expected {_describe(theirs)}"
            return Difference("the result has the right shape", detail)
        if is_numeric(theirs) and np.any(~np.isfinite(mine) & np.isfinite(theirs)):
            detail = _got_and_expected(place, mine, theirs)
            question = "Is there a division by zero, a mean of no rows, or a root of a negative?"
            return Difference("the result has no NaN or infinity", f"{detail}\n{question}")
    return None


def value_difference(got: Any, expected: Any, tolerance: Tolerance) -> Difference | None:
    """The first part whose value is off, of two values that have the same form."""
    for place, mine, theirs in _parts(got, expected, ""):
        if _is_empty(mine) and _is_empty(theirs):
            continue
        if is_numeric(theirs):
            agrees = np.isclose(
                np.asarray(mine, float),
                np.asarray(theirs, float),
                rtol=tolerance.relative,
                atol=tolerance.absolute,
                equal_nan=True,
            ).all()
        else:
            agrees = mine == theirs
        if not agrees:
            return Difference(
                "the result has the expected value", _got_and_expected(place, mine, theirs)
            )
    return None


def _parts(got: Any, expected: Any, place: str) -> Iterator[tuple[str, Any, Any]]:
    """Matching leaves; or the containers themselves, where they do not line up."""
    if isinstance(expected, dict) and isinstance(got, dict) and got.keys() == expected.keys():
        for key in expected:
            yield from _parts(got[key], expected[key], f"{place}{key}: ")
    elif _is_words(expected) and _is_words(got) and len(got) == len(expected):
        yield place, tuple(got), tuple(expected)
    elif _lines_up(got, expected):
        for index, (mine, theirs) in enumerate(zip(got, expected, strict=True)):
            yield from _parts(mine, theirs, f"{place}item {index}: ")
    else:
        yield place, got, expected


def _lines_up(got: Any, expected: Any) -> bool:
    both = all(isinstance(value, list | np.ndarray) for value in (got, expected))
    ragged = isinstance(got, list) or isinstance(expected, list)
    return both and ragged and len(got) == len(expected)


def _is_words(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_empty(value: Any) -> bool:
    return isinstance(value, list | np.ndarray) and len(value) == 0


def _sort(value: Any) -> type:
    return float if is_numeric(value) or isinstance(value, np.generic) else type(value)


def _describe(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    if isinstance(value, list):
        return f"{len(value)} item{'s' * (len(value) != 1)}, {cut(show(value), 200)}"
    if isinstance(value, dict):
        return f"a dict with the keys {cut(show(list(value)), 200)}"
    if value is None or isinstance(value, Opaque):
        return cut(show(value), 200)
    return f"the {'string' if isinstance(value, str) else 'number'} {cut(show(value), 200)}"


def _got_and_expected(place: str, got: Any, expected: Any) -> str:
    mine, theirs = (
        cut(show(list(value) if isinstance(value, tuple) else value), 500)
        for value in (got, expected)
    )
    if len(mine) + len(theirs) < 60:
        return f"{place}got {mine}, expected {theirs}"
    return f"{place.strip()}\ngot      {mine}\nexpected {theirs}".lstrip("\n")
