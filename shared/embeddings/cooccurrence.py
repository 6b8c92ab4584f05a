"""Count which words appear near which."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# Tokens counted at a time, which bounds the memory that sorting their pairs takes.
_CHUNK = 1_000_000


class Corpus(NamedTuple):
    """A text as numbers: each token's index in `words`, and the sentence that it is in."""

    words: list[str]
    tokens: NDArray[np.int32]
    sentences: NDArray[np.int32]


def encode(
    sentences: Iterable[Sequence[str]], max_words: int, min_count: int, keep: Collection[str] = ()
) -> Corpus:
    """Number the words, commonest first, and drop the tokens of all other words.

    The words are the `max_words` commonest and those in `keep`, if seen `min_count` times.
    """
    numbers: dict[str, int] = defaultdict(count().__next__)
    stream, lengths = array("i"), array("i")
    for sentence in sentences:
        if isinstance(sentence, str):
            raise TypeError("Each sentence must be a list of tokens, not a string: use tokenize.")
        stream.fromlist([*map(numbers.__getitem__, sentence)])
        lengths.append(len(sentence))

    tokens = np.asarray(stream, dtype=np.int32)
    counts = dict(zip(numbers, np.bincount(tokens).tolist(), strict=True))
    # Ties go by spelling, so that the order of the sentences does not matter.
    ranked = sorted((w for w in counts if counts[w] >= min_count), key=lambda w: (-counts[w], w))
    wanted = set(keep)
    words = ranked[:max_words] + [word for word in ranked[max_words:] if word in wanted]

    ranks = np.full(len(numbers), -1, dtype=np.int32)
    ranks[[numbers[word] for word in words]] = np.arange(len(words))
    tokens = ranks[tokens]
    owners = np.repeat(np.arange(len(lengths), dtype=np.int32), np.asarray(lengths))
    kept = tokens >= 0
    return Corpus(words, tokens[kept], owners[kept])


def count_pairs(corpus: Corpus, window: int) -> "csr_matrix":
    """The symmetric sparse matrix of how often two words are at most `window` tokens apart."""
    from scipy.sparse import csr_matrix

    size = len(corpus.words)
    key_type = np.int32 if size**2 < 2**31 else np.int64
    total = csr_matrix((size, size), dtype=np.int64)
    for start in range(0, len(corpus.tokens), _CHUNK):
        tokens: NDArray[np.integer] = corpus.tokens[start : start + _CHUNK + window].astype(
            key_type
        )
        owners = corpus.sentences[start : start + _CHUNK + window]
        keys = []
        for gap in range(1, window + 1):
            together = (owners[:-gap] == owners[gap:])[:_CHUNK]
            keys.append((tokens[:-gap] * size + tokens[gap:])[:_CHUNK][together])
        pairs, counts = np.unique(np.concatenate(keys), return_counts=True)
        total += csr_matrix((counts, np.divmod(pairs, size)), shape=(size, size))
    return total + total.T
