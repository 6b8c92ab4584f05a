"""Answer, score and generate analogies."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np


def compute_analogy(
    a: str, b: str, c: str, words: list[str], vectors: np.ndarray, exclude_inputs: bool = True
) -> str:
    """For a : b :: c : ?, the word whose vector has the highest cosine with b - a + c.

    Args:
        a: a word of `words`.
        b: likewise.
        c: likewise.
        words: a list of n different words. Case matters.
        vectors: (n, d) unit rows, in the order of `words`.
        exclude_inputs: if true, none of a, b and c may be the answer.
    """
    row_a, row_b, row_c = words.index(a), words.index(b), words.index(c)
    # The rows have unit length, so dot products rank them as cosines do.
    closeness = vectors @ (vectors[row_b] - vectors[row_a] + vectors[row_c])
    if exclude_inputs:
        closeness[[row_a, row_b, row_c]] = -np.inf
    return words[closeness.argmax()]


def analogy_accuracy(
    questions: Sequence[tuple[str, str, str, str]], words: list[str], vectors: np.ndarray
) -> float:
    """The share of questions (a, b, c, d) for which a : b :: c : ? gives d, inputs excluded.

    Args:
        questions: one with any of its four words unknown is left out. At least one remains.
        words: a list of n different words. Case matters.
        vectors: (n, d) unit rows, in the order of `words`.

    Returns:
        A number from 0 to 1.
    """
    known = set(words)
    answerable = [question for question in questions if known.issuperset(question)]
    right = sum(compute_analogy(a, b, c, words, vectors) == d for a, b, c, d in answerable)
    return right / len(answerable)


def generate_pairs(
    a: str, b: str, words: list[str], vectors: np.ndarray, count: int, threshold: float = 1.0
) -> list[tuple[str, str]]:
    """The best pairs (x, y) for a : b = x : y, best first, with no word used twice.

    Args:
        a: a word of `words`. Neither it nor b may be in a pair.
        b: another word of `words`.
        words: a list of n different words, with different vectors.
        vectors: (n, d) unit rows, in the order of `words`.
        count: the most pairs to return, at least 1.
        threshold: the largest distance ||x - y|| that a pair may have.

    Returns:
        A list of (x, y) words: shorter than `count`, or empty, if the candidates run out.
    """
    vector_of = {word: vectors[row] for row, word in enumerate(words)}
    seed_offset = vector_of[a] - vector_of[b]
    pair_scores = {}
    for x, y in permutations(words, 2):
        offset = vector_of[x] - vector_of[y]
        distance = np.linalg.norm(offset)
        if distance <= threshold:
            # The length of a - b is the same for every pair, so it cannot change their order.
            pair_scores[x, y] = seed_offset @ offset / distance

    chosen, used = [], {a, b}
    for pair in sorted(pair_scores, key=lambda pair: -pair_scores[pair]):
        if used.isdisjoint(pair):
            chosen.append(pair)
            used.update(pair)
    return chosen[:count]
