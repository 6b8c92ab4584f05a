"""Read the rows of word2vec's binary format: a word, a space, then the vector's raw bytes."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

MAX_WORD_BYTES = 200

_TEXT = re.compile(rb"[^\x00-\x1f]{0,%d} " % MAX_WORD_BYTES)
_LINE_ENDS = re.compile(rb"[\r\n]*")


def read_rows(data: bytes, count: int, dimensions: int) -> tuple[list[str], NDArray[np.float32]]:
    size = 4 * dimensions
    if len(data) < count * (size + 2):
        raise EOFError
    words, vectors = [], np.empty((count, dimensions), dtype=np.float32)
    start = 0
    for row in range(count):
        start = _after_line_ends(data, start)
        spaces = list(_spaces(data, start))
        # Any byte of a vector can look like a space, and a word can hold one, as in "ice cream".
        if len(spaces) > 1:
            spaces = [space for space in spaces if _ends_a_word(data, space, size)] or spaces
        if not spaces or spaces[0] + size >= len(data):
            raise EOFError
        # The original tool cuts long words in the middle of a character.
        words.append(data[start : spaces[0]].decode(errors="replace"))
        vectors[row] = np.frombuffer(data, "<f4", dimensions, spaces[0] + 1)
        start = spaces[0] + 1 + size
    return words, vectors


def _spaces(data: bytes, start: int) -> Iterator[int]:
    """Find each place at which the word at `start` could end."""
    text = _TEXT.match(data, start)
    for space in re.finditer(b" ", text[0] if text else b""):
        yield start + space.start()


def _ends_a_word(data: bytes, space: int, size: int) -> bool:
    """Return True if a believable vector follows, and then another word or the file's end."""
    end = space + 1 + size
    if end > len(data):
        return False
    sizes = np.abs(np.frombuffer(data[space + 1 : end], "<f4"))
    # Letters that are read as a number give a vast or a vanishing one.
    if not np.all((sizes == 0) | ((sizes > 1e-12) & (sizes < 1e6))):
        return False
    start = _after_line_ends(data, end)
    next_space = next(_spaces(data, start), None)
    if next_space is None:
        return start == len(data)
    return "\ufffd" not in data[start:next_space].decode(errors="replace")[:-1]


def _after_line_ends(data: bytes, start: int) -> int:
    found = _LINE_ENDS.match(data, start)
    return found.end() if found else start
