"""Steps that students often leave out, as edits that wrap a value. They are texts with a cost."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from shared.hints.slips.trace import ValueSummary

Rewrite = tuple[float, str]
WRAPPING = 0.5  # what an added step costs beyond a change of the same rank, as there are so many


def _library(value: Any) -> Any:
    return __import__("torch") if hasattr(value, "is_floating_point") else np


def _length(value: Any, axis: int | None) -> Any:
    squares = value**2
    return (squares.sum() if axis is None else squares.sum(axis=axis, keepdims=True)) ** 0.5


# What the edited code may call, under names that are not the student's.
HELPERS = {
    "_np": np,
    "_lib": _library,
    "_length": _length,
    "_unit": lambda value, axis: value / _length(value, axis),
    "_centred": lambda value, axis: value - value.mean(axis=axis, keepdims=True),
    "_shifted": lambda value: value - value.max(axis=-1, keepdims=True),
    "_shares": lambda value, axis: value / value.sum(axis=axis, keepdims=True),
    "_float": lambda value: value.float() if _library(value) is not np else value.astype(float),
    "_apply": lambda name, value: getattr(_library(value), name)(value),
    "_sigmoid": lambda value: 1 / (1 + _library(value).exp(-value)),
}

# In a template, {} is the value.
_NUMBERS = {
    2: ["-{}", "abs({})", "{} ** 2", "{} ** 0.5", "2 * {}", "{} / 2", "1 - {}"],
    3: ["1 / {}", "{} + 1", "{} - 1", "_np.clip({}, 0, 1)", "_np.maximum({}, 0)"],
    4: ["_apply('log', {})", "_apply('exp', {})", "_sigmoid({})", "4 * {}", "{} / 100"],
}
_INTEGERS = {2: ["{} + 1", "{} - 1"], 3: ["-{}", "2 * {}", "{} // 2", "max({}, 1)"]}
_FLOATS = {2: ["int({})"], 3: ["int(_np.ceil({}))", "_np.minimum({}, 1)"]}
_MASKS = {2: ["~{}"], 3: ["_float({})", "{}.any()", "{}.all()", "{}.sum()", "{}.mean()"]}
_ARRAYS = {
    2: ["{}.sum()", "{}.mean()", "_unit({}, -1)"],
    3: ["_centred({}, 0)", "{}[::-1]", "{}[1:]", "{}[:-1]", "{} / len({})", "{}.copy()"],
    4: ["{}[0]", "{}[-1]", "{}.max()", "{}.min()", "_shares({}, -1)", "_shifted({})", "{}[None]"],
}
_WHOLE_ARRAYS = {2: ["_float({})"], 3: ["{} == 1", "{} == 0", "_np.unique({})"]}
_VECTORS = {2: ["{}[:, None]", "_np.sort({})"], 3: ["_np.argsort({})", "_length({}, None)"]}
_MATRICES = {
    2: ["{}.T", "{}.reshape(-1)"],
    3: ["{}.sum(axis=0)", "{}.sum(axis=-1)", "{}.mean(axis=0)", "{}.mean(axis=-1)", "{}[:, 1:]"],
    4: ["{}[:, :-1]", "{}[:, 0]", "{}[:, ::-1]", "_centred({}, 1)", "{} + {}.T", "_unit({}, 0)"],
}
_TENSORS = {3: ["{}.clone()", "{}.detach()", "_sigmoid({})"]}
_TABLES = {
    2: ["{}.dropna()", "{}.fillna(0)", "{}.sort_index()", "{}.reset_index(drop=True)", "{}.T"],
    3: ["{}.reset_index()", "{}.drop_duplicates()", "{}.copy()", "{}.to_numpy()", "{}.unstack()"],
}
_LISTS = {
    2: ["sorted({})", "{}[::-1]"],
    3: ["list({})", "{}[1:]", "{}[:-1]", "_np.array({})", "sorted(set({}))", "len({})"],
    4: ["{}[0]", "{}[-1]", "sum({})"],
}
_BY_KIND = {
    "tensor": _TENSORS,
    "table": _TABLES,
    "list": _LISTS,
    "iterator": {2: ["list({})"]},
    "set": {2: ["sorted({})"]},
    "dict": {3: ["{}.items()", "{}.values()", "dict({})"]},
    "str": {4: ["{}.lower()"]},
}


def missing_steps(text: str, value: ValueSummary) -> Iterator[Rewrite]:
    """Yield the expression `text`, which is in brackets, within each step that suits its value."""
    for table in _tables_for(value):
        for cost, templates in table.items():
            yield from ((cost + WRAPPING, template.replace("{}", text)) for template in templates)


def _tables_for(value: ValueSummary) -> Iterator[dict[int, list[str]]]:
    yield _BY_KIND.get(value.kind, {})
    if not value.is_numeric:
        return
    if value.dtype == "b":
        yield _MASKS if value.shape else {2: ["not {}"]}
        return
    yield _INTEGERS if value.dtype == "i" and not value.shape else _NUMBERS
    if not value.shape:
        yield _FLOATS if value.dtype == "f" else {}
        return
    yield _ARRAYS
    yield _VECTORS if len(value.shape) == 1 else _MATRICES
    yield _WHOLE_ARRAYS if value.dtype == "i" else {3: ["{} == 1"], 4: ["{}.astype(int)"]}


def missing_terms(
    text: str, value: ValueSummary, name: str, other: ValueSummary
) -> Iterator[Rewrite]:
    """Yield the expression `text` combined with the variable `name`, which holds `other`."""
    if other.dtype == "b" and other.shape and value.shape[:1] == other.shape[:1]:
        rows = f"_np.array({text})" if value.kind == "list" else text
        yield from ((2.5, f"{rows}[{name}]"), (4, f"{rows}[~{name}]"))
    if value.kind in ("list", "array") and other.kind == "number" and other.dtype == "i":
        yield 4, f"{text}[:{name}]"
    if value.kind == "number" and value.dtype == "i" and other.kind in ("list", "array"):
        yield 4, f"{name}[{text}]"
    if not value.is_numeric or value.dtype == "b":
        return
    if other.is_scalar and other.dtype != "b":
        yield from ((3, f"{text} {operator} {name}") for operator in "*/")
        yield from ((4, f"{text} {operator} {name}") for operator in ("+", "-", "**"))
    elif other.shape and value.dtype == "f":
        yield from ((4, f"{text} {operator} len({name})") for operator in "*/")
    if other.is_numeric and other.shape:
        if not value.shape and value.dtype == other.dtype == "f":
            yield 3, f"{text} * {name}"  # a coordinate that was never turned back into a vector
        if other.shape[-1:] == value.shape[-1:] or not value.shape:
            yield from ((4, f"{text} {operator} {name}") for operator in "*/+-")
        if value.shape[-1:] == other.shape[:1] and len(other.shape) == 2:
            yield 4, f"{text} @ {name}"
        if len(other.shape) == 1 and value.dtype == "f":
            yield 4, f"{text} / _length({name}, None)"
