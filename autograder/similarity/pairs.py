"""Finding the pairs of uploads that are alike enough to deserve a look.

An answer's traits leave out those of the stub and the prompt. Copies of a long model answer count
as one classmate. Code and writing are weighed apart. Memory grows with the square of the class.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from autograder.similarity.chance import Measure, Odds, Traits, classmate_weights
from autograder.similarity.phrases import code_phrases, phrases
from autograder.similarity.shapes import shapes

Reader = Callable[[str], Mapping[str, object]]

MAX_COMPARED = 12_000  # characters of one answer
MAX_PAIRS = 10  # for one upload, besides the solution; a hundred copies would make 4,950 pairs
MARGIN = 20  # a listed pair's odds are at least this many times the size of the class

SHAPE = Measure(floor=0.5, free=15, traits_per_nat=3)
WORDING = Measure(floor=0.5, free=8, traits_per_nat=3)  # of code: its names and comments
WRITING = Measure(floor=0.2, free=6, traits_per_nat=0.75)
BEHAVIOUR = Measure(floor=0.5, free=1, traits_per_nat=1)
CHANCE_OF_USUAL_FAULT, CHANCE_OF_ODD_FAULT = 0.3, 0.02
MIN_SHAPES = 8  # with fewer, as in `return 0`, an answer is no attempt, and its results say nothing
MIN_MODEL_PHRASES = 20  # with fewer, a class may well arrive at the words of a model answer


@dataclass(frozen=True)
class WrongBehaviour:
    """How an answer is wrong."""

    behaviour: str
    is_usual: bool


@dataclass(frozen=True)
class AnswerSet:
    """One upload's answers, or the unit's own, or what the stub gives: each by its question."""

    key: str
    code: Mapping[str, str] = field(default_factory=dict)
    writing: Mapping[str, str] = field(default_factory=dict)
    faults: Mapping[str, WrongBehaviour] = field(default_factory=dict)
    group: str = ""  # members of one group may each hand in its work


@dataclass(frozen=True)
class MatchingAnswer:
    """A question on which the two uploads of a pair match."""

    question: str
    kind: str  # "code", "behaviour" or "writing"
    likeness: float


@dataclass(frozen=True)
class SimilarPair:
    """Two uploads, by their keys, that are more alike than chance explains."""

    first: str
    second: str  # the solution, if it is one of the two
    similarity: float  # the share of the smaller upload's answers that match, from 0 to 1
    evidence: float  # log10 of the odds of copying against chance
    matches: tuple[MatchingAnswer, ...]


@dataclass(frozen=True)
class _Compared:
    """One question's matching pairs, kept small: there is a square of these for each question."""

    question: str
    kind: str
    sizes: np.ndarray
    percent: np.ndarray  # the likeness of a pair that matches, and otherwise 0
    fail_alike: np.ndarray


def find_similar_pairs(
    uploads: Sequence[AnswerSet], solution: AnswerSet, given: AnswerSet
) -> list[SimilarPair]:
    """Return the pairs to look at, strongest first. Nothing in `given` counts as a match."""
    sets = [*uploads, solution]
    code, writing = Odds(len(sets)), Odds(len(sets))
    compared = [*_compare_code(sets, given, code), *_compare_writing(sets, given, writing)]
    odds = code.total() + writing.total()
    found = [_similar_pair(sets, pair, odds[pair], compared) for pair in _pairs(sets, odds)]
    return sorted(found, key=lambda pair: (-pair.evidence, pair.first, pair.second))


def _compare_code(sets: Sequence[AnswerSet], given: AnswerSet, odds: Odds) -> Iterator[_Compared]:
    """Compare each code question, and add what it shows to `odds`."""

    def traits(name: str, read: Reader, measure: Measure) -> Traits:
        return _traits(
            [each.code.get(name, "") for each in sets], given.code.get(name, ""), read, measure
        )

    shaped = {name: traits(name, shapes, SHAPE) for name in sets[-1].code}
    weights = classmate_weights(list(shaped.values()), len(sets))
    for name, shape in shaped.items():
        wording = traits(name, code_phrases, WORDING)
        attempts = zip(sets, shape.sizes >= MIN_SHAPES, strict=True)
        faults = [
            answers.faults.get(name) if is_attempt else None for answers, is_attempt in attempts
        ]
        usual = np.array([_chance_of(fault) for fault in faults])
        # A right answer is a behaviour of its own: it counts as a classmate, and matches nobody.
        behaviours = [[f.behaviour if f else str(n)] for n, f in enumerate(faults)]
        by_behaviour = Traits(behaviours, BEHAVIOUR).surprise(weights, usual)
        by_text = np.maximum(shape.surprise(weights, usual), wording.surprise(weights, usual))
        # The three views show the same thing in part, so only the most telling one counts.
        odds.add(np.maximum(by_text, by_behaviour), (shape.sizes > 0) | (wording.sizes > 5))
        likeness = np.maximum(shape.likeness(), wording.likeness())
        sizes = np.maximum(shape.sizes, wording.sizes)
        yield _Compared(name, "code", sizes, _percent(likeness, by_text), by_behaviour > 0)


def _compare_writing(
    sets: Sequence[AnswerSet], given: AnswerSet, odds: Odds
) -> Iterator[_Compared]:
    """Compare each written question, and add what it shows to `odds`."""
    written = {
        name: _traits(
            [answers.writing.get(name, "") for answers in sets],
            given.writing.get(name, ""),
            phrases,
            WRITING,
        )
        for name in sets[-1].writing
    }
    weights = classmate_weights(list(written.values()), len(sets))
    for name, traits in written.items():
        surprise = traits.surprise(_without_model_copies(weights, traits), np.ones(len(sets)))
        odds.add(surprise, traits.sizes > 0)
        percent = _percent(traits.likeness(), surprise)
        yield _Compared(name, "writing", traits.sizes, percent, np.zeros(percent.shape, bool))


def _without_model_copies(weights: np.ndarray, traits: Traits) -> np.ndarray:
    """Return weights in which all copies of a long model answer count as one classmate."""
    if traits.sizes[-1] < MIN_MODEL_PHRASES:
        return weights
    copies = traits.likeness()[-1] >= (1 + traits.measure.floor) / 2
    return np.where(copies, np.minimum(weights, 1 / int(copies.sum())), weights)


def _traits(texts: list[str], given: str, read: Reader, measure: Measure) -> Traits:
    ignored = read(given).keys()
    return Traits((read(text[:MAX_COMPARED]).keys() - ignored for text in texts), measure)


def _chance_of(fault: WrongBehaviour | None) -> float:
    if fault is None:
        return 1.0
    return CHANCE_OF_USUAL_FAULT if fault.is_usual else CHANCE_OF_ODD_FAULT


def _percent(likeness: np.ndarray, surprise: np.ndarray) -> np.ndarray:
    return np.where(surprise > 0, np.round(100 * likeness), 0).astype(np.uint8)


def _pairs(sets: Sequence[AnswerSet], odds: np.ndarray) -> set[tuple[int, int]]:
    """Return the positions of the pairs whose odds pass the margin. The solution is last."""
    solution = len(odds) - 1
    is_similar = odds >= np.log(MARGIN * len(odds))
    groups = np.array([answers.group for answers in sets])
    is_similar &= (groups != groups[:, None]) | (groups == "")
    np.fill_diagonal(is_similar, False)
    pairs = {(first, solution) for first in range(solution) if is_similar[first, solution]}
    for first in range(solution):
        others = np.flatnonzero(is_similar[first, :solution])
        strongest = others[np.argsort(-odds[first, others], kind="stable")[:MAX_PAIRS]]
        pairs |= {(min(first, second), max(first, second)) for second in strongest.tolist()}
    return pairs


def _similar_pair(
    sets: Sequence[AnswerSet], pair: tuple[int, int], odds: float, compared: list[_Compared]
) -> SimilarPair:
    matches, shared = [], 0.0
    for each in compared:
        likeness = int(each.percent[pair]) / 100
        shared += likeness * min(each.sizes[upload] for upload in pair)
        if likeness:
            matches.append(MatchingAnswer(each.question, each.kind, likeness))
        if each.fail_alike[pair]:
            matches.append(MatchingAnswer(each.question, "behaviour", 1.0))
    smaller = min(sum(each.sizes[upload] for each in compared) for upload in pair)
    first, second = (sets[upload].key for upload in pair)
    evidence = round(float(odds / np.log(10)), 1)
    return SimilarPair(first, second, round(float(shared / smaller), 2), evidence, tuple(matches))
