"""Read word2vec and GloVe files."""

import re
from codecs import BOM_UTF8
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from autograder.vectors.binary import MAX_WORD_BYTES, read_rows
from shared.embeddings.text import open_file

# These files list the commonest words first, so the rest would be cut anyway.
MAX_ROWS_READ = 400_000
MAX_DIMENSIONS = 4096

_HEADER = re.compile(rb"\s*(\d+)[ \t]+(\d+)\s*")
_NUMBER = re.compile(rb"[-+]?\d*\.?\d+([eE][-+]?\d+)?")
_SAMPLE_BYTES = 100_000

Table = tuple[list[str], NDArray[np.float32]]


def holds_vectors(path: Path) -> bool:
    """Return True if the file opens on word2vec's header or mostly numbers, as no corpus does."""
    first_line, rest = _opening(path)
    if not (first_line + rest).strip():
        raise ValueError("the file is empty")
    return bool(_HEADER.fullmatch(first_line)) or _mostly_numbers(first_line + b" " + rest)


def read_vector_file(path: Path) -> Table:
    """Read the words and vectors in word2vec's binary or text format, or GloVe's.

    Words that repeat an earlier one, and those whose vector is zero, are left out.
    """
    first_line, rest = _opening(path)
    header = _HEADER.fullmatch(first_line)
    shape = (int(header[1]), int(header[2])) if header else None
    if shape:
        _require_dimensions(shape[1])
    if shape and not _mostly_numbers(rest):
        words, vectors = _read_binary(path, *shape)
    else:
        words, vectors = _read_text(path, shape)
    first_rows: dict[str, int] = {}
    for row in np.flatnonzero(vectors.any(axis=1)).tolist():
        first_rows.setdefault(words[row], row)
    return list(first_rows), vectors[list(first_rows.values())]


def _opening(path: Path) -> tuple[bytes, bytes]:
    with open_file(path) as file:
        start = file.read(_SAMPLE_BYTES).removeprefix(BOM_UTF8).lstrip()
    first_line, *_ = start.splitlines() or [b""]
    return first_line, start[len(first_line) :]


def _mostly_numbers(text: bytes) -> bool:
    # Commas and semicolons count, so that a spreadsheet's export is refused and not trained on.
    fields = re.findall(rb'[^\s,;"]+', text)
    return 2 * sum(bool(_NUMBER.fullmatch(field)) for field in fields) > len(fields)


def _require_dimensions(dimensions: int) -> None:
    if not 2 <= dimensions <= MAX_DIMENSIONS:
        raise ValueError(f"a vector must have 2 to {MAX_DIMENSIONS:,} numbers, not {dimensions:,}")


def _read_binary(path: Path, count: int, dimensions: int) -> Table:
    count = min(count, MAX_ROWS_READ)
    with open_file(path) as file:
        file.readline()
        data = file.read(count * (MAX_WORD_BYTES + 3 + 4 * dimensions))
    return read_rows(data, count, dimensions)


def _read_text(path: Path, shape: tuple[int, int] | None) -> Table:
    words, rows = [], []
    dimensions = shape[1] if shape else None
    with open_file(path, "rt", encoding="utf-8-sig") as file:
        lines = ((number, line) for number, line in enumerate(file, start=1) if line.strip())
        for number, line in islice(lines, bool(shape), MAX_ROWS_READ + bool(shape)):
            word, row = _parse(number, line, dimensions)
            dimensions = len(row)
            words.append(word)
            rows.append(row)
    if shape and len(words) != min(shape[0], MAX_ROWS_READ):
        raise ValueError(f"its first line promises {shape[0]:,} words, but it has {len(words):,}")
    if not rows:
        raise ValueError("it has no vectors")
    _require_dimensions(len(rows[0]))
    return words, np.array(rows)


def _parse(number: int, line: str, dimensions: int | None) -> tuple[str, NDArray[np.float32]]:
    # Other white space, such as a no-break space, occurs inside GloVe's words.
    word, *fields = filter(None, line.rstrip("\n").replace("\t", " ").split(" "))
    while len(fields) > (dimensions or 0) and _goes_on_with_the_word(fields, dimensions):
        word += f" {fields.pop(0)}"
    try:
        row = np.array(fields, dtype=np.float32)
    except ValueError:
        row = np.empty(0, dtype=np.float32)
    if not row.size or row.size != (dimensions or row.size) or not np.isfinite(row).all():
        raise ValueError(
            f"line {number} should be a word and {dimensions or 'its'} numbers, with spaces "
            f"between them and decimal points, but it starts {line.strip()[:40]!r}"
        )
    return word, row


def _goes_on_with_the_word(fields: list[str], dimensions: int | None) -> bool:
    """Return True if `fields` begin with more of the word, as after "ice" or in "route 66"."""
    first, *rest = fields
    if not _NUMBER.fullmatch(first.encode()):
        return not re.fullmatch(r"[-+]?\d*,\d+|-?(nan|inf)", first)
    return dimensions is not None and first.isdigit() and not any(map(str.isdigit, rest))
