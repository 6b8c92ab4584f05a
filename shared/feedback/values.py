"""Results as plain data, and plain data as JSON.

Only plain data is ever compared, so no method of a student's object has a say in a verdict.
"""

import dataclasses
import inspect
import numbers
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from shared.feedback.dates import TIME_TYPES, Time, decode_time, encode_time, time_of
from shared.feedback.frames import decode_frame, encode_frame
from shared.feedback.plot_data import BlankAxes, Plot, is_drawn
from shared.feedback.tables import Table, checked, is_pandas, sort_key, table_of
from shared.feedback.tensors import StoredTensor, array_of, is_tensor

MAX_ITEMS = 100_000
MAX_DEPTH = 16
_NUMERIC_TYPES = ("bool", "int8", "int16", "int32", "int64", "uint8", "float32", "float64")


# Why a value cannot be compared.
OBJECT, FUNCTION, TOO_LARGE, UNREAD_PLOT = "object", "function", "too large", "unread plot"


@dataclasses.dataclass(frozen=True)
class Opaque:
    """What takes the place of a value that is not plain data, and so cannot be compared."""

    description: str
    reason: str = OBJECT


def is_numeric(value: Any) -> bool:
    """Return True if a plain value is a number, a truth value or an array of those."""
    return isinstance(value, bool | int | float | np.bool_ | np.number | np.ndarray)


def to_plain(value: Any, depth: int = 0, read_drawn: Callable[[Any], Any] | None = None) -> Any:
    """Return a copy made of None, numbers, text, times, arrays, lists, sets, dicts and tables.

    Tensors, and sequences of numbers or of arrays of one shape, become arrays. `read_drawn` turns a
    figure into a Plot. Anything else becomes an Opaque.
    """
    if depth > MAX_DEPTH:
        return Opaque(f"a value nested more than {MAX_DEPTH} deep", TOO_LARGE)
    if isinstance(value, TIME_TYPES):
        return time_of(value)
    if value is getattr(sys.modules.get("pandas"), "NA", None):
        return None
    if is_tensor(value):
        value = array_of(value)
    elif is_pandas(value):
        too_large = value.size > MAX_ITEMS
        return _too_large(f"a table of shape {value.shape}") if too_large else table_of(value)
    elif type(value).__module__.startswith("pandas") and hasattr(value, "to_numpy"):
        value = value.to_numpy()
    elif type(value).__module__.startswith("scipy.sparse") and np.prod(value.shape) <= MAX_ITEMS:
        value = value.toarray()
    elif read_drawn and is_drawn(value):
        return read_drawn(value)
    elif isinstance(value, np.ndarray) and value.dtype.kind == "O" and value.size <= MAX_ITEMS:
        return to_plain(value.tolist(), depth + 1, read_drawn)
    if isinstance(value, np.ndarray | np.generic):
        return _from_numpy(np.asarray(value), depth)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, numbers.Number):
        return _plain_number(value)
    if isinstance(value, str):
        return Time(value[:100]) if type(value) is Time else str(value)[:MAX_ITEMS]
    if dataclasses.is_dataclass(value) and not isinstance(value, type | Opaque | Table):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if not isinstance(value, Mapping | list | tuple | set | frozenset):
        if isinstance(value, Opaque | Table):
            return value
        return Opaque(f"a {type(value).__name__}", FUNCTION if inspect.isroutine(value) else OBJECT)
    if len(value) > MAX_ITEMS:
        return _too_large(f"{len(value)} items")
    if isinstance(value, set | frozenset):
        return set(map(_plain_key, value))
    if isinstance(value, Mapping):
        entries = {
            _plain_key(key): to_plain(item, depth + 1, read_drawn) for key, item in value.items()
        }
        return Plot(entries) if isinstance(value, Plot) else entries
    items = [to_plain(item, depth + 1, read_drawn) for item in value]
    if items and all(map(is_numeric, items)) and len({np.shape(item) for item in items}) == 1:
        return _from_numpy(np.array(items), depth)
    return items


def map_tables(value: Any, change: Callable[[Table], Any]) -> Any:
    """Return a plain value with `change` applied to each table in it."""
    if isinstance(value, Table):
        return change(value)
    if isinstance(value, list):
        return [map_tables(item, change) for item in value]
    if isinstance(value, dict):
        return type(value)({key: map_tables(item, change) for key, item in value.items()})
    return value


def holds_a_table(value: Any) -> bool:
    """Return True if a plain value is a table, or has one in it."""
    found: list[Table] = []
    map_tables(value, found.append)
    return bool(found)


def without_labels(value: Any) -> Any:
    """Return a plain value with an array in the place of each table."""
    return to_plain(map_tables(value, Table.unlabelled))


def _plain_number(value: Any) -> Any:
    """Return a real number of any type, such as a Fraction or a Decimal, as an int or a float."""
    if isinstance(value, numbers.Integral):
        is_small = abs(int(value)) < 2**63
        return int(value) if is_small else Opaque("an integer of 2**63 or more", TOO_LARGE)
    try:
        return float(value)
    except (TypeError, OverflowError, ValueError):
        return Opaque(f"a {type(value).__name__} that no float can hold")


def _too_large(what: str) -> Opaque:
    return Opaque(f"{what}, past the limit of {MAX_ITEMS:,} values", TOO_LARGE)


def _plain_key(key: Any) -> Any:
    if isinstance(key, tuple):
        return tuple(map(_plain_key, key))
    plain = to_plain(key)
    return plain if isinstance(plain, str | int | float) else repr(key)


def _from_numpy(array: np.ndarray, depth: int) -> Any:
    if array.size > MAX_ITEMS:
        return _too_large(f"an array of shape {array.shape}")
    if array.dtype.kind == "c":
        # np.linalg.eig returns real vectors in a complex array.
        if np.abs(array.imag).max(initial=0) > 1e-9:
            return Opaque("complex numbers")
        array = array.real
    if array.dtype.kind in "mM":
        return [to_plain(item, depth + 1) for item in array] if array.ndim else time_of(array[()])
    if array.dtype.kind not in "biuf":
        return to_plain(array.tolist(), depth + 1)
    array = array.astype({"b": bool, "f": np.float64}.get(array.dtype.kind, np.int64))
    return array.item() if array.ndim == 0 else array


def encode(value: Any, decimals: int | None = None) -> Any:
    """Return `value` for `json.dumps`, such that `decode` gives back the same types."""
    if isinstance(value, StoredTensor):
        return {"tensor": encode(np.asarray(value))}
    if is_tensor(value):
        if value.requires_grad:
            raise TypeError("a tensor that requires gradients is not plain data")
        return {"tensor": encode(array_of(value))}
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "O" and all(isinstance(item, str) for item in value.flat):
            value = value.astype(str)  # as a column of text comes out of pandas
        items = encode(value.ravel().tolist(), decimals)
        dtype = "str" if value.dtype.kind == "U" else value.dtype.name
        return {"array": items, "shape": list(value.shape), "dtype": dtype}
    if isinstance(value, TIME_TYPES):
        return {"moment": encode_time(value)}
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Time):
        return {"time": str(value)}
    if isinstance(value, float) and decimals is not None:
        return round(value, decimals) + 0.0
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list):
        return [encode(item, decimals) for item in value]
    if isinstance(value, tuple):
        return {"tuple": encode(list(value), decimals)}
    if isinstance(value, set | frozenset):
        return {"set": encode(sorted(value, key=sort_key), decimals)}
    if isinstance(value, dict):
        entries = [encode([key, item], decimals) for key, item in value.items()]
        return {"plot" if isinstance(value, Plot) else "dict": entries}
    if isinstance(value, Table):
        return {"table": encode(list(vars(value).values()), decimals)}
    if is_pandas(value):
        return {"pandas": encode_frame(value)}
    if isinstance(value, BlankAxes):
        return {"axes": "blank"}
    if isinstance(value, Opaque):
        return {"opaque": value.description, "reason": value.reason}
    raise TypeError(f"a {type(value).__name__} is not plain data")


def decode(data: Any, trusted: bool = False) -> Any:
    """Return the value that `encode` wrote.

    `trusted` is for our own files. It allows what only arguments hold: pandas objects, tensors,
    dates, axes, and arrays of strings, in which one long string sets the size of every item.
    """
    if isinstance(data, list):
        return [decode(item, trusted) for item in data]
    if not isinstance(data, dict):
        return data
    if "array" in data:
        if data["dtype"] not in _NUMERIC_TYPES and not (trusted and data["dtype"] == "str"):
            raise ValueError(f"no array of {data['dtype']} is plain data")
        return np.array(data["array"], dtype=data["dtype"]).reshape(data["shape"])
    if "time" in data:
        return Time(data["time"])
    if "table" in data:
        return checked(Table(*decode(data["table"])))
    if trusted and "tensor" in data:
        return decode(data["tensor"]).view(StoredTensor)
    if trusted and "pandas" in data:
        return decode_frame(data["pandas"])
    if trusted and "moment" in data:
        return decode_time(*data["moment"])
    if trusted and "axes" in data:
        return BlankAxes()
    for key, container in (("tuple", tuple), ("set", set), ("dict", dict), ("plot", Plot)):
        if key in data:
            return container(decode(data[key], trusted))
    return Opaque(str(data["opaque"]), str(data.get("reason", OBJECT)))
