"""Store an investigation's bank of data sets in one file, and pick a student's by their id.

Each part is stacked over all data sets, so that none has a name or a size of its own.

A part that is the same in all data sets is stored once, and a table's index is dropped. Students
get numbers as float64 and int64, so a generator may store them in small types or round them. An id
picks differently in each unit, so the students who share a data set differ too.
"""

import hashlib
import io
import json
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from shared.feedback.tables import is_pandas

BANK_FILE = "datasets.npz"  # in the zips' data/ folder
ID_NAME, FINDINGS = "student_id", "findings"  # the notebook's variables
_CODE_LETTERS = "ACDEFHJKMNPRTVWXY"  # none that is easily taken for another, or for a digit
_CODE_LENGTH = 6
_WIDE_TYPES = {"f": np.float64, "i": np.int64, "u": np.int64}

Arrays = dict[str, np.ndarray]  # by a key that `flattened` makes


class Dataset(SimpleNamespace):
    """One student's data, with an attribute for each part."""

    def __repr__(self) -> str:
        return "\n".join(f".{name}: {_described(part)}" for name, part in vars(self).items())


def plain_id(typed: object) -> str:
    """Return an id without case and white space. A whole number counts as its digits."""
    if not isinstance(typed, str | int):
        return ""
    return "".join(unicodedata.normalize("NFKC", str(typed)).casefold().split())


def dataset_number(unit: str, student_id: object, count: int) -> int | None:
    """Return which of a unit's `count` data sets an id gets, or None for a blank id."""
    if not (plain := plain_id(student_id)):
        return None
    return int(hashlib.sha256(json.dumps([unit, plain]).encode()).hexdigest(), 16) % count


def code_of(dataset: Dataset) -> str:
    """Return the short digest by which findings say which data set they are about."""
    digest = hashlib.sha256()
    for key, array in flattened(vars(dataset)).items():
        digest.update(key.encode())
        # In single precision, so that another machine's rounding gives the same code.
        is_text = array.dtype.kind == "U"
        digest.update(
            json.dumps(array.tolist()).encode() if is_text else (array.astype("<f4") + 0).tobytes()
        )
    base = len(_CODE_LETTERS)
    return "".join(_CODE_LETTERS[byte % base] for byte in digest.digest()[:_CODE_LENGTH])


def flattened(parts: Mapping[str, Any]) -> Arrays:
    """Return a data set as arrays, each under a key of JSON: its part, container and column."""
    arrays: Arrays = {}
    for name, part in parts.items():
        if is_pandas(part) and part.ndim == 2:
            arrays |= {json.dumps([name, "table", c]): _as_array(part[c]) for c in part.columns}
        else:
            container = "array" if isinstance(part, np.ndarray) or is_pandas(part) else "list"
            arrays[json.dumps([name, container, ""])] = _as_array(part)
    return arrays


def assembled(arrays: Arrays) -> Dataset:
    """Return the data set that `flattened` took apart, with numbers as float64 and int64."""
    parts: dict[str, Any] = {}
    for key, stored in arrays.items():
        name, container, column = json.loads(key)
        array = np.array(stored, _WIDE_TYPES.get(stored.dtype.kind))
        if container == "table":
            parts.setdefault(name, {})[column] = array
        else:
            parts[name] = array if container == "array" else array.tolist()
    for name in [name for name, part in parts.items() if isinstance(part, dict)]:
        import pandas as pd

        parts[name] = pd.DataFrame(parts[name])
    return Dataset(**parts)


def bank_bytes(datasets: Sequence[Arrays], codes: Sequence[str]) -> bytes:
    """Return the bank's file. An array that all data sets share is stored once."""
    stored: dict[str, Any] = {"keys": np.array(list(datasets[0])), "codes": np.array(codes)}
    for place, (key, first) in enumerate(datasets[0].items()):
        is_shared = all(np.array_equal(each[key], first) for each in datasets)
        stack = np.stack([first] if is_shared else [each[key] for each in datasets])
        if stack.dtype.kind == "U":
            stored[f"texts{place}"], numbers = np.unique(stack, return_inverse=True)
            stack = numbers.reshape(stack.shape).astype(np.min_scalar_type(numbers.max(initial=0)))
        stored[f"stack{place}"] = stack
    file = io.BytesIO()
    np.savez_compressed(file, **stored)  # here it is done once, and cached with the bank
    return file.getvalue()


def code_for(bank: Path, unit: str, student_id: object) -> str | None:
    """Return the code of an id's data set, or None if the id is blank or the bank is missing."""
    if not bank.is_file():
        return None
    with np.load(bank) as stored:
        codes = stored["codes"]
    number = dataset_number(unit, student_id, len(codes))
    return None if number is None else str(codes[number])


def load_dataset(bank: Path, unit: str, student_id: object) -> Dataset | None:
    """Return an id's data set, or None if the id is blank."""
    with np.load(bank) as stored:
        if (number := dataset_number(unit, student_id, len(stored["codes"]))) is None:
            return None
        arrays = {}
        for place, key in enumerate(stored["keys"].tolist()):
            stack = stored[f"stack{place}"]
            array = stack[number % len(stack)]
            texts = stored.get(f"texts{place}")
            arrays[key] = np.asarray(array if texts is None else texts[array])
    return assembled(arrays)


def _as_array(part: Any) -> np.ndarray:
    array = np.asarray(part)
    if array.dtype.kind == "O" and all(isinstance(item, str) for item in array.flat):
        return array.astype(str)
    if array.dtype.kind not in "biufU":
        raise TypeError(f"a data set holds numbers, truth values and text, not {array.dtype}")
    return array


def _described(part: Any) -> str:
    if is_pandas(part):
        return f"a table of {len(part):,} rows and {part.shape[1]} columns"
    if isinstance(part, np.ndarray):
        return f"an array of shape {part.shape}"
    return f"a list of {len(part):,}" if isinstance(part, list) else repr(part)
