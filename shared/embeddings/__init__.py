"""Word vectors: a container for them, and a PPMI+SVD embedder for any text."""

from shared.embeddings.embedding import Embedding
from shared.embeddings.text import read_sentences, tokenize
from shared.embeddings.train import train_embedding

__all__ = ["Embedding", "read_sentences", "tokenize", "train_embedding"]
