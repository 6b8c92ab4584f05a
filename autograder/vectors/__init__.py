"""Load real word vectors for a build: from a vector file, a corpus or a Hugging Face model."""

from autograder.vectors.load import load_vectors, vectors_fingerprint
from autograder.vectors.missing import describe_missing

__all__ = ["describe_missing", "load_vectors", "vectors_fingerprint"]
