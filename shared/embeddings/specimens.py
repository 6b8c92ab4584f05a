"""Embeddings that were debiased and scored at build time, and the file that holds them."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shared.embeddings.embedding import Embedding

Key = tuple[str, str]


@dataclass(frozen=True)
class Specimen:
    """An embedding, its (k, d) gender subspace, and its share of analogy questions right."""

    embedding: Embedding
    basis: NDArray[np.float64]
    analogy_score: float


def save_specimens(specimens: Mapping[Key, Specimen]) -> bytes:
    """An .npz file of specimens by (world, method).

    In double precision: single precision would break the ties that debiasing makes exact.
    """
    header = []
    arrays: dict[str, Any] = {}
    for number, (key, specimen) in enumerate(specimens.items()):
        embedding = specimen.embedding
        header.append([key, embedding.source, embedding.words, specimen.analogy_score])
        arrays |= {f"vectors{number}": embedding.vectors, f"basis{number}": specimen.basis}
    file = io.BytesIO()
    np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return file.getvalue()


def load_specimens(path: str | PathLike[str]) -> dict[Key, Specimen]:
    """Read a file that holds the result of `save_specimens`."""
    specimens = {}
    with np.load(path) as arrays:
        header = json.loads(arrays["header"].tobytes())
        for number, ((world, method), source, words, score) in enumerate(header):
            embedding = Embedding(words, arrays[f"vectors{number}"], source)
            specimens[world, method] = Specimen(embedding, arrays[f"basis{number}"], score)
    return specimens
