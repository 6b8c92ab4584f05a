"""Real word vectors for a build: from a vector file, a text corpus or a Hugging Face model."""

from autograder.vectors.load import load_vectors
from autograder.vectors.missing import describe_missing

__all__ = ["describe_missing", "load_vectors"]
