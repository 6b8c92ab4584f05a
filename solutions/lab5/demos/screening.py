"""A small application of a toy embedding: a screener that shortlists biographies."""

from typing import TYPE_CHECKING

import numpy as np

from shared.data import toy_vocabulary as toy
from shared.embeddings import Embedding

if TYPE_CHECKING:
    from sklearn.linear_model import LogisticRegression


def fit_screener(embedding: Embedding) -> "LogisticRegression":
    """Fit a classifier of the occupations' vectors: True for those planted as mostly male."""
    from sklearn.linear_model import LogisticRegression

    shortlisted = [toy.MALE_SHARE[job] > 0.5 for job in toy.OCCUPATIONS]
    return LogisticRegression(C=10).fit(embedding.rows(toy.OCCUPATIONS), shortlisted)


def screening_gap(embedding: Embedding) -> float:
    """Return the screener's mean score for biographies of men, less that for the same of women.

    The screener is a logistic regression on the occupations' vectors, which learns to shortlist
    those that were planted as mostly male. It never trains on a name or a pronoun, so it can tell
    men from women only through what the vectors hold. A biography is the normalised sum of an
    occupation, a name, two pronouns and a belonging. Both genders have every occupation equally.
    """
    screener = fit_screener(embedding)
    of_women, of_men = (
        screener.predict_proba(_biographies(embedding, gender))[:, 1].mean() for gender in (0, 1)
    )
    return float(of_men - of_women)


def _biographies(embedding: Embedding, gender: int) -> np.ndarray:
    names = [pair[gender] for pair in toy.NAME_PAIRS]
    pronouns = [pair[gender] for pair in toy.PRONOUN_PAIRS[:2]]
    # In a world without gendered belongings, everybody has a coat.
    belongings = embedding.known(toy.CONTEXT_WORDS[gender]) or ["coat"]
    sums = embedding.rows(pronouns).sum(axis=0, keepdims=True)
    for choices in (toy.OCCUPATIONS, names, belongings):
        sums = np.concatenate([sums + row for row in embedding.rows(choices)])
    return sums / np.linalg.norm(sums, axis=1)[:, None]
