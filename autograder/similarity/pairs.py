"""The pairs of uploads that deserve a look."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from autograder.similarity.chance import Measure, Odds, Traits, votes_of
from autograder.similarity.phrases import code_phrases, phrases
from autograder.similarity.shapes import shapes

Reader = Callable[[str], Mapping[str, object]]

MAX_COMPARED = 12_000  # characters of one answer
MAX_LEADS = 10  # for one upload, besides the solution; a hundred copies would make 4,950 pairs
MARGIN = 20  # a lead's odds are at least this many times the size of the class

SHAPE = Measure(floor=0.5, free=15, traits_per_nat=3)
WORDING = Measure(floor=0.5, free=8, traits_per_nat=3)  # of code: its names and comments
WRITING = Measure(floor=0.2, free=6, traits_per_nat=0.75)
BEHAVIOUR = Measure(floor=0.5, free=1, traits_per_nat=1)
CHANCE_OF_USUAL_FAULT, CHANCE_OF_ODD_FAULT = 0.3, 0.02
MIN_SHAPES = 8  # with fewer, as in `return 0`, an answer is no attempt, and its results say nothing
MIN_MODEL_PHRASES = 20  # with fewer, a class may well arrive at the words of a model answer


@dataclass(frozen=True)
class Fault:
    """How an answer is wrong."""

    behaviour: str
    is_usual: bool


@dataclass(frozen=True)
class Work:
    """One upload's answers, or the unit's own, or what the stub gives: each by its question."""

    key: str
    code: Mapping[str, str] = field(default_factory=dict)
    writing: Mapping[str, str] = field(default_factory=dict)
    faults: Mapping[str, Fault] = field(default_factory=dict)
    group: str = ""  # members of one group may each hand in its work


@dataclass(frozen=True)
class Match:
    question: str
    kind: str  # "code", "behaviour" or "writing"
    likeness: float


@dataclass(frozen=True)
class Lead:
    first: str
    second: str  # the solution, if it is one of the two
    similarity: float  # the share of the smaller upload's answers that match, from 0 to 1
    evidence: float  # log10 of the odds of copying against chance
    matches: tuple[Match, ...]


@dataclass(frozen=True)
class _Compared:
    """One question's matching pairs, kept small: there is a square of these for each question."""

    question: str
    kind: str
    sizes: np.ndarray
    percent: np.ndarray  # the likeness of a pair that matches, and otherwise 0
    fail_alike: np.ndarray


def find_leads(uploads: Sequence[Work], solution: Work, given: Work) -> list[Lead]:
    """The strongest first. Nothing in `given` counts as a match."""
    works = [*uploads, solution]
    code, writing = Odds(len(works)), Odds(len(works))
    compared = [*_compare_code(works, given, code), *_compare_writing(works, given, writing)]
    odds = code.total() + writing.total()
    leads = [_lead(works, pair, odds[pair], compared) for pair in _pairs(works, odds)]
    return sorted(leads, key=lambda lead: (-lead.evidence, lead.first, lead.second))


def _compare_code(works: Sequence[Work], given: Work, odds: Odds) -> Iterator[_Compared]:
    def traits(name: str, read: Reader, measure: Measure) -> Traits:
        return _traits(
            [w.code.get(name, "") for w in works], given.code.get(name, ""), read, measure
        )

    shaped = {name: traits(name, shapes, SHAPE) for name in works[-1].code}
    votes = votes_of(list(shaped.values()), len(works))
    for name, shape in shaped.items():
        wording = traits(name, code_phrases, WORDING)
        attempts = zip(works, shape.sizes >= MIN_SHAPES, strict=True)
        faults = [work.faults.get(name) if is_attempt else None for work, is_attempt in attempts]
        usual = np.array([_chance_of(fault) for fault in faults])
        # A right answer is a behaviour of its own: it counts as a classmate, and matches nobody.
        behaviours = [[f.behaviour if f else str(n)] for n, f in enumerate(faults)]
        by_behaviour = Traits(behaviours, BEHAVIOUR).surprise(votes, usual)
        by_text = np.maximum(shape.surprise(votes, usual), wording.surprise(votes, usual))
        # The three views show the same thing in part, so only the most telling one counts.
        odds.add(np.maximum(by_text, by_behaviour), (shape.sizes > 0) | (wording.sizes > 5))
        likeness = np.maximum(shape.likeness(), wording.likeness())
        sizes = np.maximum(shape.sizes, wording.sizes)
        yield _Compared(name, "code", sizes, _percent(likeness, by_text), by_behaviour > 0)


def _compare_writing(works: Sequence[Work], given: Work, odds: Odds) -> Iterator[_Compared]:
    written = {
        name: _traits(
            [work.writing.get(name, "") for work in works],
            given.writing.get(name, ""),
            phrases,
            WRITING,
        )
        for name in works[-1].writing
    }
    votes = votes_of(list(written.values()), len(works))
    for name, traits in written.items():
        surprise = traits.surprise(_without_model_copies(votes, traits), np.ones(len(works)))
        odds.add(surprise, traits.sizes > 0)
        percent = _percent(traits.likeness(), surprise)
        yield _Compared(name, "writing", traits.sizes, percent, np.zeros(percent.shape, bool))


def _without_model_copies(votes: np.ndarray, traits: Traits) -> np.ndarray:
    """Nobody writes a long model answer by chance, so its copies do not excuse each other."""
    if traits.sizes[-1] < MIN_MODEL_PHRASES:
        return votes
    copies = traits.likeness()[-1] >= (1 + traits.measure.floor) / 2
    return np.where(copies, np.minimum(votes, 1 / int(copies.sum())), votes)


def _traits(texts: list[str], given: str, read: Reader, measure: Measure) -> Traits:
    ignored = read(given).keys()
    return Traits((read(text[:MAX_COMPARED]).keys() - ignored for text in texts), measure)


def _chance_of(fault: Fault | None) -> float:
    if fault is None:
        return 1.0
    return CHANCE_OF_USUAL_FAULT if fault.is_usual else CHANCE_OF_ODD_FAULT


def _percent(likeness: np.ndarray, surprise: np.ndarray) -> np.ndarray:
    return np.where(surprise > 0, np.round(100 * likeness), 0).astype(np.uint8)


def _pairs(works: Sequence[Work], odds: np.ndarray) -> set[tuple[int, int]]:
    solution = len(odds) - 1
    is_lead = odds >= np.log(MARGIN * len(odds))
    groups = np.array([work.group for work in works])
    is_lead &= (groups != groups[:, None]) | (groups == "")
    np.fill_diagonal(is_lead, False)
    pairs = {(first, solution) for first in range(solution) if is_lead[first, solution]}
    for first in range(solution):
        others = np.flatnonzero(is_lead[first, :solution])
        strongest = others[np.argsort(-odds[first, others], kind="stable")[:MAX_LEADS]]
        pairs |= {(min(first, second), max(first, second)) for second in strongest.tolist()}
    return pairs


def _lead(
    works: Sequence[Work], pair: tuple[int, int], odds: float, compared: list[_Compared]
) -> Lead:
    matches, shared = [], 0.0
    for each in compared:
        likeness = int(each.percent[pair]) / 100
        shared += likeness * min(each.sizes[upload] for upload in pair)
        if likeness:
            matches.append(Match(each.question, each.kind, likeness))
        if each.fail_alike[pair]:
            matches.append(Match(each.question, "behaviour", 1.0))
    smaller = min(sum(each.sizes[upload] for each in compared) for upload in pair)
    first, second = (works[upload].key for upload in pair)
    evidence = round(float(odds / np.log(10)), 1)
    return Lead(first, second, round(float(shared / smaller), 2), evidence, tuple(matches))
