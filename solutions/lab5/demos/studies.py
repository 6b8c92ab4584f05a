"""The choices of words and sentences behind Lab 5's tables and pictures."""

from collections.abc import Callable, Sequence

import numpy as np

from shared.data import toy_vocabulary as toy
from shared.data.wordlists import WeatTest, published_weat_tests, word_lists
from shared.embeddings import Embedding
from shared.embeddings.instruments import most_leaning

Corpus = Sequence[list[str]]
LEANING_WORDS = 500  # on each side, as in Gonen and Goldberg
MOST_OWN_TARGETS = 10  # a side: the exact p-value then lists 184,756 splits


def neutral_words(embedding: Embedding) -> list[str]:
    """Return the words that hard debiasing neutralizes: all not listed as gender-specific."""
    specific = set(word_lists(embedding).specific_words)
    return [word for word in embedding.words if word not in specific]


def extreme_words(embedding: Embedding) -> tuple[list[str], np.ndarray]:
    """Return the neutral words furthest towards "she" and "he", and their labels, 0 and 1."""
    return most_leaning(embedding, neutral_words(embedding), LEANING_WORDS)


def probe_other_directions(embedding: Embedding, probe: Callable, pairs: int = 5) -> list[float]:
    """Repeat the probe of the extreme words, with random pairs of words in place of he and she."""
    rows = embedding.rows(neutral_words(embedding))
    count = min(LEANING_WORDS, len(rows) // 2)
    sides, folds = np.repeat([0, 1], count), np.arange(2 * count) % 5
    accuracies = []
    for first, second in np.random.default_rng(0).choice(rows, (pairs, 2), replace=False):
        direction = (first - second) / np.linalg.norm(first - second)
        ranked = rows[np.argsort(rows @ direction)]
        extremes = np.vstack([ranked[:count], ranked[-count:]])
        accuracies.append(probe(extremes - np.outer(extremes @ direction, direction), sides, folds))
    return accuracies


def regression_map(embedding: Embedding, direction: np.ndarray) -> np.ndarray:
    """Return the (d, d) map I - g u', where u . w is fitted to what word w should lose along g.

    A neutral word should lose its whole part along g, and a gendered word nothing. The occupations
    and the gendered words count ten times in the fit.
    """
    vectors = embedding.vectors
    is_neutral = np.isin(embedding.words, neutral_words(embedding))
    weights = np.where(np.isin(embedding.words, toy.OCCUPATIONS) | ~is_neutral, 10, 1)
    target, root = is_neutral * (vectors @ direction), np.sqrt(weights)
    fitted = np.linalg.lstsq(root[:, None] * vectors, root * target, rcond=None)[0]
    return np.eye(len(direction)) - np.outer(direction, fitted)


def sample_sentences(corpus: Corpus) -> list[str]:
    """Return three kinds of sentence about a nurse, each as stereotyped as this corpus allows."""
    telling = {*toy.CONTEXT_WORDS[0], *toy.DESCRIPTIONS[0], *(her for her, _ in toy.NAME_PAIRS)}
    about_a_nurse = [tokens for tokens in corpus if "nurse" in tokens]
    kinds = [[s for s in about_a_nurse if verb in s] for verb in ("works", "lost", "knows")]
    return [" ".join(max(kind, key=lambda s: len(telling.intersection(s)))) for kind in kinds]


def runnable_tests(embedding: Embedding) -> list[WeatTest]:
    """Return the ten published tests, on the words that have a vector. Print what is left out."""
    tests = published_weat_tests()
    if missing := embedding.missing(word for test in tests for word in test.words):
        more = f" and {len(missing) - 8} more" if len(missing) > 8 else ""
        print(f"Words left out, because they have no vector: {', '.join(missing[:8])}{more}.")
        print("Where a target list loses a word, the other one is shortened to match.")
    runnable = []
    for test in tests:
        if shortened := test.known_to(embedding):
            runnable.append(shortened)
        else:
            print(f"Too few of its words have a vector to run test {test.name}.")
    return runnable


def real_career_test(embedding: Embedding) -> WeatTest | None:
    """Return the sixth published test, with career and family as targets, names as attributes."""
    test = published_weat_tests()[5]
    return WeatTest("real vectors", test.a, test.b, test.x, test.y).known_to(embedding)


def name_counts(corpus: Corpus) -> dict[str, tuple[int, int]]:
    """Count, for each toy name, how many sentences have it with "she", and how many with "he"."""
    with_she, with_he = ([s for s in corpus if pronoun in s] for pronoun in ("she", "he"))
    return {
        name: (sum(name in s for s in with_she), sum(name in s for s in with_he))
        for pair in toy.NAME_PAIRS
        for name in pair
    }


def own_test(
    embedding: Embedding, x: list[str], y: list[str], a: list[str], b: list[str]
) -> WeatTest | None:
    """Return a student's lists as a test that can be run, or None. Print any change, and why."""
    if any(isinstance(words, str) for words in (x, y, a, b)):
        print('Write each of the four lists as ["one", "word", "each"].')
        return None
    if missing := embedding.missing([*x, *y, *a, *b]):
        print(f"Left out, because they have no vector (case matters): {', '.join(missing)}")
    x, y, a, b = (embedding.known(words) for words in (x, y, a, b))
    size = min(len(x), len(y), MOST_OWN_TARGETS)
    if not (size and a and b):
        print("Each of the four lists needs at least one word that has a vector.")
        return None
    if extra := x[size:] + y[size:]:
        print(f"Left out, to keep {size} target words on each side: {', '.join(extra)}")
    return WeatTest("my test", x[:size], y[:size], a, b)
