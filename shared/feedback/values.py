"""Results as plain data, and plain data as JSON.

Only plain data is ever compared, so no method of a student's object has a say in a verdict.
"""

import dataclasses
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

MAX_ITEMS = 100_000
MAX_DEPTH = 16
_NUMERIC_TYPES = ("bool", "int8", "int16", "int32", "int64", "uint8", "float32", "float64")


@dataclasses.dataclass(frozen=True)
class Opaque:
    """Stands for something that is not plain data."""

    description: str


def is_numeric(value: Any) -> bool:
    return isinstance(value, bool | int | float | np.ndarray)


def to_plain(value: Any, depth: int = 0) -> Any:
    """A copy made of None, numbers, strings, numeric arrays, lists and dicts.

    Tensors, and sequences of numbers or of arrays of one shape, become arrays.
    """
    torch = sys.modules.get("torch")
    if depth > MAX_DEPTH:
        return Opaque("a too deeply nested value")
    if torch is not None and isinstance(value, torch.Tensor):
        value = value.detach().cpu().numpy()
    elif type(value).__module__.startswith("pandas") and hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if isinstance(value, np.ndarray | np.generic):
        return _from_numpy(np.asarray(value), depth)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return int(value) if abs(value) < 2**63 else Opaque("a huge integer")
    if isinstance(value, float):
        return float(value)
    if isinstance(value, str):
        return str(value)[:MAX_ITEMS]
    if dataclasses.is_dataclass(value) and not isinstance(value, type | Opaque):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if not isinstance(value, Mapping | list | tuple):
        return value if isinstance(value, Opaque) else Opaque(f"a {type(value).__name__}")
    if len(value) > MAX_ITEMS:
        return Opaque(f"{len(value)} items")
    if isinstance(value, Mapping):
        return {_plain_key(key): to_plain(item, depth + 1) for key, item in value.items()}
    items = [to_plain(item, depth + 1) for item in value]
    if items and all(map(is_numeric, items)) and len({np.shape(item) for item in items}) == 1:
        return _from_numpy(np.array(items), depth)
    return items


def _plain_key(key: Any) -> Any:
    if isinstance(key, tuple):
        return tuple(map(_plain_key, key))
    plain = to_plain(key)
    return plain if isinstance(plain, str | int | float) else repr(key)


def _from_numpy(array: np.ndarray, depth: int) -> Any:
    if array.size > MAX_ITEMS:
        return Opaque(f"an array of shape {array.shape}")
    if array.dtype.kind == "c":
        # np.linalg.eig returns real vectors in a complex array.
        if np.abs(array.imag).max(initial=0) > 1e-9:
            return Opaque("complex numbers")
        array = array.real
    if array.dtype.kind not in "biuf":
        return to_plain(array.tolist(), depth + 1)
    array = array.astype({"b": bool, "f": np.float64}.get(array.dtype.kind, np.int64))
    return array.item() if array.ndim == 0 else array


def encode(value: Any, decimals: int | None = None) -> Any:
    """`value` for `json.dumps`, such that `decode` gives back the same types."""
    if isinstance(value, np.ndarray):
        items = encode(value.ravel().tolist(), decimals)
        dtype = "str" if value.dtype.kind == "U" else value.dtype.name
        return {"array": items, "shape": list(value.shape), "dtype": dtype}
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and decimals is not None:
        return round(value, decimals) + 0.0
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list):
        return [encode(item, decimals) for item in value]
    if isinstance(value, tuple):
        return {"tuple": encode(list(value), decimals)}
    if isinstance(value, set | frozenset):
        return {"set": encode(sorted(value), decimals)}
    if isinstance(value, dict):
        return {"dict": [encode([key, item], decimals) for key, item in value.items()]}
    if isinstance(value, Opaque):
        return {"opaque": value.description}
    raise TypeError(f"a {type(value).__name__} is not plain data")


def decode(data: Any, strings: bool = False) -> Any:
    """The value that `encode` wrote.

    Arrays of `strings` are for our own files: one long string sets the size of every item.
    """
    if isinstance(data, list):
        return [decode(item, strings) for item in data]
    if not isinstance(data, dict):
        return data
    if "array" in data:
        if data["dtype"] not in _NUMERIC_TYPES and not (strings and data["dtype"] == "str"):
            raise ValueError(f"no array of {data['dtype']} is plain data")
        return np.array(data["array"], dtype=data["dtype"]).reshape(data["shape"])
    for key, container in (("tuple", tuple), ("set", set), ("dict", dict)):
        if key in data:
            return container(decode(data[key], strings))
    return Opaque(str(data["opaque"]))
