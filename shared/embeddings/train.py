"""The PPMI+SVD embedder."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from shared.embeddings.cooccurrence import count_pairs, encode
from shared.embeddings.embedding import Embedding
from shared.embeddings.factorize import factorize, ppmi

Sentences = Iterable[Sequence[str]]


def train_embedding(
    sentences: Sentences,
    *,
    dimensions: int = 200,
    window: int = 4,
    smoothing: float = 0.75,
    shift: float = 1.0,
    eigenvalue_weight: float = 0.5,
    max_words: int = 10_000,
    min_count: int = 5,
    keep: Collection[str] = (),
    seed: int = 0,
    progress: bool = False,
    source: str = "PPMI+SVD",
) -> Embedding:
    """Factorize the positive pointwise mutual information (PPMI) of words and their contexts.

    Args:
        sentences: Lists of tokens. They are read once, so a generator will do.
        dimensions: The vectors' length, or the PPMI matrix's rank if that is less.
        window: Two tokens of a sentence co-occur if they are at most this far apart.
        smoothing: The power of the context counts. Below 1, rare contexts weigh less.
        shift: Its logarithm is taken off every PMI, as negative sampling does in word2vec.
        eigenvalue_weight: The power of the singular values that scale the dimensions.
        max_words: How many of the commonest words get a vector.
        min_count: Words seen less often get none. Nor does a word with no informative context.
        keep: Words to embed even beyond `max_words`.
        seed: Starts the iterative SVD of a large vocabulary. The same seed gives the same vectors.
        progress: Whether to show a progress bar.
        source: The result's description.
    """
    from threadpoolctl import threadpool_limits

    _require_counts(dimensions=dimensions, window=window, max_words=max_words, min_count=min_count)
    if not (0 < smoothing <= 1 and shift > 0 and 0 <= eigenvalue_weight <= 1):
        raise ValueError(
            "smoothing must be in (0, 1], shift above 0 and eigenvalue_weight in [0, 1], "
            f"but they are {smoothing}, {shift} and {eigenvalue_weight}."
        )

    with _progress_bar(sentences, progress) as (watched, stage):
        corpus = encode(watched, max_words, min_count, keep)
        words = corpus.words
        if len(words) < 2:
            raise ValueError(f"The corpus needs two words that occur at least {min_count} times.")
        stage("Counting pairs")
        counts = count_pairs(corpus, window)
        del corpus
        if counts.nnz == 0:
            raise ValueError("No two words of the vocabulary share a sentence.")
        matrix = ppmi(counts, smoothing, shift)
        del counts
        if matrix.nnz == 0:
            raise ValueError(f"No two words co-occur more than {shift} times as often as chance.")
        stage("Factorizing")
        # The last bits of a threaded product depend on the number of threads.
        with threadpool_limits(1):
            vectors = factorize(matrix, dimensions, eigenvalue_weight, seed)
        stage("Trained")

    lengths = np.linalg.norm(vectors, axis=1)
    placed = np.flatnonzero(lengths > 1e-5 * lengths.max())
    return Embedding([words[row] for row in placed], vectors[placed], source)


def _require_counts(**settings: int) -> None:
    for name, value in settings.items():
        if not isinstance(value, int | np.integer) or value < 1:
            raise ValueError(f"{name} must be a whole number of at least 1, but it is {value!r}.")


@contextmanager
def _progress_bar(
    sentences: Sentences, shown: bool
) -> Iterator[tuple[Sentences, Callable[[str], None]]]:
    """The sentences, counted as they are read, and a function that names the later stages."""
    if not shown:
        yield sentences, lambda stage: None
        return
    from tqdm import tqdm

    total = len(sentences) if isinstance(sentences, Collection) else None
    with tqdm(desc="Reading", total=total, unit=" sentences", unit_scale=True) as bar:

        def watched() -> Iterator[Sequence[str]]:
            for sentence in sentences:
                bar.update()
                yield sentence

        yield watched(), bar.set_description
