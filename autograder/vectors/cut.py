"""Cut a vocabulary to a size that suits a student zip."""

import re

import numpy as np
from numpy.typing import NDArray

from shared.data.wordlists import listed_words
from shared.embeddings import Embedding

MAX_WORDS = 30_000
MAX_NUMBERS = 8_000_000  # 32 MB in single precision

_WORD = re.compile(r"[^\W\d_]+([-_'][^\W\d_]+)*")


def cut_to_size(words: list[str], vectors: NDArray[np.float32], source: str) -> Embedding:
    """Keep all words if they fit; otherwise the listed ones, then the first plain words."""
    room = min(MAX_WORDS, MAX_NUMBERS // vectors.shape[1])
    if len(words) <= room:
        return Embedding(words, vectors, source)
    listed = {form for word in listed_words() for form in (word, word.lower())}
    wanted = [row for row, word in enumerate(words) if word in listed]
    wanted += [
        row for row, word in enumerate(words) if word not in listed and _WORD.fullmatch(word)
    ]
    rows = sorted(wanted[:room])
    return Embedding([words[row] for row in rows], vectors[rows], source)
