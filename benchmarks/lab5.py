"""The exact p-value and soft debiasing at full size, with the reference answers."""

import argparse
import sys
from pathlib import Path

import numpy as np

from autograder.errors import FairlabError
from autograder.vectors.load import load_whole_file
from benchmarks.measuring import add_file_option, in_fresh_process, report_targets
from shared.embeddings.soften import fit_soft_transform
from solutions.lab5.assets import gender_subspace, neutral_words
from solutions.lab5.soft import soft_gradient, soft_objective
from solutions.lab5.weat import weat_p_value

WEIGHT = 1000.0


def exact_p_value() -> float:
    x, y, a, b = np.random.default_rng(0).normal(size=(4, 10, 300))
    return weat_p_value(x, y, a, b)


def soft_debiasing(path: Path | None) -> str:
    """Fit and apply the map, and say how much of the second term's root is left."""
    if path:
        embedding = load_whole_file(path)
        vectors, basis = embedding.vectors, gender_subspace(embedding)
        neutral = embedding.rows(neutral_words(embedding))
    else:
        # Variances that fall off as real vectors' do: equal ones would flatter the solver.
        generator = np.random.default_rng(0)
        vectors = generator.normal(size=(26_000, 300)) / np.sqrt(np.arange(1, 301))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        neutral, basis = vectors[300:], vectors[:1]
    transform = fit_soft_transform(soft_objective, soft_gradient, vectors, neutral, basis, WEIGHT)
    left = np.linalg.norm(neutral @ transform.T @ (transform @ basis.T))
    share = left / np.linalg.norm(neutral @ basis.T)
    return f"{len(vectors):,} words in {len(transform)} dimensions, {share:.0%} of the bias left"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_file_option(parser, "--vectors", "word2vec-news-26k.bin", "vectors; random ones if none")
    path = parser.parse_args().vectors
    exact = in_fresh_process(exact_p_value)
    try:
        soft = in_fresh_process(soft_debiasing, path)
    except FairlabError as error:
        parser.error(str(error))
    print(f"Soft debiasing of {path or 'random vectors'}, lambda {WEIGHT:g}: {soft.result}")
    return report_targets(
        {
            f"exact p for 10 + 10 words in 1 CPU s: {exact.cpu_seconds:.2f}": exact.cpu_seconds < 1,
            f"soft debiasing in 60 CPU s: {soft.cpu_seconds:.1f}": soft.cpu_seconds < 60,
            f"soft debiasing in 1,000 MB: {soft.megabytes:.0f}": soft.megabytes < 1000,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
