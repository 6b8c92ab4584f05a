"""worst_subgroup: its cases, known mistakes and other right answers."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from numpy.random import Generator

from autograder.questions.lab7 import checks
from autograder.questions.lab7.draws import Array
from autograder.units import Case, Kind, Question
from solutions.lab7.subgroups import worst_subgroup


def _table(counts: dict[tuple[int, ...], tuple[int, int]]) -> tuple[Array, Array]:
    """Rows and decisions, from each combination's numbers of approvals and of people."""
    rows = [(*key, int(i < yes)) for key, (yes, size) in counts.items() for i in range(size)]
    return np.array(rows)[:, :-1], np.array(rows)[:, -1]


def _kind(name: str, values: tuple[int, ...], worst: tuple[int, ...], decoy: bool = False) -> Kind:
    """`worst` has exactly min_size rows. A decoy has one row too few, and no approval."""

    def draw(rng: Generator) -> Case:
        counts, min_size = {}, 0
        for key in product(*map(range, values)):
            if all(wanted in (-1, value) for wanted, value in zip(worst, key, strict=True)):
                size = int(rng.integers(9, 16))
                counts[key] = (int(rng.integers(2, 4)), size)
                min_size += size
            else:
                size = int(rng.integers(16, 22))
                counts[key] = (size - int(rng.integers(0, 2)), size)
        if decoy:
            counts[(0,) * len(values)] = (0, min_size - 1)
        attributes, approved = _table(counts)
        order = rng.permutation(len(approved))
        return Case(attributes[order], approved[order], min_size)

    return Kind(name, draw)


def _gerrymandered(name: str, values: tuple[int, ...], worst: tuple[int, ...]) -> Kind:
    """Each single attribute of `worst` looks well treated, so a greedy search turns away from it.

    Larger cells that share none of its values fare badly too, though less so.
    """

    def draw(rng: Generator) -> Case:
        counts, min_size = {}, 0
        for key in product(*map(range, values)):
            shared = [
                wanted == value for wanted, value in zip(worst, key, strict=True) if wanted >= 0
            ]
            if all(shared):
                counts[key] = (int(rng.integers(1, 3)), int(rng.integers(7, 10)))
                min_size += counts[key][1]
            elif any(shared):
                size = int(rng.integers(9, 13))
                counts[key] = (size, size)
            else:
                counts[key] = (int(rng.integers(11, 14)), int(rng.integers(28, 33)))
        attributes, approved = _table(counts)
        order = rng.permutation(len(approved))
        return Case(attributes[order], approved[order], min_size)

    return Kind(name, draw, weight=2)


def _large_and_small(rng: Generator) -> Case:
    """The large subgroup has the lowest rate, and a small one the fewest approvals."""
    large, small, rest = rng.integers([40, 6, 15], [50, 9, 20]).tolist()
    attributes, approved = _table({(1, 1): (9, large), (0, 0): (4, small), (0, 1): (12, rest)})
    order = rng.permutation(len(approved))
    return Case(attributes[order], approved[order], 5)


_SEVEN = _table({(0, 0): (2, 2), (0, 1): (1, 2), (1, 0): (2, 2), (1, 1): (0, 1)})

question = Question(
    answer=worst_subgroup,
    points=10,
    public={
        "one row is enough": Case(*_SEVEN, 1),
        "at least two rows": Case(*_SEVEN, 2),
        "only everyone is enough": Case(*_SEVEN, 7),
        "an attribute with three values": Case(
            *_table(
                {(0, 0): (1, 1), (0, 1): (2, 4), (0, 2): (1, 3), (1, 0): (1, 1), (1, 2): (2, 2)}
            ),
            3,
        ),
        "unequal sizes": Case(*_table({(0,): (2, 6), (1,): (1, 2)}), 2),
        "an intersection that neither attribute shows": Case(
            *_table({(0, 0): (3, 3), (0, 1): (2, 5), (1, 0): (0, 1), (1, 1): (3, 3)}), 1
        ),
        "three attributes": Case(
            *_table({(0, 0, 0): (0, 2), (1, 0, 0): (1, 1), (0, 1, 0): (1, 1), (0, 0, 1): (2, 2)}), 2
        ),
    },
    hidden=[
        _gerrymandered("an intersection that neither attribute shows", (2, 2), (1, 0)),
        _gerrymandered("one attribute is left free", (2, 2, 2), (1, -1, 0)),
        _kind("a single attribute", (2, 3), (-1, 2)),
        _gerrymandered("an intersection of three attributes", (2, 3, 2), (0, 2, 1)),
        _kind("a worse subgroup is too small", (3, 4), (2, 3), decoy=True),
        Kind("subgroups of very different sizes", _large_and_small),
        _gerrymandered("four attributes", (2, 2, 2, 2), (1, 0, 1, 1)),
    ],
    view=checks.subgroup,
    equivalent={
        "np.array(min(rates, key=rates.__getitem__)) -> min(rates, key=rates.__getitem__)": (
            "A tuple is as good as an array."
        )
    },
    hint="Print each pattern that you try, with its size and rate. Is any pattern missing?",
)


def _search(
    attributes: Array,
    approved: Array,
    min_size: int,
    allowed: Callable = lambda pattern: True,
    measure: Callable = np.mean,
) -> Array:
    best, lowest = np.full(attributes.shape[1], -1), np.inf
    for pattern in map(np.array, product(*(range(-1, top + 1) for top in attributes.max(axis=0)))):
        own = approved[(attributes == pattern)[:, pattern >= 0].all(axis=1)]
        if len(own) >= min_size and allowed(pattern) and measure(own) <= lowest:
            best, lowest = pattern, measure(own)
    return best


@question.wrong("Your subgroup seems to be the worst of any size. How many rows must it match?")
def ignores_the_size(attributes: Array, approved: Array, min_size: int) -> Array:
    return worst_subgroup(attributes, approved, 1)


@question.wrong(
    "You seem to pass over a subgroup of exactly `min_size` rows. Is that size allowed?"
)
def wants_more_than_min_size(attributes: Array, approved: Array, min_size: int) -> Array:
    return _search(attributes, approved, min_size + 1)


@question.wrong("You seem to try only patterns that fix every attribute. Where does -1 come in?")
def fixes_every_attribute(attributes: Array, approved: Array, min_size: int) -> Array:
    return _search(attributes, approved, min_size, lambda pattern: min(pattern) >= 0)


@question.wrong(
    "You seem to look at one attribute at a time. Can an intersection fare worse?",
    misconception=True,
)
def tries_single_attributes(attributes: Array, approved: Array, min_size: int) -> Array:
    return _search(attributes, approved, min_size, lambda pattern: sum(pattern >= 0) <= 1)


@question.wrong(
    "You seem to fix the worst single attribute first, and then narrow that subgroup. Must the "
    "worst intersection lie inside it?",
    misconception=True,
)
def narrows_greedily(attributes: Array, approved: Array, min_size: int) -> Array:
    best = np.full(attributes.shape[1], -1)
    for _ in best:

        def is_next(pattern: Array, last: Array = best) -> bool:
            return bool(np.all((last < 0) | (pattern == last)) and np.sum(pattern != last) <= 1)

        best = _search(attributes, approved, min_size, is_next)
    return best


@question.wrong("You seem to fix at most two attributes. How many may a pattern fix?")
def stops_at_pairs(attributes: Array, approved: Array, min_size: int) -> Array:
    return _search(attributes, approved, min_size, lambda pattern: sum(pattern >= 0) <= 2)


@question.wrong("You seem to try only the values 0 and 1. Which values does each column hold?")
def assumes_two_values(attributes: Array, approved: Array, min_size: int) -> Array:
    return _search(attributes, approved, min_size, lambda pattern: max(pattern) <= 1)


@question.wrong("You seem to return the subgroup with the highest rate. Which one fares worst?")
def finds_the_best(attributes: Array, approved: Array, min_size: int) -> Array:
    return worst_subgroup(attributes, 1 - approved, min_size)


@question.wrong(
    "You seem to look for the most refusals. Does a large subgroup with many refusals have to "
    "have a low rate?"
)
def counts_refusals(attributes: Array, approved: Array, min_size: int) -> Array:
    return _search(attributes, approved, min_size, measure=lambda own: -np.sum(own == 0))


@question.wrong(
    "You seem to look for the fewest approvals. Does a small subgroup with few approvals have to "
    "have a low rate?"
)
def counts_approvals(attributes: Array, approved: Array, min_size: int) -> Array:
    return _search(attributes, approved, min_size, measure=np.sum)


@question.right
def keeps_the_last_of_a_tie(attributes: Array, approved: Array, min_size: int) -> Array:
    return _search(attributes, approved, min_size)


@question.right
def by_tallying_rows(attributes: Array, approved: Array, min_size: int) -> Array:
    tallies = defaultdict(list)
    for row, decision in zip(attributes.tolist(), approved.tolist(), strict=True):
        for pattern in product(*((value, -1) for value in row)):
            tallies[pattern].append(decision)
    rates = [(sum(own) / len(own), key) for key, own in tallies.items() if len(own) >= min_size]
    return np.array(min(rates)[1])


@question.right
def by_a_pruned_recursion(attributes: Array, approved: Array, min_size: int) -> Array:
    def walk(rows: Array, pattern: list[int]) -> Iterator[tuple[float, list[int]]]:
        if len(rows) < min_size:
            return
        if len(pattern) == attributes.shape[1]:
            yield approved[rows].mean(), pattern
            return
        column = attributes[rows, len(pattern)]
        yield from walk(rows, [*pattern, -1])
        for value in np.unique(column):
            yield from walk(rows[column == value], [*pattern, value])

    return np.array(min(walk(np.arange(len(approved)), []))[1])
