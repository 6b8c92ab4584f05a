"""Put a question's answers in the order in which they are marked, and move through them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from autograder.gradebook import Record
from autograder.gradebook.marks import Answer, answers_with_students, texts_by_digest
from autograder.gradebook.overrides import all_overrides, target_of
from autograder.gradebook.writings import attempts_with_other_text

Move = Literal["stay", "next", "previous", "unmarked", "flagged"]


@dataclass(frozen=True, slots=True)
class QueuedAnswer:
    """An answer that counts, with the students whose it is."""

    answer: Answer
    students: list[int]
    overridden: int  # how many of them have an override in place of its mark

    @property
    def waiting(self) -> int:
        """Return how many of its students have no points for it yet."""
        return 0 if self.answer.mark.marked else len(self.students) - self.overridden


Stack = list[QueuedAnswer]  # identical answers with the same mark, which are marked as one


def queued_answers(record: Record, question: str, section: str) -> list[QueuedAnswer]:
    """Return the answers of one section, or with an empty `section` of the class."""
    target = target_of(question)
    overridden = {student for student, own in all_overrides(record).items() if target in own}
    return [
        QueuedAnswer(answer, students, len(overridden.intersection(students)))
        for answer, students in answers_with_students(record, question, section)
    ]


class Orders:
    """Each question's order. It is slow to work out, and so is kept until a new answer comes."""

    def __init__(self) -> None:
        self._places: dict[str, dict[str, int]] = {}  # by question, then by the answer's digest

    def stacks(self, record: Record, question: str, queued: Sequence[QueuedAnswer]) -> list[Stack]:
        """Return the answers in stacks: blank ones first, then similar ones next to each other."""
        places = self._places.get(question, {})
        if any(each.answer.digest not in places for each in queued):
            order = by_likeness(texts_by_digest(record, question))
            places = self._places[question] = {digest: n for n, digest in enumerate(order)}

        def place(each: QueuedAnswer) -> tuple[bool, int, int]:
            return not each.answer.blank, places[each.answer.digest], each.answer.id

        with_other_text = attempts_with_other_text(record)
        shows_truth = question in record.outline.showing_truth
        stacks = defaultdict(list)
        for each in sorted(queued, key=place):
            answer = each.answer
            # There is more for the marker to read than the answer, and it is this student's own.
            is_apart = answer.changed or answer.has_omissions or answer.attempt in with_other_text
            is_apart |= shows_truth and not answer.blank
            stacks[answer.digest, answer.flag, answer.mark, is_apart and answer.id].append(each)
        return list(stacks.values())


def by_likeness(texts: dict[str, str]) -> list[str]:
    """Return the keys as the leaves of a tree that joins the texts with most words in common."""
    keys = list(texts)
    if len(keys) < 3:
        return keys
    counts = HashingVectorizer(alternate_sign=False, norm=None).transform(texts.values())
    words = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    distances = np.maximum(1 - (words @ words.T).toarray(), 0)
    tree = linkage(squareform(distances, checks=False), "average")
    return [keys[leaf] for leaf in leaves_list(tree)]


def destinations(stacks: list[Stack], start: int | None, move: Move) -> Iterator[int]:
    """Yield the places that `move` may lead to from the answer `start`, the nearest first."""
    places = (n for n, stack in enumerate(stacks) for each in stack if each.answer.id == start)
    here, count = next(places, None), len(stacks)
    step = -1 if move == "previous" else 1
    if move == "stay":
        onward = [] if here is None else [here]
    elif here is None:
        onward = list(range(count))[::step]
    else:
        onward = [(here + step * distance) % count for distance in range(1, count)]
    for place in onward:
        if move == "flagged" and not stacks[place][0].answer.mark.flagged:
            continue
        if move == "unmarked" and not any(each.waiting for each in stacks[place]):
            continue
        yield place
