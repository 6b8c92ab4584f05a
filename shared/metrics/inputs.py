"""Turn lists, arrays and pandas columns into checked arrays. Rows are matched by position.

Wrong lengths, labels other than 0 and 1, and missing values raise a ValueError that names the
argument.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Column = Any
"""A list, an array or a pandas column. Groups may also be several columns."""
Pair = tuple[Hashable, Hashable]


@dataclass(frozen=True)
class Groups:
    """Row i belongs to `names[codes[i]]`. With several columns, a name is a tuple."""

    codes: Integers
    names: tuple[Hashable, ...]

    def __len__(self) -> int:
        return len(self.codes)

    def positions(self, between: Pair | None) -> list[int]:
        """Where the two groups in `between` stand among the names; every group if it is None."""
        if between is None:
            if len(self.names) < 2:
                raise ValueError(
                    f"a comparison needs two groups, but all rows are {self.names[0]!r}"
                )
            return list(range(len(self.names)))
        if not isinstance(between, tuple | list) or len(between) != 2 or between[0] == between[1]:
            raise ValueError(f"between must name two different groups, not {between!r}")
        for name in between:
            if name not in self.names:
                raise ValueError(f"there is no group {name!r}; the groups are {list(self.names)}")
        return [self.names.index(name) for name in between]

    def index(self, title: str = "group") -> Any:
        """The names as a pandas index."""
        import pandas as pd

        index = pd.Index(list(self.names))
        return index if index.nlevels > 1 else index.rename(title)


def as_numbers(values: Column, name: str) -> Floats:
    """One finite number a row."""
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold one number a row: {error}") from None
    if array.ndim != 1:
        raise ValueError(f"{name} must have shape (n,), not {array.shape}")
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    _require(np.isfinite(array), array, f"{name} must have no missing or infinite value")
    return array


def as_binary(values: Column, name: str) -> Integers:
    """One 0 or 1 (False or True) a row."""
    try:
        array = as_numbers(values, name)
    except ValueError as error:
        raise ValueError(f"{name} must be a column of 0 and 1. {error}") from None
    _require((array == 0) | (array == 1), array, f"{name} must hold only 0 and 1")
    return array.astype(np.intp)


def as_probabilities(values: Column, name: str) -> Floats:
    """One number from 0 to 1 a row."""
    array = as_numbers(values, name)
    _require((array >= 0) & (array <= 1), array, f"{name} must lie between 0 and 1")
    return array


def as_weights(weights: Column | None, rows: int) -> Floats:
    """One weight a row; all 1 if there are none."""
    if weights is None:
        return np.ones(rows)
    array = as_numbers(weights, "weights")
    _require(array >= 0, array, "weights must not be negative")
    if len(array) != rows:
        raise ValueError(f"weights has {len(array)} rows, but the data has {rows}")
    if not array.any():
        raise ValueError("weights are all zero")
    return array


def as_groups(group: Column, name: str = "group") -> Groups:
    """Number the groups. A data frame, a dict of columns or rows of tuples give intersections."""
    columns = _split_into_columns(group, name)
    same_length(**{f"{name} column {position}": column for position, column in enumerate(columns)})
    parts = [_number_one_column(column, name) for column in columns]
    if len(parts) == 1:
        return parts[0]
    codes = parts[0].codes
    for part in parts[1:]:
        combined = codes * len(part.names) + part.codes
        _, first_rows, codes = np.unique(combined, return_index=True, return_inverse=True)
    names = tuple(tuple(part.names[part.codes[row]] for part in parts) for row in first_rows)
    return Groups(codes, names)


def same_length(**columns: Any) -> int:
    """The number of rows that all the columns share."""
    lengths = {name: len(column) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"the columns must have the same number of rows: {found}")
    return next(iter(lengths.values()))


def _require(holds: NDArray[np.bool_], array: Floats, rule: str) -> None:
    if not holds.all():
        row = int(np.argmin(holds))
        raise ValueError(f"{rule}, but row {row} is {array[row]:g}")


def _split_into_columns(group: Column, name: str) -> list[Any]:
    import pandas as pd

    if isinstance(group, pd.DataFrame | Mapping):
        columns = [column for _, column in group.items()]
    elif isinstance(group, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        columns = [group]
    else:
        # As objects, since NumPy would turn the list [1, "1"] into two equal strings.
        array = np.asarray(group, dtype=None if hasattr(group, "dtype") else object)
        if array.ndim not in (1, 2):
            raise ValueError(f"{name} must have shape (n,) or (n, columns), not {array.shape}")
        columns = [array] if array.ndim == 1 else list(array.T)
    if not columns or len(columns[0]) == 0:
        raise ValueError(f"{name} is empty")
    return columns


def _number_one_column(column: Any, name: str) -> Groups:
    import pandas as pd

    codes, found = pd.factorize(pd.Series(column))
    if (codes < 0).any():
        raise ValueError(f"{name} is missing in row {int(np.argmin(codes))}; give it a name")
    names = [item.item() if isinstance(item, np.generic) else item for item in found]
    try:
        order = sorted(range(len(names)), key=names.__getitem__)
    except TypeError:
        order = sorted(range(len(names)), key=lambda position: repr(names[position]))
    return Groups(np.argsort(order)[codes], tuple(names[position] for position in order))
