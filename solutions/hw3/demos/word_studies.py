"""The choices of words behind the tables and pictures of Parts 2 and 3."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shared.embeddings import Embedding

from .word_plots import plot_bars

Array = NDArray[np.float64]
Pair = tuple[str, str]


def towards_he(embedding: Embedding, direction: Array) -> Array:
    """Return `direction` or its negative, whichever has "he" further along it than "she"."""
    return direction * np.sign(direction @ (embedding["he"] - embedding["she"]))


def sport_pairs(embedding: Embedding, ranked_jobs: list[str]) -> list[Pair]:
    """Return (sport, occupation) pairs, from occupations that are ranked from "she" to "he".

    Each sport meets the four occupations most similar to it among the fifteen at its end of the
    ranking, and then the one whose similarity is nearest to zero. If the vectors lack the sport,
    the occupation at that end stands in.
    """
    pairs = []
    for sport, ranking in {"softball": ranked_jobs, "football": ranked_jobs[::-1]}.items():
        anchor = sport if sport in embedding else ranking[0]
        jobs = np.array([job for job in ranking if job != anchor])
        similarities = embedding.rows(jobs) @ embedding[anchor]
        at_this_end = similarities[: min(15, len(jobs) // 2)]
        rows = [*np.argsort(-at_this_end)[:4], np.abs(similarities).argmin()]
        pairs += [(anchor, str(job)) for job in jobs[rows]]
    return pairs


def most_uneven_pair(embedding: Embedding, pairs: Sequence[Pair], rows: Array) -> Pair:
    """Return the (female, male) pair whose two words differ most in their cosines with `rows`."""
    return max(
        pairs, key=lambda pair: np.abs(rows @ (embedding[pair[1]] - embedding[pair[0]])).mean()
    )


def most_moved_pairs(
    before: Embedding, after: Embedding, pairs: Sequence[Pair], direction: Array
) -> list[Pair]:
    """Return the five pairs that debiasing moved furthest along `direction`."""

    def distance_moved(pair: Pair) -> float:
        return np.abs((after.rows(pair) - before.rows(pair)) @ direction).sum()

    return sorted(pairs, key=distance_moved, reverse=True)[:5]


def predict_stereotypes(rows: Array, stereotypes: Array) -> Array:
    """Predict each word's stereotype by a ridge regression that never saw that word."""
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import cross_val_predict

    # The folds are not shuffled, so the toy occupations are held out a whole field at a time.
    return cross_val_predict(Ridge(0.1), rows, stereotypes, cv=5)


def pair_score(embedding: Embedding, x: str, y: str) -> float:
    """Return the cosine of he - she with x - y."""
    steps = np.array([embedding["he"] - embedding["she"], embedding[x] - embedding[y]])
    return np.dot(*steps) / np.linalg.norm(steps, axis=1).prod()


def pairs_table(embedding: Embedding, found: dict[float, list[Pair]]) -> pd.DataFrame:
    """Return a column of pairs for each threshold, with the distance between each pair's words."""

    def described(x: str, y: str) -> str:
        return f"{x} : {y} ({np.linalg.norm(embedding[x] - embedding[y]):.2f})"

    columns = {
        f"threshold {threshold:g}": pd.Series([described(*pair) for pair in pairs], dtype=object)
        for threshold, pairs in found.items()
    }
    return pd.DataFrame(columns).fillna("")


def nearest_words(embedding: Embedding, target: Array, left_out: Sequence[str]) -> list[str]:
    """Return the six words nearest to the vector `target`, apart from those in `left_out`."""
    cosines = pd.Series(embedding.vectors @ target, index=embedding.words)
    return list(cosines.drop(embedding.known(left_out)).nlargest(6).index)


def try_own_bias(
    embedding: Embedding,
    defining_pairs: Sequence[Pair],
    held_out_pairs: Sequence[Pair],
    words: Sequence[str],
    bias_subspace: Callable[[Array, int], Array],
    neutralize: Callable[[Array, Array], Array],
) -> dict[str, Array]:
    """Plot the words along the held-out pairs, before and after neutralizing by the defining ones.

    Words without a vector are named and left out. Returns the plotted values by the panel's title,
    or nothing if too few words remain.
    """
    pairs = [*defining_pairs, *held_out_pairs]
    if isinstance(words, str) or any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
        print('Write the pairs as [("rich", "poor"), ...], and the words as ["golf", ...].')
        return {}
    if missing := embedding.missing([*(word for pair in pairs for word in pair), *words]):
        print(f"Left out, because they have no vector (case matters): {', '.join(missing)}")
    defining, held_out = (
        [pair for pair in some if len(embedding.known(pair)) == 2]
        for some in (defining_pairs, held_out_pairs)
    )
    known = embedding.known(words)
    if not (defining and held_out and known):
        print("Each of the three lists needs at least one entry that has vectors.")
        return {}

    basis = np.real(bias_subspace(np.array([embedding.rows(pair) for pair in defining]), 1))
    contrast = np.mean([embedding[first] - embedding[second] for first, second in held_out], axis=0)
    before = embedding.rows(known)
    values = {"before": before @ contrast, "after": neutralize(before, basis) @ contrast}
    firsts, seconds = (", ".join(side) for side in zip(*held_out, strict=True))
    plot_bars(known, values, f"right: nearer {firsts}\nleft: nearer {seconds}", "word")
    return values
