"""From text to tokens."""

import bz2
import gzip
import lzma
import re
import unicodedata
from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import IO, Any

OPENERS: dict[str, Callable[..., IO[Any]]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


# Blanking ASCII as bytes, and looking at the other characters alone, is several times quicker
# than one regular expression for words.
_BLANK_ASCII = bytes(code if code > 127 or chr(code).isalpha() else ord(" ") for code in range(256))
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


def tokenize(text: str) -> list[str]:
    """The lower-cased runs of letters in `text`, in any alphabet."""
    if not text.isascii():
        text = _BEYOND_ASCII.sub(_letter_or_blank, unicodedata.normalize("NFC", text))
    return text.lower().encode().translate(_BLANK_ASCII).decode().split()


def _letter_or_blank(match: re.Match[str]) -> str:
    return match[0] if unicodedata.category(match[0])[0] in "LM" else " "


def open_file(path: str | PathLike[str], mode: str = "rb", **options: Any) -> IO[Any]:
    """Open a file, decompressing it if its name ends in .gz, .bz2 or .xz."""
    return OPENERS.get(Path(path).suffix.lower(), open)(path, mode, **options)


def read_sentences(path: str | PathLike[str]) -> Iterator[list[str]]:
    """The tokens of each line of a UTF-8 text file, which may be compressed."""
    with open_file(path, "rt", encoding="utf-8-sig") as lines:
        yield from map(tokenize, lines)
