"""The parts of which an answer that is a value is made. Each earns all, half or nothing.

A part knows the form of an answer, and how near it must be, but never the truth. Answers and truths
come as plain values.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field
from typing import Any

import numpy as np

from shared.feedback.compare import Tolerance, conformed, difference
from shared.feedback.tables import Order, Table
from shared.feedback.values import without_labels

MAX_LISTED_OPTIONS = 12
_ROUNDING = 1e-9  # so that an answer at the very edge of a tolerance is inside it


@dataclass(frozen=True)
class Part:
    """What all parts have. docs/investigations.md explains each field."""

    _: KW_ONLY
    weight: float = 1
    needs: str | Sequence[str] = ()  # the parts that must be wholly right for this one to count
    about: str = ""

    @property
    def needed(self) -> list[str]:
        return [self.needs] if isinstance(self.needs, str) else list(self.needs)

    @property
    def wanted(self) -> str:
        """Return the form in words, to follow "must be"."""
        raise NotImplementedError

    def fits(self, stated: Any) -> bool:
        """Return True if an answer has the form."""
        raise NotImplementedError

    def credit(self, stated: Any, truth: Any) -> float:
        """Return 1, 0.5 or 0 for an answer that has the form."""
        raise NotImplementedError

    def right_answers(self, truth: Any) -> list[Any]:
        """Return the answers that a truth stands for."""
        return [truth]

    def to_json(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, **asdict(self)}

    @staticmethod
    def from_json(data: dict[str, Any]) -> "Part":
        fields = {name: value for name, value in data.items() if name != "kind"}
        if "tolerance" in fields:
            fields["tolerance"] = Tolerance(**fields["tolerance"])
        kinds = (Text, Choice, Number, Subset, Array, TableOf)
        part: Part = {kind.__name__: kind for kind in kinds}[data["kind"]](**fields)
        return part


@dataclass(frozen=True)
class Text(Part):
    """A word or a phrase. Case and spaces do not count, and a truth may list several."""

    @property
    def wanted(self) -> str:
        return "text, in quotes"

    def fits(self, stated: Any) -> bool:
        return isinstance(stated, str) and bool(stated.strip())

    def credit(self, stated: Any, truth: Any) -> float:
        return float(_key(stated) in map(_key, self.right_answers(truth)))

    def right_answers(self, truth: Any) -> list[Any]:
        return _items(truth) or [truth]


@dataclass(frozen=True)
class Choice(Text):
    """One of some options: texts, whole numbers, truth values or None."""

    options: Sequence[Any]

    def __post_init__(self) -> None:
        object.__setattr__(self, "options", _checked_options(self.options))

    @property
    def wanted(self) -> str:
        return f"one of {_listed(self.options)}"

    def fits(self, stated: Any) -> bool:
        return _key(stated) in map(_key, self.options)


@dataclass(frozen=True)
class Number(Part):
    """A number from `low` to `high`."""

    low: float
    high: float
    within: float
    half_within: float = 0
    relative: float = 0  # of the truth: added to `within`, and twice to `half_within`

    @property
    def wanted(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def fits(self, stated: Any) -> bool:
        return type(stated) in (int, float) and self.low <= stated <= self.high

    def credit(self, stated: Any, truth: Any) -> float:
        error, more = abs(stated - truth) - _ROUNDING, self.relative * abs(truth)
        if error <= self.within + more:
            return 1.0
        return 0.5 if error <= self.half_within + 2 * more else 0.0


@dataclass(frozen=True)
class Subset(Part):
    """Any number of options, judged by their overlap with the truth: in both, over in either."""

    options: Sequence[Any] | None = None  # None allows any text or whole number
    full: float = 1.0
    half: float = 0.5

    def __post_init__(self) -> None:
        if self.options is not None:
            object.__setattr__(self, "options", _checked_options(self.options))

    @property
    def wanted(self) -> str:
        if self.options is None:
            return "a list, which may be empty"
        return f"a list of any, or none, of {_listed(self.options)}"

    def fits(self, stated: Any) -> bool:
        if (items := _items(stated)) is None:
            return False
        keys = set(map(_key, items))
        return None not in keys and (self.options is None or keys <= set(map(_key, self.options)))

    def credit(self, stated: Any, truth: Any) -> float:
        given, true = (set(map(_key, _items(each) or [])) for each in (stated, truth))
        overlap = _ROUNDING + (len(given & true) / len(given | true) if given | true else 1)
        return 1.0 if overlap >= self.full else 0.5 if overlap >= self.half else 0.0


@dataclass(frozen=True)
class Array(Part):
    """An array of numbers, or a list or a Series of them."""

    shape: Sequence[int]
    tolerance: Tolerance = field(default_factory=Tolerance)

    @property
    def wanted(self) -> str:
        return f"an array of numbers of shape {tuple(self.shape)}"

    def fits(self, stated: Any) -> bool:
        array = without_labels(stated)
        return isinstance(array, np.ndarray) and array.shape == tuple(self.shape)

    def credit(self, stated: Any, truth: Any) -> float:
        return float(not difference(without_labels(stated), without_labels(truth), self.tolerance))


@dataclass(frozen=True)
class TableOf(Part):
    """A DataFrame with these columns, in any order."""

    columns: Sequence[str]
    tolerance: Tolerance = field(default_factory=Tolerance)
    row_order: bool = True

    @property
    def wanted(self) -> str:
        return f"a DataFrame with the columns {_listed(self.columns)}"

    def fits(self, stated: Any) -> bool:
        if not isinstance(stated, Table) or stated.is_series:
            return False
        return sorted(map(str, stated.columns)) == sorted(self.columns)

    def credit(self, stated: Any, truth: Any) -> float:
        arranged = conformed(stated, truth, Order(self.row_order, False))
        return float(not difference(arranged, truth, self.tolerance))


def as_typed(option: Any) -> str:
    """Return an option as a student would type it."""
    is_simple = isinstance(option, str) and option.isprintable() and not {'"', "\\"} & set(option)
    return f'"{option}"' if is_simple else repr(option)


def _key(option: Any) -> str | None:
    """Return the text by which options are compared, or None for what cannot be an option."""
    if isinstance(option, float) and option.is_integer():
        option = int(option)
    if option is None or isinstance(option, str | int):
        return "".join(str(option).casefold().split())
    return None


def _items(value: Any) -> list[Any] | None:
    """Return the items of a list, set, Series or flat array, and None for anything else."""
    value = without_labels(value) if isinstance(value, Table) else value
    if isinstance(value, np.ndarray):
        return list(value.tolist()) if value.ndim == 1 else None
    return list(value) if isinstance(value, list | tuple | set) else None


def _checked_options(options: Sequence[Any]) -> list[Any]:
    listed = [each.item() if isinstance(each, np.generic) else each for each in options]
    keys = set(map(_key, listed))
    if isinstance(options, str) or None in keys or len(keys) < max(len(listed), 2):
        raise TypeError(
            "options are a list of two or more texts, whole numbers, True, False or None, which "
            "differ in more than case and spaces"
        )
    return listed


def _listed(options: Sequence[Any]) -> str:
    shown = ", ".join(map(as_typed, options[:MAX_LISTED_OPTIONS]))
    more = len(options) - MAX_LISTED_OPTIONS
    return f"{shown} and {more} more" if more > 0 else shown
