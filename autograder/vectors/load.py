"""Work out what `--vectors` names, and load it.

A file's content decides its format, not its name. A corpus is embedded with the embedder's
defaults, and keeps the words of the published lists that occur five times. The vectors must have
"he" and "she", and a unit may ask for more.
"""

import hashlib
import lzma
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.errors import FairlabError
from autograder.vectors.cut import cut_to_size
from autograder.vectors.files import holds_vectors, read_vector_file
from autograder.vectors.hub import read_token_embeddings
from shared.data.wordlists import listed_words
from shared.embeddings import Embedding, read_sentences, train_embedding

_MODEL_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_FILE_SUFFIXES = {".bin", ".bz2", ".gz", ".txt", ".vec", ".xz", ".zip"}


def load_vectors(spec: str) -> Embedding:
    """Load the vectors that `spec` names, cut to a size that suits a student zip.

    `spec` is a word2vec or GloVe file, a text corpus to train on, a Hugging Face model's folder,
    or its name as owner/model. Raises FairlabError if it cannot be used.
    """
    with _explained(spec):
        embedding = _load(spec)
    if missing := embedding.missing(["he", "she"]):
        raise FairlabError(
            f"Cannot use the vectors {spec}: they have no {missing[0]!r}. "
            "The notebooks need English vectors, or a corpus with that word at least five times."
        )
    return embedding


def load_whole_file(path: Path) -> Embedding:
    """Load a word2vec or GloVe file without the cut to a student zip's size."""
    with _explained(str(path)):
        words, vectors = read_vector_file(path)
        return Embedding(words, vectors, path.name)


def _load(spec: str) -> Embedding:
    if not spec.strip():
        raise ValueError("the name is empty")
    path = Path(spec).expanduser()
    if path.is_dir():
        return cut_to_size(*read_token_embeddings(path), f"token embeddings of {path.name}")
    if path.is_file():
        if holds_vectors(path):
            return cut_to_size(*read_vector_file(path), path.name)
        return _train_on(path)
    # A mistyped path must not be sent to the hub as a model's name.
    if _MODEL_NAME.fullmatch(spec) and path.suffix not in _FILE_SUFFIXES:
        return cut_to_size(*read_token_embeddings(spec), f"token embeddings of {spec}")
    raise ValueError(
        "there is no such file. Name a word2vec or GloVe file, a text corpus, "
        "or a Hugging Face model as owner/model"
    )


def _train_on(corpus: Path) -> Embedding:
    return train_embedding(
        read_sentences(corpus),
        keep={word.lower() for word in listed_words()},
        progress=sys.stderr.isatty(),
        source=f"PPMI+SVD on {corpus.name}",
    )


@contextmanager
def _explained(spec: str) -> Iterator[None]:
    """Turn whatever is wrong with the input into one message."""
    start = f"Cannot use the vectors {spec}"
    try:
        yield
    except UnicodeDecodeError as error:
        raise FairlabError(
            f"{start}: it is neither word2vec's binary format nor UTF-8 text. "
            "Unpack it if it is an archive, or save it as UTF-8."
        ) from error
    except (EOFError, lzma.LZMAError, zlib.error) as error:
        raise FairlabError(f"{start}: the file is cut short or damaged.") from error
    except (OSError, ValueError) as error:
        raise FairlabError(f"{start}: {str(error).rstrip('.')}.") from error


def vectors_fingerprint(vectors: Embedding | None) -> str:
    """Return a digest of the source, words and numbers of `vectors`, or "" for None."""
    if vectors is None:
        return ""
    content = repr([vectors.source, vectors.words]).encode() + vectors.vectors.tobytes()
    return hashlib.sha256(content).hexdigest()
