"""How unlikely it is that two students' answers match by chance.

Short right answers look alike by nature, so plain overlap would flag them. Instead:

1. Each answer becomes sets of traits: its code's shapes, its phrases, and its wrong results.
2. Two answers match if the cosine of their traits is at least their `Measure`'s floor.
3. The chance of a match is the share of the class that comes nearly as close to either answer.
   Imagined classmates make that work in a small class. They match less often the rarer the
   shared traits are.
4. The chances combine into odds, for a copier who takes one of `SHARES_COPIED` of the answers.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

IMAGINED_CLASSMATES = 5  # they stand in for a class that is too small to show what is common
SHARES_COPIED = (0.15, 0.5, 0.95)  # a copier takes an answer or two, half of them, or nearly all
_LEVELS = 10


@dataclass(frozen=True)
class Measure:
    """How one kind of trait is weighed."""

    floor: float  # answers that are less alike than this do not match
    free: int  # two honest answers may well have this many rare traits in common,
    traits_per_nat: float  # and each so many more make the match e times less likely


class Traits:
    """One view of everyone's answer to one question: a row an upload, a column a trait."""

    def __init__(self, answers: Iterable[Collection[str]], measure: Measure) -> None:
        from scipy import sparse  # slow to load, and most commands compare nothing

        numbers: dict[str, int] = {}
        columns: list[int] = []
        ends = [0]
        for answer in answers:
            columns += [numbers.setdefault(trait, len(numbers)) for trait in answer]
            ends.append(len(columns))
        ones = np.ones(len(columns), np.float32)
        self.table = sparse.csr_array((ones, columns, ends), (len(ends) - 1, len(numbers) + 1))
        self.sizes = np.diff(ends)
        self.measure = measure

    def likeness(self) -> np.ndarray:
        """Return for each pair the cosine of their traits, from 0 to 1."""
        lengths = np.sqrt(np.maximum(self.sizes, 1), dtype=np.float32)
        return (self.table @ self.table.T).toarray() / lengths / lengths[:, None]

    def surprise(self, weights: np.ndarray, usual: np.ndarray) -> np.ndarray:
        """Return for each pair -log of the chance of so close a match; 0 if they do not match.

        `weights` is what each upload counts for as a sign that something is common. `usual` is
        the chance, before the class is seen, that someone else's answer behaves as each one does.
        """
        likeness, floor = self.likeness(), self.measure.floor
        first, second = np.nonzero(likeness >= floor)
        close = likeness[first, second]

        # Those who come nearly as close to either of the two show that this happens by itself.
        near = np.stack([(likeness >= (n - 1) / _LEVELS) @ weights for n in range(_LEVELS + 1)])
        level = (close * _LEVELS + 1e-3).astype(int)
        others = np.maximum(np.maximum(near[level, first], near[level, second]) - 2, 0)

        rarity = 1 / np.maximum(weights @ self.table - 1, 1)
        rare = (self.table.multiply(rarity).tocsr() @ self.table.T).toarray()[first, second]
        telling = np.maximum(rare - self.measure.free, 0) * (close - floor) / (1 - floor)
        nats = telling / self.measure.traits_per_nat
        imagined = np.exp(-np.minimum(nats, 25)) * np.maximum(usual[first], usual[second])

        classmates = max(weights @ (self.sizes > 0) - 2, 0)
        chance = (others + IMAGINED_CLASSMATES * imagined) / (classmates + IMAGINED_CLASSMATES)
        surprise = np.zeros_like(likeness)
        surprise[first, second] = np.maximum(-np.log(chance), 1e-3)
        return surprise


def classmate_weights(questions: Sequence[Traits], uploads: int) -> np.ndarray:
    """Return what each upload counts for as a classmate.

    Uploads that are alike throughout count as one, or many copies would excuse each other.
    """
    matches = np.zeros((uploads, uploads), np.int16)
    answers = np.zeros(uploads)
    for traits in questions:
        matches += traits.likeness() >= (1 + traits.measure.floor) / 2
        answers += traits.sizes > 0
    near_copies = matches >= np.maximum(0.8 * answers, 3)[:, None]
    return (1 / np.maximum(near_copies.sum(axis=1), 1)).astype(np.float32)


class Odds:
    """For each pair, the log of how much better copying explains their answers than chance."""

    def __init__(self, uploads: int) -> None:
        self._by_share = np.zeros((len(SHARES_COPIED), uploads, uploads), np.float32)

    def add(self, surprise: np.ndarray, answered: np.ndarray) -> None:
        """Count one question, for the pairs who both answered it."""
        both = answered & answered[:, None]
        if_copied = np.where(surprise > 0, np.exp(surprise), 0)
        for odds, share in zip(self._by_share, SHARES_COPIED, strict=True):
            odds += both * np.log(share * if_copied + 1 - share)

    def total(self) -> np.ndarray:
        """Return the log odds over all questions.

        They allow that nothing of this kind was copied, so own prose excuses no copied code.
        """
        copied = np.logaddexp.reduce(self._by_share) - np.log(len(SHARES_COPIED))
        return np.logaddexp(copied, 0) - np.log(2)
