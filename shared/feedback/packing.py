"""The ways in which right values can be packed wrongly, and how to pack them anew."""

import re
import sys
from collections.abc import Iterator, MappingView
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations
from typing import Any

import numpy as np

from shared.feedback.dates import are_same_periods
from shared.feedback.tables import Order, Table, aligned, same_labels
from shared.feedback.values import MAX_ITEMS, is_numeric, without_labels

MAX_PARTS = 3
ORDER, CONTAINER, AXIS = "parts_out_of_order", "wrong_container", "axis_of_length_1"
COLUMNS, LABELS = "columns_out_of_order", "row_labels"
LEFTOVER, WORDING = "leftover_index", "plot_labels"
KINDS = (ORDER, CONTAINER, AXIS, COLUMNS, LABELS, LEFTOVER, WORDING)
# A way of repacking, which is one of KINDS with any variant after a space, and the new value.
Repacking = tuple[str, Any]


def kind_of(way: str) -> str:
    """Return the one of KINDS that a way of repacking belongs to."""
    return way.partition(" ")[0]


def is_lazy(value: Any) -> bool:
    """Return True for what must be unrolled to be compared: a generator, a set, a dict's values."""
    return isinstance(value, Iterator | MappingView | set | frozenset | range)


def unrolled(value: Any) -> Iterator[Repacking]:
    """Yield the items of a lazy value as a list."""
    items = list(islice(value, MAX_ITEMS + 1))
    yield CONTAINER, sorted(items) if isinstance(value, set | frozenset) else items


def repackings(value: Any) -> Iterator[Repacking]:
    """Yield the repackings of a returned value that need no look at the expected one."""
    if isinstance(value, dict):
        yield CONTAINER, list(value.values())
        yield f"{CONTAINER} as pairs", [list(pair) for pair in value.items()]
        with suppress(TypeError):  # keys of several types have no order
            yield f"{CONTAINER} by key", [value[key] for key in sorted(value)]
    if isinstance(value, tuple | list) and len(value) == 1:
        yield CONTAINER, value[0]
    if isinstance(value, tuple | list) and any(map(is_lazy, value)):
        yield CONTAINER, [next(unrolled(part))[1] if is_lazy(part) else part for part in value]
    if isinstance(value, np.ndarray) and (torch := sys.modules.get("torch")):
        yield CONTAINER, torch.as_tensor(value)
    if isinstance(value, tuple | list):
        yield from _reorderings(value)


def repackings_like(got: Any, expected: Any, has_parts: bool) -> Iterator[Repacking]:
    """Yield the repackings of a plain value that could give it the expected form.

    `has_parts` says that results are of one length in every case, so that they may be reordered.
    """
    if isinstance(expected, Table):
        yield from _as_table(got, expected)
        return
    if isinstance(expected, set):
        yield from _as_set(got, expected)
    elif isinstance(got, Table) and isinstance(expected, dict) and got.is_series:
        yield CONTAINER, dict(zip(got.rows, got.unlabelled(), strict=True))
    elif isinstance(got, Table):
        yield AXIS, _reshaped(without_labels(got), expected)
    elif isinstance(expected, dict) and isinstance(got, list | np.ndarray):
        if len(got) == len(expected):
            yield CONTAINER, dict(zip(expected, got, strict=True))
    elif isinstance(got, dict) and not isinstance(expected, dict):
        yield from repackings(got)
    else:
        yield AXIS, _reshaped(got, expected)
        if isinstance(got, list) and len(got) == 1:
            yield CONTAINER, got[0]
        if isinstance(got, np.ndarray) and isinstance(expected, list):
            yield from _cut_into_parts(got, expected)
        if has_parts and isinstance(got, list | np.ndarray):
            yield from _reorderings(got)


def _reorderings(parts: Any) -> Iterator[Repacking]:
    if len(parts) <= MAX_PARTS:
        for order in list(permutations(range(len(parts))))[1:]:
            yield f"{ORDER} {order}", [parts[index] for index in order]


def _cut_into_parts(flat: np.ndarray, parts: list[Any]) -> Iterator[Repacking]:
    """Yield the expected parts, cut from one array that holds them end to end."""
    if len(parts) <= MAX_PARTS and all(map(is_numeric, parts)):
        ends = np.cumsum([np.size(part) for part in parts])
        if parts and flat.shape == (ends[-1],):
            pieces = zip(np.split(flat, ends[:-1]), parts, strict=True)
            yield f"{CONTAINER} in parts", [piece.reshape(np.shape(like)) for piece, like in pieces]


def _reshaped(got: Any, expected: Any) -> Any:
    """Return `got` with its axes of length 1 where `expected` has them."""
    if is_numeric(got) and is_numeric(expected):
        fits = np.squeeze(got).shape == np.squeeze(expected).shape
        return np.reshape(got, np.shape(expected)) if fits else got
    if isinstance(got, dict) and isinstance(expected, dict):
        return {key: _reshaped(item, expected.get(key)) for key, item in got.items()}
    are_sequences = isinstance(got, list) and isinstance(expected, list | np.ndarray)
    if are_sequences and len(got) == len(expected):
        return [_reshaped(*pair) for pair in zip(got, expected, strict=True)]
    return got


def _as_set(got: Any, expected: set[Any]) -> Iterator[Repacking]:
    items = without_labels(got)
    if isinstance(items, list | np.ndarray) and len(items) == len(expected):
        with suppress(TypeError):  # an item holds more than a set can
            yield CONTAINER, {item if np.isscalar(item) else tuple(item) for item in items}


def _as_table(got: Any, expected: Table) -> Iterator[Repacking]:
    if isinstance(got, dict) and expected.is_series:
        if all(isinstance(item, int | float | str) for item in got.values()):
            cells = [[None if item != item else item] for item in got.values()]
            series = Table(list(got), [0], cells, is_series=True)
            yield CONTAINER, aligned(series, expected, Order(rows=False))
    elif isinstance(got, np.ndarray):
        shape = len(expected.rows), len(expected.columns)
        if got.shape == (shape[:1] if expected.is_series else shape):
            rows = got.reshape(shape).tolist()
            cells = [[None if item != item else item for item in row] for row in rows]
            yield CONTAINER, replace(expected, cells=cells)
    elif isinstance(got, Table):
        yield from _from_table(got, expected)


def _is_old_index(name: Any, expected: Table) -> bool:
    """Return True for a spare column with a name that `reset_index` gives to a nameless index."""
    return name not in expected.columns and bool(re.fullmatch(r"index|level_\d+", str(name)))


def _from_table(got: Table, expected: Table) -> Iterator[Repacking]:
    levels = len(got.columns) - len(expected.columns)
    kept = [at for at, name in enumerate(got.columns) if not _is_old_index(name, expected)]
    if got.rows != expected.rows and are_same_periods(got.rows, expected.rows):
        yield LABELS, replace(got, rows=expected.rows)
    elif levels > 0 and len(kept) == len(expected.columns) and expected.is_numbered:
        cells = [[row[at] for at in kept] for row in got.cells]
        columns = [0] if expected.is_series else [got.columns[at] for at in kept]
        yield LEFTOVER, replace(got, columns=columns, cells=cells, is_series=expected.is_series)
    elif levels < 0 and expected.is_numbered and not got.is_numbered:
        rows = [[*label] if isinstance(label, tuple) else [label] for label in got.rows]
        cells = [label + row for label, row in zip(rows, got.cells, strict=True)]
        names = [name for name in expected.columns if got.is_series or name not in got.columns]
        columns = expected.columns if got.is_series else names + got.columns
        if all(len(row) == len(columns) for row in cells):
            yield LABELS, Table(list(range(len(cells))), columns, cells, is_numbered=True)
    elif levels > 0 and got.is_numbered and not expected.is_numbered:  # as after `reset_index`
        labels = [row[0] if levels == 1 else tuple(row[:levels]) for row in got.cells]
        columns = [0] if expected.is_series else got.columns[levels:]
        yield LABELS, Table(labels, columns, [r[levels:] for r in got.cells], expected.is_series)
    elif got.is_series != expected.is_series and len(got.columns) == len(expected.columns):
        yield CONTAINER, replace(got, columns=expected.columns, is_series=expected.is_series)
    elif same_labels(got.columns, expected.columns) and not got.is_series:
        yield COLUMNS, aligned(got, expected, Order(columns=False))
        if expected.is_numbered and len(got.rows) == len(expected.rows):
            yield LABELS, replace(got, rows=expected.rows)
