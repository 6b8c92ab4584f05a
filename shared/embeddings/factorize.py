"""From co-occurrence counts to dense vectors: PPMI, then a truncated SVD.

The SVD is exact for a small vocabulary, and found by block Lanczos for a large one.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# Up to this many words an exact SVD is as quick as an iterative one.
_EXACT_UP_TO = 600
_BLOCK = 32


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
    blocks = 3 * dimensions // _BLOCK + 6
    if matrix.shape[0] <= max(_EXACT_UP_TO, blocks * _BLOCK):
        left, values, _ = np.linalg.svd(matrix.toarray())
    else:
        left, values = _block_lanczos(matrix.astype(np.float32), dimensions, blocks, seed)
    # Beyond the matrix's rank the singular vectors are arbitrary.
    rank = min(dimensions, int(np.sum(values > 1e-6 * values[0])))
    left, values = left[:, :rank].astype(np.float64), values[:rank]
    # So is each vector's sign: fix it.
    signs = np.sign(left[np.abs(left).argmax(axis=0), np.arange(rank)])
    return left * signs * values**eigenvalue_weight


def _block_lanczos(
    matrix: "csr_matrix", dimensions: int, blocks: int, seed: int
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """The leading left singular vectors and values, from a Krylov space of M M'.

    PPMI's singular values fall off slowly. In the time that this takes, scikit-learn's randomised
    SVD gives vectors that vary much with the seed. SciPy's Lanczos solvers multiply one vector at a
    time, not a block, and are slower: benchmarks/svd.py measures by how much.
    """
    size = matrix.shape[0]
    basis, images = np.empty((2, blocks * _BLOCK, size), dtype=np.float32)
    generator = np.random.default_rng(seed)
    block = generator.standard_normal((size, _BLOCK), dtype=np.float32)
    for start in range(0, len(basis), _BLOCK):
        block = matrix @ block
        # A trace of noise supplies new directions once a matrix of low rank has no more.
        block += 1e-5 * block.std() * generator.standard_normal(block.shape, dtype=np.float32)
        # Once is not enough in single precision.
        for _ in range(2):
            block = np.linalg.qr(block - basis[:start].T @ (basis[:start] @ block))[0]
        basis[start : start + _BLOCK] = block.T
        block = matrix.T @ block
        images[start : start + _BLOCK] = block.T
    precise = images.astype(np.float64)
    squares, rotation = np.linalg.eigh(precise @ precise.T)
    leading = rotation[:, ::-1][:, :dimensions].astype(np.float32)
    return basis.T @ leading, np.sqrt(np.maximum(squares[::-1][:dimensions], 0))
