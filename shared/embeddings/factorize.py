"""From co-occurrence counts to dense vectors: PPMI, then a truncated SVD."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# Up to this many words an exact SVD is as quick as a randomised one.
_EXACT_UP_TO = 600


def ppmi(counts: "csr_matrix", smoothing: float, shift: float) -> "csr_matrix":
    """max(0, log(P(c | w) / P(c)) - log(shift)), where P(c) goes as count(c) ** smoothing."""
    totals = np.asarray(counts.sum(axis=1), dtype=np.float64).ravel()
    contexts = totals**smoothing / np.sum(totals**smoothing)
    matrix = counts.astype(np.float64)
    matrix.data /= np.repeat(totals * shift, np.diff(matrix.indptr))
    matrix.data /= contexts[matrix.indices]
    np.log(np.maximum(matrix.data, 1, out=matrix.data), out=matrix.data)
    matrix.eliminate_zeros()
    return matrix


def factorize(
    matrix: "csr_matrix", dimensions: int, eigenvalue_weight: float, seed: int
) -> NDArray[np.float64]:
    """U * S ** eigenvalue_weight, for the matrix's `dimensions` largest singular values S."""
    if matrix.shape[0] <= _EXACT_UP_TO:
        left, values, _ = np.linalg.svd(matrix.toarray())
    else:
        from sklearn.utils.extmath import randomized_svd

        left, values, _ = randomized_svd(
            matrix.astype(np.float32), dimensions, n_iter=2, n_oversamples=20, random_state=seed
        )
    # Beyond the matrix's rank the singular vectors are arbitrary.
    rank = min(dimensions, int(np.sum(values > 1e-6 * values[0])))
    left, values = left[:, :rank].astype(np.float64), values[:rank]
    # So is each vector's sign: fix it.
    signs = np.sign(left[np.abs(left).argmax(axis=0), np.arange(rank)])
    return left * signs * values**eigenvalue_weight
