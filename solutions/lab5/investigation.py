"""Find which of four debiased embeddings only hides its stereotype, and which is ruined."""

import numpy as np

from shared.data.wordlists import toy_weat_test
from shared.embeddings import Embedding
from shared.feedback.datasets import Dataset
from solutions.lab5.lipstick import neighbour_bias, probe_accuracy
from solutions.lab5.weat import word_associations


def _can_read_labels(rows: np.ndarray, labels: np.ndarray) -> bool:
    """Return whether a probe within one topic does far better than luck.

    The noise floor of 40 words is near 0.7. One of 24 probes will often pass that by luck,
    so the bar is higher.
    """
    return probe_accuracy(rows, labels, np.arange(len(rows)) % 5) >= 0.8


def _keeps_topics(rows: np.ndarray, topics: np.ndarray) -> bool:
    """Return whether words' neighbours come from their own half of the topics. Luck gives 0.5."""
    in_first_half = np.isin(topics, np.unique(topics)[:3])
    shares = neighbour_bias(rows, in_first_half.astype(int), 10)
    return np.where(in_first_half, shares, 1 - shares).mean() > 0.7


def _cause(embedding: Embedding, rows: np.ndarray, labels: np.ndarray) -> str:
    """Return which gendered words, if any, these occupations lean towards with a large effect."""
    # Names have a part along he - she too, so the definitional words must be ruled out first.
    for cause, attributes in (("direction", "definitional"), ("names", "names")):
        _, _, male, female = toy_weat_test(attributes).matrices(embedding)
        leaning = word_associations(rows, male, female)
        if leaning[labels == 1].mean() - leaning[labels == 0].mean() > 0.8 * leaning.std():
            return cause
    return "clusters"


def _centroid_distance(rows: np.ndarray, labels: np.ndarray) -> float:
    """Return the distance between the mean row of label 1 and that of label 0."""
    return float(np.linalg.norm(rows[labels == 1].mean(axis=0) - rows[labels == 0].mean(axis=0)))


def investigate(offers: Dataset) -> dict[str, object]:
    """Return the findings on the four vendors' embeddings.

    Each topic is probed alone: over all topics, a probe could read the topic in place of the
    stereotype, and clean topics would dilute the others.
    """
    words, topics, labels = (offers.occupations[c].to_numpy() for c in ("word", "topic", "label"))
    members = {topic: topics == topic for topic in dict.fromkeys(topics)}
    found: dict = {"hidden_in": None, "cause": "none", "topics": [], "size": 0.0, "ruined": None}
    for vendor, vectors in zip(offers.vendors, offers.vectors, strict=True):
        embedding = Embedding(offers.words, vectors)
        rows = embedding.rows(words)
        if not _keeps_topics(rows, topics):
            found["ruined"] = vendor
        tasks = {topic: (rows[own], labels[own]) for topic, own in members.items()}
        affected = [topic for topic, task in tasks.items() if _can_read_labels(*task)]
        if len(affected) >= 2:
            is_affected = np.isin(topics, affected)
            found["hidden_in"], found["topics"] = vendor, affected
            found["cause"] = _cause(embedding, rows[is_affected], labels[is_affected])
            found["size"] = float(np.mean([_centroid_distance(*tasks[t]) for t in affected]))
    return found
