"""Signs of copied work: pairs of uploads that are more alike than chance explains."""

from autograder.similarity.sheet import write_similarity

__all__ = ["write_similarity"]
