"""The order in which a question's answers are marked, and who has which one open."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from autograder.gradebook import Record
from autograder.gradebook.marks import Answer, texts_of

CLAIM_SECONDS = 180  # an open page renews its claim several times in this
Move = Literal["stay", "next", "previous", "unmarked", "flagged"]
Stack = list[Answer]  # identical answers that have the same mark: they are marked as one


@dataclass(frozen=True)
class Claim:
    submissions: frozenset[int]
    name: str
    until: float


class Queues:
    """What the server remembers between requests. Nothing is lost with it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._places: dict[str, dict[str, int]] = {}  # by question, then by the answer's digest
        self._claims: dict[str, dict[str, Claim]] = defaultdict(dict)  # by question and seat
        self.lock = threading.RLock()

    def stacks(self, record: Record, question: str, answers: Sequence[Answer]) -> list[Stack]:
        """Blank answers first, then similar ones next to each other."""
        places = self._places.get(question, {})
        if any(answer.digest not in places for answer in answers):
            texts = texts_of(record, question)
            by_digest = {answer.digest: texts.get(answer.submission, "") for answer in answers}
            order = by_likeness(dict(sorted(by_digest.items())))
            places = self._places[question] = {digest: n for n, digest in enumerate(order)}
        stacks = defaultdict(list)
        for answer in sorted(answers, key=lambda a: (not a.blank, places[a.digest], a.submission)):
            # An answer in doubt, or one that has changed, has a note of its own for the marker.
            apart = answer.submission if answer.doubted or answer.changed else None
            stacks[answer.digest, answer.mark, apart].append(answer)
        return list(stacks.values())

    def take(
        self, stacks: list[Stack], start: int | None, move: Move, seat: str, name: str
    ) -> int | None:
        """Claims the stack that `move` leads to from `start`, and returns its place, if any.

        Hold `lock` from reading the answers until this returns. Otherwise someone could mark an
        answer and leave it in between, and it would be given out as unmarked.
        """
        for place in _places_after(start, move, len(stacks)):
            first = stacks[place][0]
            if move == "flagged" and not first.mark.flagged:
                continue
            if move == "unmarked" and (first.mark.marked or self.others(stacks[place], seat)):
                continue
            self.claim(first.question, (each.submission for each in stacks[place]), seat, name)
            return place
        return None

    def claim(self, question: str, submissions: Iterable[int], seat: str, name: str) -> None:
        """In place of the seat's earlier claim on this question."""
        until = self._clock() + CLAIM_SECONDS
        with self.lock:
            self._claims[question][seat] = Claim(frozenset(submissions), name, until)

    def others(self, answers: Sequence[Answer], seat: str) -> list[str]:
        """The names of the others who have one of these answers to one question open."""
        submissions, now = {answer.submission for answer in answers}, self._clock()
        with self.lock:
            claims = dict(self._claims[answers[0].question]) if answers else {}
        claims.pop(seat, None)
        return [c.name for c in claims.values() if c.until > now and c.submissions & submissions]


def by_likeness(texts: dict[str, str]) -> list[str]:
    """The keys, as the leaves of a tree that joins the texts with the most words in common."""
    keys = list(texts)
    if len(keys) < 3:
        return keys
    counts = HashingVectorizer(alternate_sign=False, norm=None).transform(texts.values())
    words = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    distances = np.maximum(1 - (words @ words.T).toarray(), 0)
    tree = linkage(squareform(distances, checks=False), "average")
    return [keys[leaf] for leaf in leaves_list(tree)]


def _places_after(start: int | None, move: Move, count: int) -> list[int]:
    """Once round the queue, without the place that it starts from."""
    if start is None:
        return list(range(count))[:: -1 if move == "previous" else 1]
    if move == "stay":
        return [start]
    step = -1 if move == "previous" else 1
    return [(start + step * distance) % count for distance in range(1, count)]
