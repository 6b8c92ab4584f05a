"""Specimens: embeddings that were debiased and scored at build time, and their files."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shared.data.real_vectors import real_embedding
from shared.embeddings.embedding import Embedding

Key = tuple[str, str]
ROUNDING = 1e-14  # the most by which a rebuilt entry may differ from the one that was saved


@dataclass(frozen=True)
class Specimen:
    """An embedding, its (k, d) gender subspace, and its share of analogy questions right."""

    embedding: Embedding
    basis: NDArray[np.float64]
    analogy_score: float


def save_specimens(specimens: Mapping[Key, Specimen]) -> bytes:
    """Return an .npz file of specimens by (world, method).

    In double precision: single precision would break the ties that debiasing makes exact.
    A specimen that shares its words and basis with an earlier one is stored as changes to that one.
    """
    header = []
    arrays: dict[str, Any] = {}
    firsts: dict[tuple[bytes, tuple[str, ...]], tuple[int, Specimen]] = {}
    for number, (key, specimen) in enumerate(specimens.items()):
        embedding = specimen.embedding
        header.append([key, embedding.source, embedding.words, specimen.analogy_score])
        family = (specimen.basis.tobytes(), tuple(embedding.words))
        parent, first = firsts.setdefault(family, (number, specimen))
        stored: dict[str, Any] = {"vectors": embedding.vectors}
        if parent != number:
            stored = {"parent": parent, **changes(first.embedding, embedding, specimen.basis)}
        stored["basis"] = specimen.basis
        arrays |= {f"{name}{number}": array for name, array in stored.items()}
    file = io.BytesIO()
    np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return file.getvalue()


def changes(before: Embedding, after: Embedding, basis: NDArray[np.float64]) -> dict[str, Any]:
    """Return how far each row moved along the basis, and each row that changed in other ways."""
    old, new = before.vectors, after.vectors
    old_parts, new_parts = old @ basis.T, new @ basis.T
    # Both have unit rows, so a row that moved has also been rescaled.
    with np.errstate(all="ignore"):
        scales = np.sqrt((1 - (old_parts**2).sum(axis=1)) / (1 - (new_parts**2).sum(axis=1)))
        shifts = scales[:, None] * new_parts - old_parts
        errors = np.abs((old + shifts @ basis) / scales[:, None] - new).max(axis=1)
    replaced = np.flatnonzero(~(errors <= ROUNDING))
    shifts[replaced] = 0
    return {"shifts": shifts, "replaced_rows": replaced, "replacements": new[replaced]}


def _changed(before: Embedding, arrays: Mapping[str, Any], suffix: str = "") -> NDArray[np.float64]:
    """Return the vectors that `changes` described, before they are scaled to unit length."""
    vectors = before.vectors + arrays[f"shifts{suffix}"] @ arrays[f"basis{suffix}"]
    vectors[arrays[f"replaced_rows{suffix}"]] = arrays[f"replacements{suffix}"]
    return vectors


def load_specimens(path: str | PathLike[str]) -> dict[Key, Specimen]:
    """Read a file that holds the result of `save_specimens`, or the lab's real.npz."""
    specimens: dict[Key, Specimen] = {}
    with np.load(path) as arrays:
        if "shifts" in arrays:
            return _real_specimens(arrays)
        header = json.loads(arrays["header"].tobytes())
        for number, ((world, method), source, words, score) in enumerate(header):
            if f"parent{number}" in arrays:
                parent = list(specimens.values())[arrays[f"parent{number}"]]
                vectors = _changed(parent.embedding, arrays, str(number))
            else:
                vectors = arrays[f"vectors{number}"]
            embedding = Embedding(words, vectors, source)
            specimens[world, method] = Specimen(embedding, arrays[f"basis{number}"], score)
    return specimens


def _real_specimens(arrays: Mapping[str, Any]) -> dict[Key, Specimen]:
    """Rebuild the real vectors, before and after hard debiasing, from real.npz.

    A whole debiased vocabulary would double the zip, so the file holds only what changed.
    The original vectors are in the file only if they are not the bundled ones.
    """
    if "vectors" in arrays:
        original = Embedding(arrays["words"], arrays["vectors"], str(arrays["source"]))
    else:
        original = real_embedding()
    basis, (score_before, score_after) = arrays["basis"], arrays["analogy_scores"]
    changed = _changed(original, arrays)
    return {
        ("real", "original"): Specimen(original, basis, float(score_before)),
        ("real", "hard"): Specimen(original.with_vectors(changed), basis, float(score_after)),
    }
