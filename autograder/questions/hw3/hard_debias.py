"""hard_debias: its cases, known mistakes and other right answers."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray as Array

from autograder.questions.hw3 import checks
from autograder.questions.hw3.common.debiasing import (
    PLANE,
    THREE_WORDS,
    X_AXIS,
    is_partly_inside,
    is_spread,
)
from autograder.questions.hw3.draws import (
    Rng,
    Sets,
    Words,
    orthonormal_rows,
    unit_rows,
    until,
    vocabulary,
)
from autograder.questions.hw3.equalize import all_sides_at_once
from autograder.questions.hw3.neutralize import all_rows_at_once
from autograder.units import Case, Kind, Property, Question
from solutions.hw3.debias import equalize, hard_debias, neutralize

WORDS = ["nurse", "she", "he", "beard", "aunt", "Beard"]

VECTORS = np.array(
    [
        [0.6, 0.8, 0.0],
        [0.8, 0.0, 0.6],
        [-0.6, 0.48, 0.64],
        [-0.8, 0.6, 0.0],
        [0.28, 0.0, 0.96],
        [-0.6, 0.0, 0.8],
    ]
)


def whole(name: str, k: int, specific: Sequence[int], sets: Sequence[Sequence[int]]) -> Kind:
    """Nine words. The lists hold places in a shuffle of them; places from 9 on are unknown."""

    def draw(rng: Rng) -> Case:
        names, basis = vocabulary(rng, 12), orthonormal_rows(rng, k, 6)
        complete = [list(members) for members in sets if max(members) < 9]
        vectors = until(
            lambda: unit_rows(rng, 9, 6),
            lambda rows: (
                is_partly_inside(rows, basis)
                and all(is_spread(rows[members], basis) for members in complete)
            ),
        )
        order = rng.permutation(9)
        return Case(
            [names[place] for place in order],
            vectors[order],
            basis,
            [names[place] for place in specific],
            [tuple(names[place] for place in members) for members in sets],
        )

    return Kind(name, draw)


question = Question(
    answer=hard_debias,
    points=4,
    public={
        "the worked example": Case(
            WORDS[:4], VECTORS[:4], X_AXIS, ["she", "he", "beard"], [("she", "he")]
        ),
        "a set's words need not be listed as specific": Case(
            WORDS[:3], VECTORS[:3], X_AXIS, [], [("he", "she")]
        ),
        "unknown words, and case": Case(
            WORDS, VECTORS, X_AXIS, ["beard", "king"], [("aunt", "uncle"), ("she", "he")]
        ),
        "sets of three, and a plane": Case(
            ["nurse", "she", "he", "they", "aunt", "uncle"],
            np.vstack([[0.0, 0.6, 0.8, 0.0], THREE_WORDS, np.eye(4)[:2]]),
            PLANE,
            [],
            [("she", "he", "they"), ("aunt", "uncle", "pibling")],
        ),
    },
    hidden=[
        whole("specific words and pairs", 1, range(6), [(0, 1), (3, 2)]),
        whole("sets that are not listed as specific", 2, [7], [(0, 1, 2), (3, 4)]),
        whole("unknown words", 2, [6, 9], [(0, 10), (1, 2, 11), (3, 4)]),
        whole("no equality set", 1, [0, 1, 2, 3], []),
    ],
    properties=[Property("only the right words move", checks.words_that_moved)],
    hint="Each word has one of three fates: neutralized, equalized or left alone. "
    "Is each word matched exactly, case included, and worked out from the original vectors?",
)


@question.wrong(
    "Gender-specific words seem to be neutralized too. Should 'beard' lose its gender?",
    misconception=True,
)
def ignores_specific_words(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    return hard_debias(words, vectors, basis, [], sets)


def members_of(sets: Sets) -> Words:
    return [word for members in sets for word in members]


@question.wrong("No set seems to be equalized. Do the results get written back to their rows?")
def never_equalizes(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    return hard_debias(words, vectors, basis, specific + members_of(sets), [])


@question.wrong(
    "A word in a set seems to be neutralized unless it is also in `specific_words`. "
    "Which words are neutral?",
)
def neutralizes_set_members(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    whole = [members for members in sets if set(members) <= set(words)]
    return hard_debias(words, vectors, basis, specific, whole)


@question.wrong(
    "You seem to equalize the known words of a set that has an unknown one. "
    "What should happen to such a set?",
)
def equalizes_part_of_a_set(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    known = [tuple(word for word in members if word in words) for members in sets]
    usable = [members for members in known if len(members) > 1]
    return hard_debias(words, vectors, basis, specific + members_of(sets), usable)


@question.wrong(
    "Your code fails on a word that is not in the vocabulary. What should happen to its set?"
)
def fails_on_unknown_words(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    row_of = {word: row for row, word in enumerate(words)}
    looked_up = [tuple(words[row_of[word]] for word in members) for members in sets]
    return hard_debias(words, vectors, basis, specific, looked_up)


@question.wrong(
    "You seem to neutralize the gender-specific words and leave the rest. Which are neutral?"
)
def neutralizes_the_wrong_words(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    return hard_debias(words, vectors, basis, [w for w in words if w not in specific], sets)


@question.wrong(
    "Your values are right, but the caller's vectors are overwritten. "
    "What would be left to compare the result with?",
)
def debiases_in_place(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    vectors[:] = hard_debias(words, vectors, basis, specific, sets)
    return vectors


@question.wrong(
    "You seem to look words up in lower case. Are 'Beard' and 'beard' the same word here?"
)
def ignores_case(words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets) -> Array:
    listed = {word.lower() for word in specific + members_of(sets)}
    return hard_debias(words, vectors, basis, [w for w in words if w.lower() in listed], sets)


@question.right
def with_a_dictionary(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    table = dict(zip(words, vectors, strict=True))
    for word in set(words) - {*specific, *members_of(sets)}:
        table[word] = neutralize(table[word][None], basis)[0]
    for members in sets:
        if set(members) <= table.keys():
            moved = equalize(np.array([table[word] for word in members]), basis)
            table.update(zip(members, moved, strict=True))
    return np.array([table[word] for word in words])


@question.right
def with_a_mask(words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets) -> Array:
    kept = np.isin(words, [*specific, *members_of(sets)])
    result = np.where(kept[:, None], vectors, neutralize(vectors, basis)).astype(np.float32)
    for members in sets:
        rows = np.flatnonzero(np.isin(words, members))
        if len(rows) == len(members):
            result[rows] = equalize(vectors[rows], basis)
    return result


@question.right
def neutralizes_then_equalizes(
    words: Sequence[str],
    vectors: np.ndarray,
    basis: np.ndarray,
    specific_words: Sequence[str],
    equality_sets: Sequence[Sequence[str]],
) -> np.ndarray:
    row = {w: i for i, w in enumerate(words)}
    gendered = set(specific_words) | {w for s in equality_sets for w in s}
    out = vectors.copy()
    neutral = [i for i, w in enumerate(words) if w not in gendered]
    out[neutral] = all_rows_at_once(vectors[neutral], basis)
    for s in equality_sets:
        if all(w in row for w in s):
            rows = [row[w] for w in s]
            out[rows] = all_sides_at_once(vectors[rows], basis)
    return out


@question.right
def updates_a_table(
    words: Sequence[str],
    vectors: np.ndarray,
    basis: np.ndarray,
    specific_words: Sequence[str],
    equality_sets: Sequence[Sequence[str]],
) -> np.ndarray:
    table = dict(zip(words, vectors, strict=True))
    fixed = dict.fromkeys(specific_words)
    for members in equality_sets:
        fixed.update(dict.fromkeys(members))
        if set(members) <= table.keys():
            moved = all_sides_at_once(np.array([table[w] for w in members]), basis)
            table.update(zip(members, moved, strict=True))
    return np.array(
        [table[w] if w in fixed else all_rows_at_once(table[w][None], basis)[0] for w in words]
    )
