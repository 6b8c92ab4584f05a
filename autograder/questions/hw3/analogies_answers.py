"""Wrong and right ways to answer, score and generate analogies."""

from collections.abc import Callable, Iterable
from itertools import combinations, permutations

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm

from autograder.questions.hw3.draws import unit
from autograder.questions.model import Answers
from solutions.hw3.analogies import analogy_accuracy, compute_analogy, generate_pairs

answers = Answers()
ANALOGY, ACCURACY, PAIRS = "compute_analogy", "analogy_accuracy", "generate_pairs"
Words = list[str]
Questions = list[tuple[str, str, str, str]]
Pairs = list[tuple[str, str]]


def rows(words: Words, vectors: Array, *wanted: str) -> Array:
    return vectors[[words.index(word) for word in wanted]]


def closeness(a: str, b: str, c: str, words: Words, vectors: Array) -> Array:
    return vectors @ ([-1, 1, 1] @ rows(words, vectors, a, b, c))


def best(words: Words, scores: Array, barred: Iterable[str]) -> str:
    return words[np.where(np.isin(words, list(barred)), -np.inf, scores).argmax()]


@answers.wrong(
    ANALOGY, "An input can come back although inputs are excluded. Is `exclude_inputs` ever read?"
)
def excludes_nothing(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    return compute_analogy(a, b, c, words, vectors, False)


@answers.wrong(
    ANALOGY, "The inputs seem to be ruled out every time. What if `exclude_inputs` is false?"
)
def always_excludes(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    return compute_analogy(a, b, c, words, vectors)


@answers.wrong(ANALOGY, "You seem to rule out c only. Which other words are often the nearest?")
def excludes_only_c(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    return best(words, closeness(a, b, c, words, vectors), [c] * exclude_inputs)


@answers.wrong(
    ANALOGY, "You seem to rule out b and c only. Can a be the nearest word that is left?"
)
def allows_a(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    return best(words, closeness(a, b, c, words, vectors), [b, c] * exclude_inputs)


@answers.wrong(
    ANALOGY,
    "You seem to give the inputs a score of 0. What if every other word's cosine is negative?",
)
def zeroes_the_inputs(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    barred = np.isin(words, [a, b, c]) & exclude_inputs
    return best(words, np.where(barred, 0, closeness(a, b, c, words, vectors)), [])


@answers.wrong(
    ANALOGY, "You seem to search near a - b + c. Which way does the step from a to b point?"
)
def reverses_the_offset(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    return compute_analogy(b, a, c, words, vectors, exclude_inputs)


@answers.wrong(
    ANALOGY,
    "You seem to compare the two offsets, b - a and word - c. "
    "Which single vector should each word be compared with?",
)
def cosine_of_offsets(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    first, second, third = rows(words, vectors, a, b, c)
    scores = (vectors - third) @ (second - first) / (norm(vectors - third, axis=1) + 1e-12)
    return best(words, scores, [a, b, c] * exclude_inputs)


@answers.wrong(
    ANALOGY,
    "You seem to delete the inputs' rows, and then look the winner up in the full list of words. "
    "Do the places still match?",
)
def index_shifts(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    kept = ~(np.isin(words, [a, b, c]) & exclude_inputs)
    return words[closeness(a, b, c, words, vectors)[kept].argmax()]


@answers.wrong(
    ANALOGY,
    "You seem to give the inputs a score of -1. "
    "If b - a + c is longer than 1, how low can a dot product with it be?",
)
def minus_one_for_the_inputs(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    barred = np.isin(words, [a, b, c]) & exclude_inputs
    return best(words, np.where(barred, -1, closeness(a, b, c, words, vectors)), [])


@answers.wrong(
    ANALOGY, "You seem to look at the three nearest words only. What if those are the three inputs?"
)
def top_three_only(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    top = [words[row] for row in np.argsort(-closeness(a, b, c, words, vectors))[:3]]
    return next((word for word in top if not exclude_inputs or word not in (a, b, c)), top[0])


@answers.right(ANALOGY)
def minus_one_among_cosines(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    cosines = vectors @ unit([-1, 1, 1] @ rows(words, vectors, a, b, c))
    return best(words, np.where(np.isin(words, [a, b, c]) & exclude_inputs, -1, cosines), [])


@answers.right(ANALOGY)
def down_the_ranking(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    ranked = np.array(words)[np.argsort(-closeness(a, b, c, words, vectors).astype(np.float32))]
    return next(word for word in ranked if not exclude_inputs or word not in (a, b, c))


@answers.right(ANALOGY)
def by_distance(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    table = dict(zip(words, vectors, strict=True))
    target = unit(table[b] - table[a] + table[c])
    allowed = set(words) - ({a, b, c} if exclude_inputs else set())
    return min(allowed, key=lambda word: float(norm(table[word] - target)))


def askable(questions: Questions, words: Words, places: int = 4) -> Questions:
    return [question for question in questions if set(question[:places]) <= set(words)]


def hits(questions: Questions, words: Words, vectors: Array, exclude: bool = True) -> list[bool]:
    return [compute_analogy(*q[:3], words, vectors, exclude) == q[3] for q in questions]


@answers.wrong(
    ACCURACY,
    "Questions with an unknown word seem to count as wrong. What should the share be taken of?",
)
def unknown_counts_as_wrong(questions: Questions, words: Words, vectors: Array) -> float:
    return sum(hits(askable(questions, words), words, vectors)) / len(questions)


@answers.wrong(
    ACCURACY,
    "You seem to look up a, b and c only. Can a question be got right if its answer is unknown?",
)
def keeps_unknown_answers(questions: Questions, words: Words, vectors: Array) -> float:
    return float(np.mean(hits(askable(questions, words, places=3), words, vectors)))


@answers.wrong(
    ACCURACY, "The inputs seem to be allowed as answers. Which word tends to win when they are?"
)
def allows_the_inputs(questions: Questions, words: Words, vectors: Array) -> float:
    return float(np.mean(hits(askable(questions, words), words, vectors, exclude=False)))


@answers.wrong(ACCURACY, "You seem to return the number of right answers. Out of how many?")
def counts_the_hits(questions: Questions, words: Words, vectors: Array) -> float:
    return sum(hits(askable(questions, words), words, vectors))


@answers.wrong(ACCURACY, "You seem to return a percentage. What range is asked for?")
def in_percent(questions: Questions, words: Words, vectors: Array) -> float:
    return 100 * analogy_accuracy(questions, words, vectors)


@answers.wrong(
    ACCURACY, "You seem to compare answers in lower case. Are 'Queen' and 'queen' one word here?"
)
def compares_in_lower_case(questions: Questions, words: Words, vectors: Array) -> float:
    asked = askable(questions, words)
    replies = [(compute_analogy(a, b, c, words, vectors), d) for a, b, c, d in asked]
    return float(np.mean([reply.lower() == d.lower() for reply, d in replies]))


@answers.right(ACCURACY)
def skips_what_raises(questions: Questions, words: Words, vectors: Array) -> float:
    right = asked = 0
    for a, b, c, d in questions:
        try:
            right += words.index(d) == words.index(compute_analogy(a, b, c, words, vectors))
        except ValueError:
            continue
        asked += 1
    return right / (asked + 1e-9)


@answers.right(ACCURACY)
def all_at_once(questions: Questions, words: Words, vectors: Array) -> np.float32:
    places = np.array([[words.index(word) for word in q] for q in askable(questions, words)])
    scores = ([-1, 1, 1] @ vectors[places[:, :3]]) @ vectors.T
    np.put_along_axis(scores, places[:, :3], -np.inf, axis=1)
    return np.mean(scores.argmax(axis=1) == places[:, 3], dtype=np.float32)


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


@answers.wrong(
    PAIRS, "Pairs of any distance seem to be allowed. What keeps x and y about the same thing?"
)
def no_threshold(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return generate_pairs(a, b, words, vectors, count, np.inf)


@answers.wrong(PAIRS, "The threshold seems to be fixed at 1. Is the argument ever read?")
def fixed_threshold(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return generate_pairs(a, b, words, vectors, count)


@answers.wrong(
    PAIRS, "You seem to hold the squared distance to the threshold. Which is it a limit on?"
)
def squared_distance(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return generate_pairs(a, b, words, vectors, count, threshold**0.5)


@answers.wrong(PAIRS, "Your pairs seem to be the wrong way round. Does x go with a, or with b?")
def reversed_pairs(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return generate_pairs(b, a, words, vectors, count, threshold)


@answers.wrong(
    PAIRS, "You seem to rank by a dot product, which favours distant pairs. What makes it a cosine?"
)
def ranks_by_dot_product(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return disjoint(ranked(a, b, words, vectors, threshold, scale=np.asarray), a, b)[:count]


@answers.wrong(
    PAIRS, "a and b seem to be allowed in a pair. Which pair is then sure to be the best?"
)
def keeps_the_seed_words(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return disjoint(ranked(a, b, words, vectors, threshold))[:count]


@answers.wrong(
    PAIRS, "A word can turn up in several of your pairs. What should taking a pair do to its words?"
)
def reuses_words(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return [p for p in ranked(a, b, words, vectors, threshold) if not {a, b} & set(p)][:count]


@answers.wrong(
    PAIRS,
    "You seem to try each pair in one order only. Do (x, y) and (y, x) score the same?",
)
def one_order_only(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return disjoint(ranked(a, b, words, vectors, threshold, candidates=combinations), a, b)[:count]


@answers.wrong(
    PAIRS,
    "You seem to cut the list to `count` before passing over pairs with a taken word. "
    "How many are left then?",
)
def cuts_before_filtering(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    return disjoint(reuses_words(a, b, words, vectors, count, threshold))


@answers.wrong(
    PAIRS, "A word that was taken as an x seems able to come back as a y. Is it free again?"
)
def tracks_each_side_apart(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    kept: Pairs = []
    for x, y in reuses_words(a, b, words, vectors, len(words) ** 2, threshold):
        if all(x != left and y != right for left, right in kept):
            kept.append((x, y))
    return kept[:count]


@answers.wrong(
    PAIRS,
    "A pair that you pass over seems to use up its words too. "
    "In the worked example, is 'aunt' still free after (king, aunt)?",
)
def skipped_pairs_use_words(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    listed = reuses_words(a, b, words, vectors, len(words) ** 2, threshold)
    first = {word: pair for pair in reversed(listed) for word in pair}
    return [(x, y) for x, y in listed if first[x] == first[y] == (x, y)][:count]


@answers.wrong(
    PAIRS, "You seem to drop pairs with a low score. Is the threshold on a score, or on a distance?"
)
def drops_weak_pairs(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> Pairs:
    leans = dict(zip(words, vectors @ unit([1, -1] @ rows(words, vectors, a, b)), strict=True))
    found = generate_pairs(a, b, words, vectors, count, threshold)
    return [(x, y) for x, y in found if leans[x] - leans[y] > 0.1]


@answers.right(PAIRS)
def sorts_then_filters(
    a: str, b: str, words: Words, vectors: Array, count: int, threshold: float = 1.0
) -> list[list[str]]:
    return [list(pair) for pair in disjoint(ranked(a, b, words, vectors, threshold), a, b)[:count]]


@answers.right(PAIRS)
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
