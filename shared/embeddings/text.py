"""From text to tokens."""

import bz2
import gzip
import lzma
import unicodedata
from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import IO, Any

OPENERS: dict[str, Callable[..., IO[Any]]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


class _LettersOnly(dict[int, int]):
    """A table for `str.translate` that turns all but letters and their marks into spaces."""

    def __missing__(self, code: int) -> int:
        self[code] = code if unicodedata.category(chr(code))[0] in "LM" else ord(" ")
        return self[code]


_LETTERS = _LettersOnly()


def tokenize(text: str) -> list[str]:
    """The lower-cased runs of letters in `text`, in any alphabet."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    return text.lower().translate(_LETTERS).split()


def open_file(path: str | PathLike[str], mode: str = "rb", **options: Any) -> IO[Any]:
    """Open a file, decompressing it if its name ends in .gz, .bz2 or .xz."""
    return OPENERS.get(Path(path).suffix.lower(), open)(path, mode, **options)


def read_sentences(path: str | PathLike[str]) -> Iterator[list[str]]:
    """The tokens of each line of a UTF-8 text file, which may be compressed."""
    with open_file(path, "rt", encoding="utf-8-sig") as lines:
        yield from map(tokenize, lines)
