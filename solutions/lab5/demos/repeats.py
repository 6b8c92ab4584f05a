"""Store and load the few words that an experiment needs from many trainings of a toy world."""

import io
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np

from shared.embeddings import Embedding


def save_repeats(repeats: Mapping[str, Sequence[Embedding]]) -> bytes:
    """Return an .npz file of each name's embeddings, which all have the same few words.

    n words span at most n dimensions, so they are turned into those. That changes no cosine
    and no distance.
    """
    arrays: dict[str, Any] = {"names": list(repeats)}
    for number, embeddings in enumerate(repeats.values()):
        turned = [np.linalg.qr(each.vectors.T, "r") for each in embeddings]
        arrays[f"words{number}"] = embeddings[0].words
        arrays[f"vectors{number}"] = np.array(turned, "<f4").transpose(0, 2, 1)
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def load_repeats(path: str | PathLike[str]) -> dict[str, list[Embedding]]:
    """Return the embeddings in a file that `save_repeats` made."""
    with np.load(path) as arrays:
        return {
            name: [Embedding(arrays[f"words{n}"], rows) for rows in arrays[f"vectors{n}"]]
            for n, name in enumerate(arrays["names"].tolist())
        }
