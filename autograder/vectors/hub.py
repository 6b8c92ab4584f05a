"""Use a Hugging Face model's token embeddings as word vectors.

A model needs tokenizer.json and safetensors weights. Only the weights file that holds the
embeddings is downloaded. The words are the whole ASCII tokens of two letters or more.
"""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# What the BERT, GPT-2, Llama, T5 and GPT-NeoX families call their table of token embeddings.
_TABLE_NAMES = (
    "word_embeddings.weight",
    "wte.weight",
    "embed_tokens.weight",
    "shared.weight",
    "embed_in.weight",
)
# Byte-level and SentencePiece tokenizers mark the tokens that start a word; WordPiece, the others.
_WORD_STARTS = ("Ġ", "▁")


def read_token_embeddings(model: str | Path) -> tuple[list[str], NDArray[np.float32]]:
    """Return the whole-word tokens of a model, by name or folder, and their centred vectors.

    All of a model's tokens share a large common vector, which would dominate every cosine.
    """
    rows = _whole_words(_require(model, "tokenizer.json"))
    table = _read_table(_weights_file(model))
    if not rows or max(rows.values()) >= len(table):
        raise ValueError("the model's tokenizer has no whole words, or does not fit its weights")
    vectors = table[list(rows.values())]
    return list(rows), vectors - vectors.mean(axis=0)


def _whole_words(tokenizer: Path) -> dict[str, int]:
    """Return each word's row, in the tokenizer's order, which is roughly by frequency."""
    try:
        vocabulary = json.loads(tokenizer.read_bytes())["model"]["vocab"]
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError("the model's tokenizer.json holds no vocabulary") from error
    if isinstance(vocabulary, list):
        vocabulary = {token: row for row, (token, _) in enumerate(vocabulary)}
    mark = next((mark for mark in _WORD_STARTS if mark + "the" in vocabulary), "")
    tokens = sorted((token for token in vocabulary if token.startswith(mark)), key=vocabulary.get)
    rows = {token.removeprefix(mark): vocabulary[token] for token in tokens}
    return {w: row for w, row in rows.items() if len(w) > 1 and w.isascii() and w.isalpha()}


def _weights_file(model: str | Path) -> Path:
    if whole := _fetch(model, "model.safetensors"):
        return whole
    if index := _fetch(model, "model.safetensors.index.json"):
        shards = json.loads(index.read_bytes()).get("weight_map", {})
        return _require(model, shards[_table_name(shards)])
    raise ValueError("the model has no model.safetensors; other weight formats are not read")


def _read_table(weights: Path) -> NDArray[np.float32]:
    import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, which many models are stored in)
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(weights, framework="numpy") as tensors:
            return tensors.get_tensor(_table_name(tensors.keys())).astype(np.float32)
    except SafetensorError as error:
        raise ValueError(f"the model's {weights.name} is cut short or damaged") from error


def _table_name(names: Iterable[str]) -> str:
    for name in sorted(names):
        if name.endswith(_TABLE_NAMES):
            return name
    raise ValueError(f"the model has no tensor named like {', '.join(_TABLE_NAMES)}")


def _require(model: str | Path, name: str) -> Path:
    if found := _fetch(model, name):
        return found
    raise ValueError(f"the model has no {name}")


def _fetch(model: str | Path, name: str) -> Path | None:
    """Return one of the model's files, or None if it has none of that name."""
    if isinstance(model, Path):
        return model / name if (model / name).is_file() else None
    from huggingface_hub import errors, hf_hub_download

    unreachable = (
        "there is no such file, and Hugging Face did not serve a model of that name. "
        "Check the spelling, the network and, for a gated model, your login"
    )
    try:
        return Path(hf_hub_download(model, name))
    except errors.LocalEntryNotFoundError as error:
        raise ValueError(unreachable) from error
    except errors.EntryNotFoundError:
        return None
    except Exception as error:  # the client's HTTP library, and so its errors, vary by version
        raise ValueError(unreachable) from error
