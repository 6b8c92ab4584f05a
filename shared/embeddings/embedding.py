"""A vocabulary with one unit vector a word."""

import io
import json
import zipfile
from collections import Counter
from collections.abc import Iterable
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Embedding:
    """`words[i]` has the unit float64 vector `vectors[i]`; `source` says where they came from.

    Rows are scaled to unit length on the way in. Look-ups match case, unless the whole vocabulary
    is lower-case: then "Mary" finds "mary". So in a cased vocabulary "Bill" never finds "bill".
    """

    def __init__(self, words: Iterable[str], vectors: ArrayLike, source: str = "") -> None:
        self.words = [str(word) for word in words]
        self.source = source
        self.vectors = _unit_rows(self.words, vectors)
        self._rows = {word: row for row, word in enumerate(self.words)}
        if len(self._rows) < len(self.words):
            repeated = Counter(self.words).most_common(1)[0][0]
            raise ValueError(f"{repeated!r} is in the vocabulary more than once.")
        self._lower_case = all(word == word.lower() for word in self.words)

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Embedding of {len(self):,} words in {self.dimensions} dimensions: {self.source}>"

    def __contains__(self, word: str) -> bool:
        return self.spelling(word) in self._rows

    def __getitem__(self, word: str) -> NDArray[np.float64]:
        return self.vectors[self.index(word)].copy()

    @property
    def dimensions(self) -> int:
        return self.vectors.shape[1]

    def spelling(self, word: str) -> str:
        """`word` as this vocabulary would spell it."""
        return word.lower() if self._lower_case else word

    def index(self, word: str) -> int:
        """The row of `word`. Raises KeyError if there is none."""
        if word not in self:
            raise KeyError(f"{word!r} is not in the vocabulary of {self!r}")
        return self._rows[self.spelling(word)]

    def rows(self, words: Iterable[str]) -> NDArray[np.float64]:
        """A new (n, d) matrix of the words' vectors. Raises KeyError on a missing word."""
        return self.vectors[[self.index(word) for word in _many(words)]]

    def known(self, words: Iterable[str]) -> list[str]:
        """The words that have a vector, once each, in the vocabulary's spelling."""
        return list(dict.fromkeys(self.spelling(word) for word in _many(words) if word in self))

    def missing(self, words: Iterable[str]) -> list[str]:
        """The words that have no vector, once each."""
        return list(dict.fromkeys(word for word in _many(words) if word not in self))

    def nearest(self, word: str, count: int = 5) -> list[str]:
        """The `count` other words most similar to `word`, nearest first."""
        order = np.argsort(-(self.vectors @ self[word]), kind="stable")
        return [self.words[row] for row in order[order != self.index(word)][:count]]

    def subset(self, words: Iterable[str]) -> "Embedding":
        """The embedding of those of `words` that are known."""
        kept = self.known(words)
        return Embedding(kept, self.rows(kept), self.source)

    def with_vectors(self, vectors: ArrayLike) -> "Embedding":
        """The same words and source with other vectors, such as debiased ones."""
        return Embedding(self.words, vectors, self.source)

    def to_bytes(self) -> bytes:
        """An .npz file for `load`, in single precision. Equal embeddings give equal bytes."""
        header = json.dumps({"source": self.source, "words": self.words}).encode()
        file = io.BytesIO()
        np.savez(file, header=np.frombuffer(header, np.uint8), vectors=self.vectors.astype("<f4"))
        return file.getvalue()

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Embedding":
        """Read a file that holds the result of `to_bytes`."""
        try:
            with open(path, "rb") as file, np.lib.npyio.NpzFile(file) as arrays:
                header = json.loads(arrays["header"].tobytes())
                return cls(header["words"], arrays["vectors"], header["source"])
        except (KeyError, ValueError, zipfile.BadZipFile) as error:
            raise ValueError(f"{path} is not a saved Embedding, or it is damaged.") from error


def _many(words: Iterable[str]) -> Iterable[str]:
    if isinstance(words, str):
        raise TypeError(f"Expected a list of words, but got the one string {words!r}.")
    return words


def _unit_rows(words: list[str], vectors: ArrayLike) -> NDArray[np.float64]:
    matrix = np.array(vectors, dtype=np.float64, order="C")
    if matrix.ndim != 2 or len(matrix) != len(words):
        raise ValueError(f"Expected one row for each of {len(words)} words, got {matrix.shape}.")
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    unusable = np.flatnonzero(~np.isfinite(lengths) | (lengths == 0))
    if unusable.size:
        raise ValueError(f"The vector of {words[unusable[0]]!r} is zero, infinite or NaN.")
    matrix /= lengths[:, None]
    return matrix
