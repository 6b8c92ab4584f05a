"""Hard debiasing (Bolukbasi et al. 2016)."""

from collections.abc import Sequence

import numpy as np


def neutralize(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Each word without its part in the bias subspace, at unit length.

    Args:
        vectors: (n, d), a word a row, of any length. No row lies wholly in the subspace.
        basis: (k, d) orthonormal rows.

    Returns:
        A new (n, d) array of unit rows.
    """
    remainders = vectors - vectors @ basis.T @ basis
    return remainders / np.linalg.norm(remainders, axis=1, keepdims=True)


def equalize(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """One equality set, moved so that its words differ only inside the bias subspace.

    Args:
        vectors: (s, d) unit rows, with s >= 2. No word has w_B equal to mu_B.
        basis: (k, d) orthonormal rows.

    Returns:
        A new (s, d) array of unit rows, in the same order.
    """
    centre = vectors.mean(axis=0)
    common = centre - centre @ basis.T @ basis
    offsets = (vectors - centre) @ basis.T @ basis
    sides = offsets / np.linalg.norm(offsets, axis=1, keepdims=True)
    return common + np.sqrt(1 - common @ common) * sides


def hard_debias(
    words: Sequence[str],
    vectors: np.ndarray,
    basis: np.ndarray,
    specific_words: Sequence[str],
    equality_sets: Sequence[Sequence[str]],
) -> np.ndarray:
    """A whole vocabulary, with its neutral words neutralized and its equality sets equalized.

    A word is neutral unless it is in `specific_words` or in any equality set. A set is equalized
    only if all its words are in `words`. Every other row stays as it is.

    Args:
        words: a list of n different words. Case matters.
        vectors: (n, d) unit rows, in the order of `words`.
        basis: (k, d) orthonormal rows.
        specific_words: words whose gender is part of their meaning; some may be unknown.
        equality_sets: sets of two or more words; no word is in two sets. At least one word of
            the vocabulary is neutral.

    Returns:
        A new (n, d) array, in the order of `words`.
    """
    row_of = {word: row for row, word in enumerate(words)}
    gendered = set(specific_words).union(*equality_sets)
    neutral_rows = [row_of[word] for word in words if word not in gendered]

    debiased = vectors.copy()
    debiased[neutral_rows] = neutralize(vectors[neutral_rows], basis)
    for members in equality_sets:
        if all(member in row_of for member in members):
            member_rows = [row_of[member] for member in members]
            debiased[member_rows] = equalize(vectors[member_rows], basis)
    return debiased
