"""Store a DataFrame or Series that is an argument as JSON, with its index and dtypes."""

from typing import Any

import numpy as np


def encode_frame(value: Any) -> dict[str, Any]:
    """Return a DataFrame or Series for `json.dumps`."""
    frame = value.to_frame() if value.ndim == 1 else value
    data = {
        "index": _encode_index(frame.index),
        "data": [_encode_column(column) for _, column in frame.items()],
    }
    if value.ndim == 1:
        return {**data, "name": _plain(value.name)}
    return {**data, "columns": _encode_index(frame.columns)}


def decode_frame(data: dict[str, Any]) -> Any:
    """Return the DataFrame or Series that `encode_frame` wrote."""
    import pandas as pd

    index = _decode_index(data["index"])
    columns = [_decode_column(column).set_axis(index) for column in data["data"]]
    if "name" in data:
        return columns[0].rename(data["name"])
    frame = pd.concat(columns, axis=1) if columns else pd.DataFrame(index=index)
    return frame.set_axis(_decode_index(data["columns"]), axis=1)


def _encode_index(index: Any) -> dict[str, Any]:
    levels = [_encode_column(index.get_level_values(level)) for level in range(index.nlevels)]
    return {"names": [_plain(name) for name in index.names], "levels": levels}


def _decode_index(data: dict[str, Any]) -> Any:
    import pandas as pd

    levels = [_decode_column(level) for level in data["levels"]]
    if len(levels) > 1:
        return pd.MultiIndex.from_arrays(levels, names=data["names"])
    index, numbers = pd.Index(levels[0]), pd.RangeIndex(len(levels[0]))
    is_numbered = index.dtype == np.int64 and index.equals(numbers)
    return (numbers if is_numbered else index).rename(data["names"][0])


def _encode_column(column: Any) -> dict[str, Any]:
    import pandas as pd

    dtype, array = column.dtype, column.array
    if isinstance(dtype, pd.CategoricalDtype):
        categories = _encode_column(dtype.categories)
        return {"categories": categories, "codes": array.codes.tolist(), "ordered": dtype.ordered}
    if isinstance(dtype, pd.IntervalDtype):
        ends = [_encode_column(array.left), _encode_column(array.right)]
        return {"ends": ends, "closed": dtype.closed}
    is_time = dtype.kind in "mM" or isinstance(dtype, pd.PeriodDtype)
    items = [
        None if pd.isna(item) is True else str(item) if is_time else _plain(item) for item in array
    ]
    return {"items": items, "dtype": str(dtype)}


def _decode_column(data: dict[str, Any]) -> Any:
    import pandas as pd

    if "categories" in data:
        categories = pd.Index(_decode_column(data["categories"]))
        return pd.Series(pd.Categorical.from_codes(data["codes"], categories, data["ordered"]))
    if "ends" in data:
        left, right = map(_decode_column, data["ends"])
        return pd.Series(pd.arrays.IntervalArray.from_arrays(left, right, data["closed"]))
    if data["dtype"] in ("str", "object"):
        items = [np.nan if item is None else item for item in data["items"]]
        # Text gets whichever dtype this version of pandas gives it.
        return pd.Series(items, dtype=object).infer_objects()
    return pd.Series(data["items"], dtype=data["dtype"])


def _plain(item: Any) -> Any:
    item = item.item() if isinstance(item, np.generic) else item
    if item is None or isinstance(item, bool | int | float | str):
        return item
    raise TypeError(f"a table with a {type(item).__name__} in it is not plain data")
