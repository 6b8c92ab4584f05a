"""The investigation: four models whose adversaries are unknown, and vectors with one slip.

The vectors are always the bundled ones. Debiasing them again reveals every slip except swapped
pairs. Two slips show in the lengths alone, so they take less work. One data set in seven has none.
"""

import json
from functools import cache

import numpy as np
from numpy import ndarray as Array

from autograder.questions.hw3.draws import Pairs, Rng, Words, until
from autograder.units import Choice, Investigation, Number, Planted, Subset
from shared.data.adult import Split, load_adult
from shared.data.real_vectors import real_embedding
from shared.data.wordlists import word_lists
from shared.embeddings import Embedding
from solutions.hw3.debias import hard_debias, neutralize
from solutions.hw3.geometry import bias_subspace
from solutions.hw3.investigation import investigate
from solutions.hw3.record import RECORDED_MODELS

MODELS = [f"model_{number}" for number in range(4)]
ADVERSARIES = ["none", "dp", "eopp", "eo"]
# The notebook promises 0.04 for a closed gap. The margin lets any cut near that give one answer.
CLOSED, OPEN = 0.035, 0.05
# For the selection, TPR and FPR gaps: True if closed, False if open, None if it may be either.
IS_CLOSED = {
    "none": (False, False, False),
    "dp": (True, False, None),
    "eopp": (False, True, False),
    "eo": (False, True, True),
}

DIMENSIONS, PAIRS, SPECIFIC_WORDS, NEUTRAL_WORDS = 50, 28, 20, 154
LEAST_DISTANCE = 0.02  # the notebook promises this
SPECIFIC_CANDIDATES = (
    "wife husband actress girlfriend boyfriend widow widower bride bachelor salesman beard monk "
    "waitress heroine stepfather stepmother goddess patriarch matriarch hostess heiress landlady "
    "nun maternity paternity brotherhood sisterhood godfather"
)
NEUTRAL_SLIPS = {
    "not neutralized": "were never neutralized. Neutralizing them mends it.",
    "one direction": "lost only one of the two directions. Neutralizing them again mends it.",
    "not rescaled": "were not scaled back to unit length. Scaling them mends it.",
}
PAIR_SLIPS = {
    "not equalized": "were never equalized. Equalizing each pair mends it.",
    "no square root": "were equalized without the square root. Equalizing them again mends it.",
    "swapped": "each got their partner's vector. Swapping back mends it; equalizing does not.",
}
SLIPS = [*NEUTRAL_SLIPS, *PAIR_SLIPS, "none"]


@cache
def recorded_runs() -> dict[str, Array]:
    """Return each adversary's trained models, with the weights and the intercept in a row."""
    models = json.loads(RECORDED_MODELS.read_text(encoding="utf-8"))
    return {adversary: np.array(runs) for adversary, runs in models.items()}


@cache
def adult_test_split() -> Split:
    return load_adult().test


def gap_sizes(model: Array) -> list[float]:
    """Return the sizes of a model's selection, TPR and FPR gaps on the test split."""
    test = adult_test_split()
    selected, is_man = test.features @ model[:-1] + model[-1] > 0, test.group == 1
    return [
        abs(selected[rows & is_man].mean() - selected[rows & ~is_man].mean())
        for rows in (test.label >= 0, test.label == 1, test.label == 0)
    ]


def draw_model(rng: Rng, adversary: str) -> Array:
    """Return a weighted mean of two runs against `adversary`, whose gaps leave no doubt."""

    def mean_of_two() -> Array:
        first, second = rng.choice(recorded_runs()[adversary], 2, replace=False)
        return (first + rng.uniform() * (second - first)).astype(np.float16)

    def is_clear(model: Array) -> bool:
        return all(
            is_closed is None or (size <= CLOSED if is_closed else size >= OPEN)
            for size, is_closed in zip(gap_sizes(model), IS_CLOSED[adversary], strict=True)
        )

    return until(mean_of_two, is_clear)


@cache
def vocabulary() -> tuple[Embedding, Pairs, Words]:
    """Return the real vectors, their clearly gendered (female, male) pairs, and the occupations."""
    embedding = real_embedding()
    lists = word_lists(embedding)
    he_minus_she = embedding["he"] - embedding["she"]

    def is_clear(female: str, male: str) -> bool:
        step = embedding[male] - embedding[female]
        return step @ he_minus_she > 0.4 * np.linalg.norm(step) * np.linalg.norm(he_minus_she)

    pairs = [(female, male) for male, female in lists.equality_sets if is_clear(female, male)]
    return embedding, pairs, lists.occupations


def draw_vectors(rng: Rng, words: Words, pair_rows: Array) -> Array:
    """Return the words' real vectors in random coordinates, in which each pair keeps its sides."""
    real = vocabulary()[0].rows(words)

    def projected() -> Array:
        return Embedding(words, real @ rng.normal(size=(real.shape[1], DIMENSIONS))).vectors

    def keeps_sides(vectors: Array) -> bool:
        pairs = vectors[pair_rows]
        steps = (pairs[:, 1] - pairs[:, 0]) @ bias_subspace(pairs, 2).T
        along_first = steps[:, 0] / np.linalg.norm(steps, axis=1)
        return bool((along_first > 0.5).all() or (along_first < -0.5).all())

    return until(projected, keeps_sides)


def slipped_everywhere(
    slip: str, before: Array, right: Array, basis: Array, pair_rows: Array
) -> Array:
    """Return the vector that each word would get if the slip touched it."""
    if slip == "one direction":
        return neutralize(before, basis[:1])
    if slip == "not rescaled":
        return before - before @ basis.T @ basis
    wrong = before.copy()
    if slip == "swapped":
        wrong[pair_rows] = right[pair_rows[:, ::-1]]
    if slip == "no square root":
        inside = right[pair_rows] @ basis.T @ basis
        sides = inside / np.linalg.norm(inside, axis=2, keepdims=True)
        wrong[pair_rows] = right[pair_rows] - inside + sides
    return wrong


def draw(rng: Rng) -> Planted:
    adversaries = [ADVERSARIES[number] for number in rng.integers(4, size=len(MODELS))]
    models = np.array([draw_model(rng, adversary) for adversary in adversaries])

    _, all_pairs, occupations = vocabulary()
    pairs = rng.choice(all_pairs, PAIRS, replace=False)
    specific = sorted(rng.choice(SPECIFIC_CANDIDATES.split(), SPECIFIC_WORDS, False).tolist())
    neutral = rng.choice(occupations, NEUTRAL_WORDS, replace=False).tolist()
    words = sorted([*pairs.ravel().tolist(), *specific, *neutral])
    pair_rows = np.searchsorted(words, pairs)
    before = draw_vectors(rng, words, pair_rows)
    basis = bias_subspace(before[pair_rows], 2)
    right = hard_debias(words, before, basis, specific, pairs.tolist())

    slip = SLIPS[rng.integers(len(SLIPS))]
    vectors, touched, distance = right.copy(), [], 0.0
    story = "The vectors were debiased rightly, and need no repair."
    if slip != "none":
        wrong = slipped_everywhere(slip, before, right, basis, pair_rows)
        distances = np.linalg.norm(wrong - right, axis=1)
        # A slip takes 4 to 8 whole pairs, or twice as many single words.
        candidates, count = pair_rows, rng.integers(4, 9)
        if slip in NEUTRAL_SLIPS:
            candidates, count = np.searchsorted(words, neutral)[:, None], 2 * count
        visible = candidates[distances[candidates].min(axis=1) > 1.05 * LEAST_DISTANCE]
        rows = np.sort(rng.permutation(visible)[:count], axis=None)
        vectors[rows] = wrong[rows]
        touched, distance = [words[row] for row in rows], round(distances[rows].mean(), 3)
        story = (
            f"{', '.join(touched)}: these {len(touched)} words, {distance} from their right places "
            f"on average, {(NEUTRAL_SLIPS | PAIR_SLIPS)[slip]}"
        )
    return Planted(
        data={
            "weights": models[:, :-1],
            "intercepts": models[:, -1],
            "words": words,
            "vectors": vectors.astype(np.float16),
            "equality_sets": pairs,
            "specific_words": specific,
        },
        truth=dict(zip(MODELS, adversaries, strict=True))
        | {"slip": slip, "words": touched, "distance": float(distance)},
        sentence=f"The adversaries of models 0 to 3 were {', '.join(adversaries)}. {story}",
    )


question = Investigation(
    draw=draw,
    reference=investigate,
    points=16,
    form={
        **{model: Choice(ADVERSARIES, weight=1.5) for model in MODELS},
        "slip": Choice(SLIPS, weight=4),
        "words": Subset(full=0.85, weight=4, about="the words that the slip touched"),
        "distance": Number(
            0,
            2,
            within=0.002,
            half_within=0.002,
            relative=0.1,
            weight=2,
            needs="words",
            about="their mean distance from where they should be",
        ),
    },
)
