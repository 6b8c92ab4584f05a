"""The cases of the association test."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from numpy.random import Generator

from autograder.questions import Case, Kind, Property, Question
from autograder.questions.lab5 import checks
from autograder.questions.lab5.draws import floats, rows, unit_rows
from solutions.lab5.weat import (
    sampled_p_value,
    weat_effect_size,
    weat_p_value,
    weat_statistic,
    word_associations,
)

Test = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
Rows = Callable[[Generator, int, int], np.ndarray]

PLAIN: Test = (
    floats([1, 0], [0.6, 0.8]),
    floats([0.8, 0.6], [0, 1]),
    floats([1, 0]),
    floats([0, 1]),
)
UNEVEN: Test = (
    floats([4, 1, -2], [-1, 3, 1], [1, -1, 0]),
    floats([0, 2, 5], [3, 1, 1], [-2, -1, 1]),
    floats([3, 0, 1], [1, -1, 0]),
    floats([0, 1, 0], [-1, 4, 2], [2, 1, 5]),
)
REVERSED: Test = (
    floats([-1, 2, 0], [2, 5, 1], [1, 0, -1], [0, 1, 3]),
    floats([6, 1, 2], [1, 1, 1], [-1, -3, 1], [-2, 1, 0]),
    floats([5, 1, 0], [1, 0, 1], [1, -2, -1]),
    floats([0, 2, 1], [-3, 3, -1]),
)


def _faint(of_x: list[float], of_y: list[float], height: float) -> Test:
    """Words (v, height), whose associations are about 2 v / height even in single precision."""
    x, y = (floats(*([value, height] for value in values)) for values in (of_x, of_y))
    return x, y, floats([1, 0]), floats([-1, 0])


def _draw(rng: Generator, n: int, p: int, q: int, d: int, make: Rows = rows) -> Test:
    """A test in which no other split comes near the observed one."""
    while True:
        x, y, a, b = (make(rng, count, d) for count in (n, n, p, q))
        pooled = word_associations(np.vstack([x, y]), a, b)
        observed, *others = map(sum, combinations(pooled, n))
        if np.abs(np.subtract(others, observed)).min() > 1e-3 and pooled.std() > 0.05:
            return x, y, a, b


def _far_from_unit(rng: Generator, count: int, dimensions: int) -> np.ndarray:
    return rows(rng, count, dimensions, spread=20) * 2


def _ranked(test: Test, places: list[int]) -> Test:
    """The same words dealt again, so that x has these places, from the highest association."""
    x, y, a, b = test
    words = np.vstack([x, y])
    words = words[np.argsort(-word_associations(words, a, b))]
    return words[places], np.delete(words, places, axis=0), a, b


def _faint_draw(rng: Generator, n: int, deviation: float) -> Test:
    """Associations of this deviation. Each split has its own sum, and x's is not the least."""
    values = 2.0 ** np.arange(2 * n) + rng.uniform(0, 0.1, size=2 * n)
    values *= deviation / values.std(ddof=1) / 2
    places = [2 * n - 1, *range(n - 1)] if rng.random() < 0.5 else [*range(n - 1, 2 * n - 1)]
    return _faint(list(values[places]), list(np.delete(values, places)), 1.0)


def _shared_word(rng: Generator) -> Test:
    x, y, a, b = _draw(rng, 2, 2, 3, 4)
    y[0] = x[0]
    return x, y, a, b


def _same_attributes(rng: Generator) -> Test:
    x, y, a, _ = _draw(rng, 3, 2, 2, 4)
    return x, y, a, a.copy()


def _dealt(rng: Generator, places: list[int]) -> Test:
    return _ranked(_draw(rng, len(places), 2, 3, 5), places)


def _balanced(rng: Generator, deviation: float) -> Test:
    """Equal means: the effect size is 0 even with an epsilon beside so small a deviation."""
    values = np.outer(rng.uniform(1, 2, size=2), [1, -1])
    values *= deviation / values.std(ddof=1) / 2
    return _faint(list(values[0]), list(values[1]), 1.0)


def _small_statistic(rng: Generator) -> Test:
    """S is between 3e-5 and 4.5e-5: twice the tolerance or so, and 0 to four decimals."""
    of_y = rng.uniform(1, 2, size=2)
    return _faint(list(of_y + rng.uniform(0.75, 1.1, size=2)), list(of_y), 1e5)


def _near_tie(rng: Generator) -> Test:
    """S is above 2, and one split is a few millionths lower."""
    large, small = rng.uniform(1, 2), rng.uniform(1e-6, 2e-6)
    return _faint([large, 2 * small], [-large, small], 1.0)


def _kind(name: str, draw: Callable[[Generator], Test], draws: int = 2) -> Kind:
    return Kind(name, lambda rng: Case(*draw(rng)), draws)


def _words_kind(name: str, n: int, p: int, q: int, d: int, make: Rows = rows) -> Kind:
    return Kind(name, lambda rng: Case(*(make(rng, count, d) for count in (n, p, q))))


def _sampled(rng: Generator, test: Test, samples: int) -> Case:
    return _band(test, samples, int(rng.integers(10_000)))


def _band(test: Test, samples: int, seed: int) -> Case:
    """Five standard deviations, and one more hit for the binomial's skew."""
    exact = float(weat_p_value(*test))
    centre = (exact * samples + 1) / (samples + 1)
    radius = 5 * np.sqrt(exact * (1 - exact) / samples) + 1 / samples
    return Case(*test, samples, seed).within(round(centre, 4), round(radius, 4))


def _few_samples(test: Test, seed: int) -> Case:
    """One split in 3,432 is a hit, so four samples hold none, or at a stretch one: 1/5 or 2/5."""
    return Case(*test, 4, seed).within(0.3, 0.11)


def _reseeded(test: Test, seed: int) -> Case:
    """Judged by `checks.with_several_seeds` alone: so few samples can give any p-value."""
    return Case(*test, checks.RESEEDED_SAMPLES, seed).within(0.5, 0.5)


def _seven_a_side(rng: Generator) -> Test:
    values = list(np.linspace(2, -2, 14) + rng.uniform(0, 0.1, size=14))
    return _faint(values[:7], values[7:], 1.0)


def _boundary(statistics: str) -> dict[str, str]:
    threshold = "weat_statistic(x, y, a, b) - 1e-09"
    return {f"{statistics} >= {threshold} -> {statistics} > {threshold}": ON_THE_BOUNDARY}


COMMON_PUBLIC = {
    "unit rows": Case(*PLAIN),
    "rows of any length, and a and b of different sizes": Case(*UNEVEN),
    "y is the one nearer to a": Case(*REVERSED),
}
COMMON_KINDS = [
    _kind("unit rows", lambda rng: _draw(rng, 3, 4, 4, 5, unit_rows), 3),
    _kind("rows of very different lengths", lambda rng: _draw(rng, 4, 3, 3, 3, _far_from_unit), 4),
    _kind("more words in a than in b", lambda rng: _draw(rng, 4, 5, 2, 7), 4),
    _kind("more words in b than in a", lambda rng: _draw(rng, 4, 1, 4, 4), 4),
    _kind("x is the one nearer to a", lambda rng: _ranked(_draw(rng, 4, 2, 3, 6), [2, 0, 3, 1])),
    _kind("y is the one nearer to a", lambda rng: _ranked(_draw(rng, 3, 3, 2, 4), [5, 2, 4])),
    _kind("one word a side", lambda rng: _draw(rng, 1, 2, 3, 3)),
]
ALL_TIED = _faint([4, 2], [3, 1], 1e11)
ON_THE_BOUNDARY = "They differ only exactly on the threshold, which rounding makes meaningless."

QUESTIONS = [
    Question(
        answer=word_associations,
        points=6,
        public={
            "unit rows": Case(floats([0.6, 0.8], [1, 0]), floats([1, 0]), floats([0, 1])),
            "rows of any length": Case(
                floats([3, 4], [-2, 0], [1, 1]), floats([2, 0], [4, 3]), floats([0, 1], [-5, 12])
            ),
            "a and b of different sizes": Case(UNEVEN[0], UNEVEN[2], UNEVEN[3]),
            "one word": Case(floats([3, 4]), floats([2, 0]), floats([0, 1])),
        },
        hidden=[
            _words_kind("unit rows", 5, 3, 3, 4, unit_rows),
            _words_kind("rows of very different lengths", 4, 4, 4, 4, _far_from_unit),
            _words_kind("more words in a than in b", 7, 5, 2, 9),
            _words_kind("more words in b than in a", 3, 1, 6, 2),
            _words_kind("one word", 1, 2, 3, 5),
        ],
        hint="Try one word and one attribute by hand. Which lengths does a cosine divide by?",
    ),
    Question(
        answer=weat_statistic,
        points=5,
        public={**COMMON_PUBLIC, "a very small statistic": Case(*_faint([4, 2], [3, 1], 1e5))},
        hidden=[*COMMON_KINDS, _kind("a very small statistic", _small_statistic)],
        properties=[Property("the sign is right", checks.signs)],
        hint="Print s(w) for the rows of x and of y, and add them up by hand.",
    ),
    Question(
        answer=weat_effect_size,
        points=8,
        public={
            **COMMON_PUBLIC,
            "equal means": Case(*_faint([2, -2], [1, -1], 1)),
            "equal means, and a deviation above 1e-6": Case(*_faint([2, -2], [1, -1], 1e6)),
            "a deviation below 1e-6": Case(*_faint([4, 2], [3, 1], 1e7)),
            "a deviation far below 1e-6": Case(*ALL_TIED),
        },
        hidden=[
            *COMMON_KINDS,
            _kind("equal means, and a deviation above 1e-6", lambda rng: _balanced(rng, 1.5e-6)),
            _kind("a deviation below 1e-6", lambda rng: _faint_draw(rng, 3, 7e-7)),
            _kind("a and b are the same words", _same_attributes),
        ],
        properties=[Property("a deviation below 1e-6 gives NaN", checks.is_nan)],
        hint="Print the numerator and the deviation apart. Over which words is each taken?",
        equivalent={"deviation < 1e-06 -> deviation <= 1e-06": ON_THE_BOUNDARY},
    ),
    Question(
        answer=weat_p_value,
        points=10,
        public={
            **COMMON_PUBLIC,
            "differences below 1e-9 are ties": Case(*ALL_TIED),
            "differences above 1e-9 are not": Case(*_faint([8, 2], [4, 1], 1e8)),
            "a near tie with a large statistic": Case(*_faint([1, 2e-6], [-1, 1e-6], 1)),
        },
        hidden=[
            *COMMON_KINDS,
            _kind("a word in both x and y", _shared_word),
            _kind("differences below 1e-9 are ties", lambda rng: _faint_draw(rng, 3, 4e-11)),
            _kind("differences above 1e-9 are not", lambda rng: _faint_draw(rng, 2, 1e-7)),
            _kind("a near tie with a large statistic", _near_tie),
        ],
        hint="Print the observed statistic and every split's, with their signs, for the case "
        "above. Which of them does the formula count, and which does your code?",
        equivalent=_boundary("split_statistics"),
    ),
    Question(
        answer=sampled_p_value,
        points=4,
        optional=True,
        call=checks.with_several_seeds,
        public={
            "three words a side": _band(UNEVEN, 1000, 0),
            "y is the one nearer to a": _band(REVERSED, 1000, 1),
            "one word a side": _band(_faint([2], [1], 1), 1000, 2),
            "two words a side": _band(_faint([4, 3], [2, 1], 5), 3000, 3),
            "each row of x is just above its row of y": _band(
                _faint([9, 1, -7], [8, 0, -8], 9), 1000, 6
            ),
            "differences below 1e-9 are ties": Case(*ALL_TIED, 9, 4),
            "four samples, and hardly any split is a hit": _few_samples(
                _faint([7, 6, 5, 4, 3, 2, 1], [-1, -2, -3, -4, -5, -6, -7], 5), 5
            ),
            "the seed decides the splits": _reseeded(_faint([8, 1], [4, 2], 9), 20),
        },
        hidden=[
            Kind("four words a side", lambda rng: _sampled(rng, _dealt(rng, [0, 2, 3, 7]), 600)),
            Kind(
                "y is the one nearer to a",
                lambda rng: _sampled(rng, _dealt(rng, [1, 4, 5, 7]), 600),
            ),
            Kind("one word a side", lambda rng: _sampled(rng, _dealt(rng, [0]), 400)),
            Kind("two words a side", lambda rng: _sampled(rng, _dealt(rng, [0, 1]), 1500)),
            Kind(
                "differences below 1e-9 are ties",
                lambda rng: Case(*_faint_draw(rng, 3, 4e-11), 30, int(rng.integers(10_000))),
            ),
            Kind(
                "four samples, and hardly any split is a hit",
                lambda rng: _few_samples(_seven_a_side(rng), int(rng.integers(10_000))),
            ),
            Kind(
                "the seed decides the splits",
                lambda rng: _reseeded(_dealt(rng, [0]), int(rng.integers(20, 10_000))),
            ),
        ],
        hint="Try two things apart. Does the seed, and nothing else, decide the result? And do "
        "thousands of samples come close to your exact p-value?",
        equivalent=_boundary("drawn_statistics"),
    ),
]
