"""Lab 5's embeddings, debiased and scored here so that no HW3 answer is shipped.

The repeated trainings also happen here, to keep Run All short. With a course's own vectors, a WEAT
test that lacks over half of a word list is left out.

Tests check these findings on five toy corpora. The probe survives hard debiasing in all three
planted worlds, and augmentation in two. Soft debiasing's objective pulls he towards she, while a
map fitted by regression removes as much bias and keeps them apart. A screener's gap does not follow
WEAT: hard debiasing reverses it.
"""

import io
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from shared.data import toy_vocabulary as toy
from shared.data.real_vectors import real_embedding
from shared.data.toy_corpus import WORLDS, toy_corpus, toy_embedding, train_toy_embedding
from shared.data.wordlists import toy_weat_test, word_lists
from shared.embeddings import Embedding
from shared.embeddings.soften import fit_soft_transform
from solutions.hw3.analogies import analogy_accuracy
from solutions.hw3.debias import hard_debias
from solutions.hw3.geometry import bias_subspace
from solutions.lab5.augmentation import augment_corpus
from solutions.lab5.demos.repeats import save_repeats
from solutions.lab5.demos.specimens import Key, Specimen, changes, save_specimens
from solutions.lab5.demos.studies import neutral_words
from solutions.lab5.soft import soft_gradient, soft_objective

SOFT_WEIGHT = 30.0
CONTROL_CORPORA = 30
AUGMENTED_CORPORA = 5  # of each planted world
MIN_NEUTRAL_WORDS = 20
ANALOGY_QUESTIONS = 500  # at most, of a real vocabulary's thousands


def build_assets(vectors: Embedding | None) -> dict[str, bytes]:
    # The last bits of a threaded product depend on the number of threads.
    with threadpool_limits(1):
        return {
            "real.npz": real_file(vectors),
            "worlds.npz": save_specimens(toy_specimens(seed=0)),
            "repeats.npz": save_repeats(toy_repeats()),
        }


def toy_repeats() -> dict[str, list[Embedding]]:
    """Return WEAT's words in many controls, and the occupations in augmented planted worlds."""
    words = toy_weat_test("names").words
    repeats = {
        "control": [toy_embedding("control", seed).subset(words) for seed in range(CONTROL_CORPORA)]
    }
    for world in WORLDS:
        if world != "control":
            repeats[f"{world}, augmented"] = [
                augmented_embedding(toy_corpus(world, seed)).subset(toy.OCCUPATIONS)
                for seed in range(AUGMENTED_CORPORA)
            ]
    return repeats


def augmented_embedding(corpus: list[list[str]]) -> Embedding:
    """Return the vectors of a toy corpus that is augmented with the full swap list."""
    return train_toy_embedding(augment_corpus(corpus, toy.WORD_PAIRS + toy.NAME_PAIRS))


def real_file(vectors: Embedding | None) -> bytes:
    """Return the file from which `load_specimens` rebuilds these vectors, or the bundled ones."""
    arrays: dict[str, Any] = {}
    if vectors is None:
        original = real_embedding()
    else:
        # They are rounded before debiasing, so that the ties which it makes stay exact.
        rounded = vectors.vectors.astype("<f4")
        original = vectors.with_vectors(rounded)
        arrays |= {"words": vectors.words, "vectors": rounded, "source": vectors.source}
    before, after = real_specimens(original).values()
    arrays |= {
        "basis": before.basis,
        "analogy_scores": [before.analogy_score, after.analogy_score],
        **changes(original, after.embedding, before.basis),
    }
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def toy_specimens(seed: int) -> dict[Key, Specimen]:
    """Return the embedding of every toy world under every method."""
    specimens = {}
    for world in WORLDS:
        corpus = toy_corpus(world, seed)
        original = train_toy_embedding(corpus)
        augmented = augmented_embedding(corpus)
        before, after = gender_subspace(original), gender_subspace(augmented)
        methods = {
            "original": (original, before),
            "hard": (hard_debiased(original, before), before),
            "soft": (soft_debiased(original, before, SOFT_WEIGHT), before),
            "augmented": (augmented, after),
            "augmented + hard": (hard_debiased(augmented, after), after),
        }
        for method, (embedding, basis) in methods.items():
            questions = word_lists(embedding).analogy_questions
            specimens[world, method] = Specimen(embedding, basis, _score(embedding, questions))
    return specimens


def real_specimens(original: Embedding) -> dict[Key, Specimen]:
    """Return a real embedding before and after hard debiasing."""
    neutral = neutral_words(original)
    if len(neutral) < MIN_NEUTRAL_WORDS:
        raise ValueError(
            f"Lab 5 needs {MIN_NEUTRAL_WORDS} neutral words, but {original.source} has "
            f"{len(neutral)}. Use vectors with a larger English vocabulary."
        )
    questions = word_lists(original).analogy_questions
    questions = questions[:: len(questions) // ANALOGY_QUESTIONS + 1]
    basis = gender_subspace(original)
    methods = {"original": original, "hard": hard_debiased(original, basis)}
    return {
        ("real", method): Specimen(embedding, basis, _score(embedding, questions))
        for method, embedding in methods.items()
    }


def gender_subspace(embedding: Embedding) -> np.ndarray:
    pairs = word_lists(embedding).definitional_pairs
    return bias_subspace(np.array([embedding.rows(pair) for pair in pairs]))


def hard_debiased(embedding: Embedding, basis: np.ndarray) -> Embedding:
    lists = word_lists(embedding)
    return embedding.with_vectors(
        hard_debias(
            embedding.words, embedding.vectors, basis, lists.specific_words, lists.equality_sets
        )
    )


def soft_debiased(embedding: Embedding, basis: np.ndarray, weight: float) -> Embedding:
    neutral = embedding.rows(neutral_words(embedding))
    transform = fit_soft_transform(
        soft_objective, soft_gradient, embedding.vectors, neutral, basis, weight
    )
    return embedding.with_vectors(embedding.vectors @ transform.T)


def _score(embedding: Embedding, questions: list[tuple[str, str, str, str]]) -> float:
    if not questions:
        return float("nan")
    return analogy_accuracy(questions, embedding.words, embedding.vectors)
