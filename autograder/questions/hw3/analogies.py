"""Cases for answering, scoring and generating analogies."""

from collections.abc import Callable
from itertools import permutations

import numpy as np

from autograder.questions.hw3 import checks
from autograder.questions.hw3.draws import Rng, orthonormal_rows, unit, unit_rows, until, vocabulary
from autograder.questions.model import Case, Kind, Property, Question
from solutions.hw3.analogies import analogy_accuracy, compute_analogy, generate_pairs

MARGIN = 0.02

ROYALS = ["man", "king", "woman", "queen", "apple"]
ROYAL_VECTORS = np.array(
    [[0.28, 0.96, 0.0], [0.28, 0.0, 0.96], [-0.28, 0.96, 0.0], [-0.8, 0.0, 0.6], [0.0, -1.0, 0.0]]
)


def compass(**degrees: float) -> tuple[list[str], np.ndarray]:
    """Words on the unit circle, at these angles."""
    angles = np.radians(list(degrees.values()))
    return list(degrees), np.column_stack([np.cos(angles), np.sin(angles)]).round(8)


def target_scores(vectors: np.ndarray) -> np.ndarray:
    """In these draws a, b and c are the first three rows, until the words are shuffled."""
    return vectors @ (vectors[1] - vectors[0] + vectors[2])


def has_clear_winner(scores: np.ndarray) -> bool:
    second, first = np.sort(scores)[-2:]
    return first - second > MARGIN


def inputs_lead(vectors: np.ndarray) -> bool:
    scores = target_scores(vectors)
    return scores[:3].min() > scores[3:].max() + MARGIN


def all_others_point_away(vectors: np.ndarray) -> bool:
    """The best dot product is below -1. Its cosine is well above -1, a fair mask for cosines."""
    scores = target_scores(vectors)
    best = scores[3:].max()
    return -1.8 < best < -1.1 and best > -0.9 * np.linalg.norm([-1, 1, 1] @ vectors[:3])


def other_formulas_disagree(vectors: np.ndarray) -> bool:
    a, b, c = vectors[:3]
    others = vectors[3:]
    shifted = (1 + others @ vectors[:3].T) / 2
    rivals = [
        others @ (a - b + c),
        others @ (a + b - c),
        others @ (a + b + c),
        others @ (b + c),
        others @ (b - a),
        others @ b,
        others @ c,
        np.abs(others @ (b - a + c)),
        unit(others - c) @ (b - a),
        shifted[:, 1] * shifted[:, 2] / (shifted[:, 0] + 1e-3),
    ]
    return all(rival.argmax() != target_scores(vectors)[3:].argmax() for rival in rivals)


def analogy(
    name: str,
    n: int,
    suits: Callable[[np.ndarray], object],
    huddle: float = 0.0,
    answer_row: int = -1,
    **options: bool,
) -> Kind:
    """`huddle` pulls the three inputs together."""

    def draw_vectors(rng: Rng) -> np.ndarray:
        vectors = unit_rows(rng, n, 4)
        vectors[:3] = unit(vectors[:3] + huddle * unit_rows(rng, 4))
        return vectors

    def draw(rng: Rng) -> Case:
        first = 3 if options.get("exclude_inputs", True) else 0
        vectors = until(
            lambda: draw_vectors(rng),
            lambda rows: has_clear_winner(target_scores(rows)[first:]) and suits(rows),
        )
        winner = first + target_scores(vectors)[first:].argmax()
        order = until(lambda: rng.permutation(n), lambda drawn: drawn[answer_row] == winner)
        words = vocabulary(rng, n)
        return Case(*words[:3], [words[row] for row in order], vectors[order], **options)

    return Kind(name, draw, draws=3)


def quiz(name: str, unknown_places: tuple[int, ...] = (), crowded: bool = False) -> Kind:
    """Eleven answerable questions, and one more with an unknown word in each of these places.

    No question is asked twice, and one expects the word that wins, but in the other case.
    """

    def draw(rng: Rng) -> Case:
        *words, unknown = vocabulary(rng, 13)
        vectors = unit_rows(rng, 12, 5)
        spellings = {
            word.lower(): [w for w in words if w.lower() == word.lower()] for word in words
        }
        twins = {x: y for both in spellings.values() for x, y in permutations(both, 2)}
        asked: set[frozenset[int]] = set()

        def suits(order: np.ndarray) -> bool:
            scores = target_scores(vectors[order])
            input_leads = scores[:3].max() > scores[3:].max() + MARGIN
            is_new = frozenset(order[:3]) not in asked
            return is_new and has_clear_winner(scores[3:]) and input_leads == crowded

        def question(right: bool) -> list[str]:
            order = until(lambda: rng.permutation(12), suits)
            asked.add(frozenset(order[:3]))
            ranked = order[3:][np.argsort(-target_scores(vectors[order])[3:])]
            return [words[row] for row in (*order[:3], ranked[0 if right else 1])]

        *inputs, winner = until(lambda: question(right=True), lambda drawn: drawn[3] in twins)
        right_count = int(rng.integers(2, 10))
        questions = [question(right=number < right_count) for number in range(10)]
        questions.append([*inputs, twins[winner]])
        for place in unknown_places:
            questions.append(question(right=True))
            questions[-1][place] = unknown
        order = rng.permutation(len(questions))
        return Case([tuple(questions[number]) for number in order], words, vectors)

    return Kind(name, draw, draws=3)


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


QUESTIONS = [
    Question(
        answer=compute_analogy,
        points=4,
        public={
            "the worked example": Case("man", "king", "woman", ROYALS, ROYAL_VECTORS),
            "inputs allowed": Case(
                "man", "king", "woman", ROYALS, ROYAL_VECTORS, exclude_inputs=False
            ),
            "all three inputs are near": Case(
                "a", "b", "c", *compass(a=0, b=-10, c=25, far=100, near=60)
            ),
            "c is the nearest": Case("a", "b", "c", *compass(a=0, b=10, c=90, x=150, y=200)),
            "every other word points away": Case(
                "a", "b", "c", *compass(x=200, a=0, b=30, c=-20, y=130)
            ),
            "every other word points far away": Case(
                "a", "b", "c", *compass(x=170, a=180, b=30, c=-20, y=130)
            ),
            "many near words": Case(
                "a", "b", "c", *compass(a=0, b=50, c=100, u=75, v=110, w=128, x=165, y=300, z=20)
            ),
        },
        hidden=[
            analogy("many near words", 24, other_formulas_disagree),
            analogy("all three inputs are near", 9, inputs_lead, huddle=3, answer_row=0),
            analogy("every other word points away", 6, all_others_point_away, answer_row=3),
            analogy(
                "inputs allowed, and b is the nearest",
                8,
                lambda vectors: target_scores(vectors).argmax() == 1,
                exclude_inputs=False,
            ),
            analogy(
                "inputs allowed, and c is the nearest",
                7,
                lambda vectors: target_scores(vectors).argmax() == 2,
                exclude_inputs=False,
            ),
            analogy(
                "inputs allowed, but another word is nearer",
                10,
                lambda vectors: target_scores(vectors).argmax() > 2,
                exclude_inputs=False,
            ),
        ],
        hint="Score every word against b - a + c, rule out the inputs if asked, and return the "
        "best word itself.",
    ),
    Question(
        answer=analogy_accuracy,
        points=3,
        public={
            "the worked example": Case(
                [
                    ("man", "king", "woman", "queen"),
                    ("man", "king", "woman", "apple"),
                    ("man", "king", "girl", "princess"),
                ],
                ROYALS,
                ROYAL_VECTORS,
            ),
            "every word is known": Case(
                [
                    ("man", "king", "woman", "queen"),
                    ("woman", "queen", "man", "king"),
                    ("king", "man", "queen", "apple"),
                ],
                ROYALS,
                ROYAL_VECTORS,
            ),
            "two words differ only in case": Case(
                [("man", "king", "woman", "Queen"), ("woman", "queen", "man", "king")],
                [*ROYALS[:4], "Queen"],
                ROYAL_VECTORS,
            ),
            "only the answer is unknown": Case(
                [("man", "king", "woman", "Queen"), ("man", "king", "woman", "queen")],
                ROYALS,
                ROYAL_VECTORS,
            ),
        },
        hidden=[
            quiz("every word is known"),
            quiz("an input is the nearest word", crowded=True),
            quiz("unknown inputs", unknown_places=(0, 1, 2)),
            quiz("unknown answers", unknown_places=(3, 3)),
        ],
        hint="Drop the questions that cannot be asked first. What do you divide by after that?",
    ),
    Question(
        answer=generate_pairs,
        points=5,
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
    ),
]
