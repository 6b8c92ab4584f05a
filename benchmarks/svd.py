"""The embedder's truncated SVD beside SciPy's two Lanczos solvers, on a corpus's PPMI matrix.

Each finds the 200 largest singular values of the 10,000-word matrix, SciPy's with tol=0.1.
"""

import argparse
import sys
from typing import Any

import numpy as np

from benchmarks.measuring import add_file_option, in_fresh_process, report_targets
from shared.embeddings import read_sentences
from shared.embeddings.cooccurrence import count_pairs, encode
from shared.embeddings.factorize import factorize, ppmi

DIMENSIONS = 200
# SciPy gets a loose tolerance, since ours is not exact either.
SCIPY_TOLERANCE = 0.1


def singular_values(matrix: Any, solver: str) -> np.ndarray:
    from scipy.sparse.linalg import svds

    if solver == "ours":
        return np.linalg.norm(factorize(matrix, DIMENSIONS, 1.0, seed=0), axis=0)
    options = {"tol": SCIPY_TOLERANCE, "return_singular_vectors": "u", "random_state": 0}
    return svds(matrix.astype(np.float32), DIMENSIONS, solver=solver, **options)[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_file_option(parser, "--corpus", "eltec-eng-novels.txt.xz", "text, a paragraph a line")
    if not (corpus := parser.parse_args().corpus):
        print("Skipped: name --corpus, or set FAIRLAB_CHECK_DATA.")
        return 0
    counts = count_pairs(encode(read_sentences(corpus), max_words=10_000, min_count=5), window=4)
    matrix = ppmi(counts, smoothing=0.75, shift=1.0)
    seconds = {}
    for solver in ("ours", "propack", "arpack"):
        run = in_fresh_process(singular_values, matrix, solver)
        seconds[solver] = run.cpu_seconds
        print(f"{solver:8} {run.cpu_seconds:5.1f} CPU s, last singular value {min(run.result):.1f}")
    return report_targets({"ours is the fastest": seconds["ours"] == min(seconds.values())})


if __name__ == "__main__":
    sys.exit(main())
