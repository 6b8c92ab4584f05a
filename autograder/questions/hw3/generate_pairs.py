"""generate_pairs: its cases, known mistakes and other right answers."""

from collections.abc import Callable, Iterable
from itertools import combinations, permutations

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm
from scipy.spatial.distance import cdist

from autograder.questions.hw3 import checks
from autograder.questions.hw3.common.analogies import compass, vectors_of
from autograder.questions.hw3.draws import (
    Pairs,
    Rng,
    Words,
    orthonormal_rows,
    unit,
    unit_rows,
    until,
    vocabulary,
)
from autograder.units import Case, Kind, Property, Question
from solutions.hw3.analogies import generate_pairs


def pairs(name: str, n: int, d: int, count: int, reach: tuple[float, float] | None = None) -> Kind:
    """`reach` is the range of the threshold, if the default is not to be used."""

    def draw(rng: Rng) -> Case:
        options = {} if reach is None else {"threshold": rng.uniform(*reach)}
        threshold = options.get("threshold", 1.0)
        words = vocabulary(rng, n)
        a, b = rng.choice(n, 2, replace=False)

        def suits(vectors: np.ndarray) -> bool:
            offsets = (vectors[:, None] - vectors)[~np.eye(n, dtype=bool)]
            distances = checks.lengths(offsets)
            scores = unit(offsets[distances < threshold]) @ unit(vectors[a] - vectors[b])
            if np.abs(distances - threshold).min() < 2e-3 or np.any(
                np.diff(np.sort(scores)) < 2e-4
            ):
                return False
            # The threshold must decide something, and the seed words must be near enough to tempt.
            found, narrower, wider = (
                generate_pairs(words[a], words[b], words, vectors, count, threshold * factor)
                for factor in (1, 0.85, 1.15)
            )
            seed_is_near = float(np.linalg.norm(vectors[a] - vectors[b])) < threshold
            return seed_is_near and len(found) > 1 and narrower != found != wider

        def draw_vectors() -> np.ndarray:
            vectors = unit(unit_rows(rng, n, d) + 0.8 * unit_rows(rng, d))
            vectors[b] = unit(vectors[a] + 0.5 * unit_rows(rng, d))
            return vectors

        return Case(words[a], words[b], words, until(draw_vectors, suits), count, **options)

    return Kind(name, draw, draws=3)


def weak_pair(rng: Rng) -> Case:
    """Three pairs, far from each other: a and b, one that scores well, and one that barely does."""
    frame = orthonormal_rows(rng, 5, 5)
    scores = np.array([1.0, rng.uniform(0.5, 0.9), rng.uniform(0.02, 0.06)])
    steps = 0.3 * np.column_stack([scores, np.sqrt(1 - scores**2)]) @ frame[3:]
    vectors = unit(np.vstack([frame[:3] + steps, frame[:3] - steps]))
    words, order = vocabulary(rng, 6), rng.permutation(6)
    return Case(words[0], words[3], [words[row] for row in order], vectors[order], 2)


question = Question(
    answer=generate_pairs,
    points=5,
    optional=True,
    public={
        "the worked example": Case(
            "he", "she", *compass(he=70, she=110, queen=245, king=300, uncle=310, aunt=255), 2
        ),
        "a pair with a low score": Case(
            "he", "she", *compass(he=70, she=110, queen=250, king=300, x=-13, y=17), 2
        ),
        "words that fit several pairs": Case(
            "he",
            "she",
            *compass(he=70, she=110, u=83, v=99, w=47, x=136, y=255, z=310),
            3,
        ),
        "a wider threshold": Case(
            "he",
            "she",
            *compass(he=70, she=110, u=5, v=165, w=47, x=122, y=248, z=313),
            2,
            threshold=1.3,
        ),
        "the best pairs share their words": Case(
            "he", "she", *compass(he=70, she=110, u=250, v=268, w=285, x=20, y=45), 2
        ),
        "no pair is near enough": Case(
            "he", "she", *compass(he=70, she=110, x=0, y=200), 1, threshold=0.5
        ),
    },
    hidden=[
        pairs("the best three, at the default threshold", 12, 4, 3),
        pairs("a wider threshold", 10, 6, 3, reach=(1.25, 1.45)),
        pairs("the candidates run out", 11, 4, 20, reach=(0.6, 0.75)),
        Kind("a pair with a low score", weak_pair),
        Kind(
            "no pair is near enough",
            lambda rng: Case(
                *(words := vocabulary(rng, 5))[:2],
                words,
                unit(np.eye(5) + 0.1 * unit_rows(rng, 5, 5)),
                2,
            ),
        ),
    ],
    properties=[Property("no word is used twice", checks.words_used_twice)],
    hint="List the ordered pairs within the threshold, sort them by score, and walk down the "
    "list, passing over any pair with a word that is taken.",
    equivalent={
        "distance <= threshold -> distance < threshold": (
            "They differ only at an exact tie, where rounding would decide for a right answer."
        )
    },
)


@question.wrong(
    "Pairs of any distance seem to be allowed. What keeps x and y about the same thing?",
    misconception=True,
)
def no_threshold(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return generate_pairs(a, b, words, vectors, count, np.inf)


@question.wrong("The threshold seems to be fixed at 1. Is the argument ever read?")
def fixed_threshold(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return generate_pairs(a, b, words, vectors, count)


@question.wrong("You seem to hold the squared distance to the threshold. Which is it a limit on?")
def squared_distance(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return generate_pairs(a, b, words, vectors, count, threshold**0.5)


@question.wrong("Your pairs seem to be the wrong way round. Does x go with a, or with b?")
def reversed_pairs(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return generate_pairs(b, a, words, vectors, count, threshold)


def ranked(
    a: str,
    b: str,
    words: Words,
    vectors: Array,
    threshold: float,
    scale: Callable[[Array], Array] = unit,
    candidates: Callable[[Words, int], Iterable[tuple[str, ...]]] = permutations,
) -> Pairs:
    """Every pair within the threshold, best first."""
    table = dict(zip(words, vectors, strict=True))
    near = [(x, y) for x, y in candidates(words, 2) if norm(table[x] - table[y]) <= threshold]
    return sorted(near, key=lambda p: scale(table[p[0]] - table[p[1]]) @ (table[b] - table[a]))


def disjoint(pairs: Pairs, *taken: str) -> Pairs:
    kept: Pairs = []
    for pair in pairs:
        if not set(pair) & {*taken, *(word for earlier in kept for word in earlier)}:
            kept.append(pair)
    return kept


@question.wrong(
    "You seem to rank by a dot product, which favours distant pairs. What makes it a cosine?"
)
def ranks_by_dot_product(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return disjoint(ranked(a, b, words, vectors, threshold, scale=np.asarray), a, b)[:count]


@question.wrong("a and b seem to be allowed in a pair. Which pair is then sure to be the best?")
def keeps_the_seed_words(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return disjoint(ranked(a, b, words, vectors, threshold))[:count]


@question.wrong(
    "A word can turn up in several of your pairs. What should taking a pair do to its words?"
)
def reuses_words(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return [p for p in ranked(a, b, words, vectors, threshold) if not {a, b} & set(p)][:count]


@question.wrong(
    "You seem to try each pair in one order only. Do (x, y) and (y, x) score the same?",
)
def one_order_only(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return disjoint(ranked(a, b, words, vectors, threshold, candidates=combinations), a, b)[:count]


@question.wrong(
    "You seem to cut the list to `count` before passing over pairs with a taken word. "
    "How many are left then?",
)
def cuts_before_filtering(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return disjoint(reuses_words(a, b, words, vectors, count, threshold))


@question.wrong("A word that was taken as an x seems able to come back as a y. Is it free again?")
def tracks_each_side_apart(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    kept: Pairs = []
    for x, y in reuses_words(a, b, words, vectors, len(words) ** 2, threshold):
        if all(x != left and y != right for left, right in kept):
            kept.append((x, y))
    return kept[:count]


@question.wrong(
    "A pair that you pass over seems to use up its words too. "
    "In the worked example, is 'aunt' still free after (king, aunt)?",
)
def skipped_pairs_use_words(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    listed = reuses_words(a, b, words, vectors, len(words) ** 2, threshold)
    first = {word: pair for pair in reversed(listed) for word in pair}
    return [(x, y) for x, y in listed if first[x] == first[y] == (x, y)][:count]


@question.wrong(
    "You seem to drop pairs with a low score. Is the threshold on a score, or on a distance?"
)
def drops_weak_pairs(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    leans = dict(
        zip(words, vectors @ unit([1, -1] @ vectors_of(words, vectors, a, b)), strict=True)
    )
    found = generate_pairs(a, b, words, vectors, count, threshold)
    return [(x, y) for x, y in found if leans[x] - leans[y] > 0.1]


@question.right
def sorts_then_filters(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> list[list[str]]:
    return [list(pair) for pair in disjoint(ranked(a, b, words, vectors, threshold), a, b)[:count]]


@question.right
def strikes_out_rows_and_columns(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    matrix = vectors.astype(np.float32)
    taken = [words.index(a), words.index(b)]
    lean = matrix @ (matrix[taken[0]] - matrix[taken[1]])
    distances = np.sqrt(np.maximum(2 - 2 * matrix @ matrix.T, 0))
    scores = np.where(distances < threshold, (lean[:, None] - lean) / (distances + 1e-8), -np.inf)
    np.fill_diagonal(scores, -np.inf)
    found: Pairs = []
    while True:
        scores[taken, :] = scores[:, taken] = -np.inf
        if len(found) == count or scores.max() == -np.inf:
            return found
        taken = list(divmod(int(scores.argmax()), len(words)))
        found.append((words[taken[0]], words[taken[1]]))


@question.right
def from_a_list_of_candidates(
    a: str, b: str, words: list[str], vectors: np.ndarray, count: int, threshold: float = 1.0
) -> list[tuple[str, str]]:
    seed = vectors[words.index(a)] - vectors[words.index(b)]
    seed = seed / np.linalg.norm(seed)
    others = [i for i, w in enumerate(words) if w not in (a, b)]
    candidates = []
    for i in others:
        for j in others:
            diff = vectors[i] - vectors[j]
            dist = np.linalg.norm(diff)
            if i != j and dist <= threshold:
                candidates.append((diff @ seed / dist, words[i], words[j]))
    taken, used = [], set()
    for _, x, y in sorted(candidates, reverse=True):
        if x not in used and y not in used:
            taken.append((x, y))
            used |= {x, y}
            if len(taken) == count:
                break
    return taken


@question.right
def with_a_distance_matrix(
    a: str, b: str, words: list[str], vectors: np.ndarray, count: int, threshold: float = 1.0
) -> list[tuple[str, str]]:
    ends = [words.index(a), words.index(b)]
    lean = vectors @ (vectors[ends[0]] - vectors[ends[1]])
    dist = cdist(vectors, vectors)
    np.fill_diagonal(dist, np.inf)
    score = (lean[:, None] - lean) / dist
    score[dist > threshold] = -np.inf
    np.fill_diagonal(score, -np.inf)
    found: list[tuple[str, str]] = []
    while len(found) < count:
        score[ends, :] = score[:, ends] = -np.inf
        if score.max() == -np.inf:
            break
        ends = list(divmod(int(score.argmax()), len(words)))
        found.append((words[ends[0]], words[ends[1]]))
    return found
