"""Wrong and right ways to neutralize, to equalize, and to debias a vocabulary."""

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm

from autograder.questions.hw3.draws import unit
from autograder.questions.model import Answers
from solutions.hw3.debias import equalize, hard_debias, neutralize

answers = Answers()
NEUTRALIZE, EQUALIZE, HARD = "neutralize", "equalize", "hard_debias"
Words = list[str]
Sets = list[tuple[str, ...]]


def inside(vectors: Array, basis: Array) -> Array:
    return vectors @ (basis.T @ basis)


def outside(vectors: Array, basis: Array) -> Array:
    return vectors - inside(vectors, basis)


@answers.wrong(NEUTRALIZE, "Your rows look projected but not rescaled. How long is each one now?")
def not_renormalised(vectors: Array, basis: Array) -> Array:
    return outside(vectors, basis)


@answers.wrong(
    NEUTRALIZE,
    "You seem to divide by each word's length from before the projection. Is it still that long?",
)
def normalises_first(vectors: Array, basis: Array) -> Array:
    return outside(unit(vectors), basis)


@answers.wrong(
    NEUTRALIZE, "You seem to divide by one norm for the whole matrix. Along which axis is a word?"
)
def one_norm_for_the_matrix(vectors: Array, basis: Array) -> Array:
    return outside(vectors, basis) / norm(outside(vectors, basis))


@answers.wrong(
    NEUTRALIZE, "You seem to keep the part inside the subspace. Which part should a word lose?"
)
def keeps_the_bias(vectors: Array, basis: Array) -> Array:
    return unit(inside(vectors, basis))


@answers.wrong(NEUTRALIZE, "Only the first row of `basis` seems to be removed. What if k is 2?")
def removes_one_direction(vectors: Array, basis: Array) -> Array:
    return neutralize(vectors, basis[:1])


@answers.wrong(
    NEUTRALIZE,
    "Your values are right, but the caller's vectors are overwritten. What do `-=` and `/=` do?",
)
def overwrites_the_vectors(vectors: Array, basis: Array) -> Array:
    vectors[:] = neutralize(vectors, basis)
    return vectors


@answers.wrong(
    NEUTRALIZE,
    "Unit rows work, but you seem to work out the length that is left as if every row began "
    "at length 1. Does it?",
)
def assumes_unit_rows(vectors: Array, basis: Array) -> Array:
    return outside(vectors, basis) / np.sqrt(1 - norm(vectors @ basis.T, axis=1)[:, None] ** 2)


@answers.right(NEUTRALIZE)
def one_direction_at_a_time(vectors: Array, basis: Array) -> list[Array]:
    rows = []
    for word in vectors:
        for direction in basis:
            word = word - word.dot(direction) * direction
        rows.append(word / (norm(word) + 1e-8))
    return rows


@answers.right(NEUTRALIZE)
def with_a_projector(vectors: Array, basis: Array) -> Array:
    return unit(vectors @ (np.eye(basis.shape[1]) - basis.T @ basis)).astype(np.float32)


def rebuilt(vectors: Array, basis: Array, sides: Array) -> Array:
    """The set's common part, plus each word's `sides` times the length that is left."""
    nu = outside(vectors.mean(axis=0), basis)
    return nu + (1 - nu @ nu) ** 0.5 * sides


def from_the_mean(vectors: Array) -> Array:
    return vectors - vectors.mean(axis=0)


@answers.wrong(
    EQUALIZE,
    "Your result is what one gets by dividing by the whole distance to the mean. "
    "Which part of it belongs there?",
)
def divides_by_the_whole_distance(vectors: Array, basis: Array) -> Array:
    return rebuilt(vectors, basis, inside(unit(from_the_mean(vectors)), basis))


@answers.wrong(
    EQUALIZE, "Every row seems to be built from the first word. What should tell them apart?"
)
def all_from_the_first_word(vectors: Array, basis: Array) -> Array:
    return equalize(vectors, basis)[[0] * len(vectors)]


@answers.wrong(
    EQUALIZE,
    "You seem to take each word's side from w_B alone. "
    "What happens to a pair whose words both lean the same way?",
)
def side_from_the_origin(vectors: Array, basis: Array) -> Array:
    return rebuilt(vectors, basis, unit(inside(vectors, basis)))


@answers.wrong(
    EQUALIZE,
    "You seem to take the sides from the mean's own lean, mu_B. "
    "Does that say which of the words is on which side?",
)
def side_from_the_midpoint(vectors: Array, basis: Array) -> Array:
    signs = (-1.0) ** np.arange(len(vectors))[:, None]
    return rebuilt(vectors, basis, signs * unit(inside(vectors.mean(axis=0), basis)))


@answers.wrong(
    EQUALIZE,
    "The first word always seems to go to the positive side. "
    "What if the pair, or the direction's sign, is the other way round?",
)
def assumes_an_order(vectors: Array, basis: Array) -> Array:
    return rebuilt(vectors, basis, np.array([basis[0], -basis[0]]))


@answers.wrong(
    EQUALIZE, "Your words seem to have changed sides. Is it w_B - mu_B, or the other way round?"
)
def swaps_the_sides(vectors: Array, basis: Array) -> Array:
    return rebuilt(vectors, basis, -unit(inside(from_the_mean(vectors), basis)))


@answers.wrong(
    EQUALIZE,
    "You seem to scale the part in the subspace by 1 - |nu|^2. "
    "By Pythagoras, is that a length or a squared length?",
)
def no_square_root(vectors: Array, basis: Array) -> Array:
    nu = outside(vectors.mean(axis=0), basis)
    return nu + (1 - nu @ nu) * unit(inside(from_the_mean(vectors), basis))


@answers.wrong(
    EQUALIZE, "Under the root you seem to use the length of nu. What does Pythagoras add up?"
)
def length_not_squared(vectors: Array, basis: Array) -> Array:
    nu = outside(vectors.mean(axis=0), basis)
    return nu + (1 - norm(nu)) ** 0.5 * unit(inside(from_the_mean(vectors), basis))


@answers.wrong(
    EQUALIZE,
    "You seem to build on the whole mean, mu. Should the part that the words share have a lean?",
)
def keeps_the_whole_mean(vectors: Array, basis: Array) -> Array:
    mu = vectors.mean(axis=0)
    return mu + (1 - mu @ mu) ** 0.5 * unit(inside(from_the_mean(vectors), basis))


@answers.wrong(
    EQUALIZE, "Pairs work, but larger sets do not. Does your code assume that there are two words?"
)
def pairs_only(vectors: Array, basis: Array) -> Array:
    return equalize(vectors[:2], basis)


@answers.wrong(EQUALIZE, "Only the first row of `basis` seems to be used. What if k is 2?")
def equalizes_along_one_direction(vectors: Array, basis: Array) -> Array:
    return equalize(vectors, basis[:1])


@answers.wrong(
    EQUALIZE,
    "Pairs work, but you seem to divide every w_B - mu_B by the first word's length. "
    "Are three words all equally far from their mean?",
)
def one_length_for_the_set(vectors: Array, basis: Array) -> Array:
    sides = inside(from_the_mean(vectors), basis)
    return rebuilt(vectors, basis, sides / norm(sides[0]))


@answers.wrong(
    EQUALIZE,
    "One direction works, but you seem to keep only the sign of each coordinate. "
    "In a plane, does that still point along w_B - mu_B?",
)
def sign_of_each_coordinate(vectors: Array, basis: Array) -> Array:
    return rebuilt(vectors, basis, unit(np.sign(from_the_mean(vectors) @ basis.T)) @ basis)


@answers.right(EQUALIZE)
def as_in_the_paper(vectors: Array, basis: Array) -> list[Array]:
    mu = sum(vectors) / len(vectors)
    mu_b = sum(np.dot(mu, direction) * direction for direction in basis)
    nu, rows = mu - mu_b, []
    for word in vectors:
        w_b = sum(np.dot(word, direction) * direction for direction in basis)
        rows.append(nu + np.sqrt(abs(1 - norm(nu) ** 2)) * (w_b - mu_b) / (norm(w_b - mu_b) + 1e-8))
    return rows


@answers.right(EQUALIZE)
def in_coordinates(vectors: Array, basis: Array) -> Array:
    return rebuilt(vectors, basis, unit(from_the_mean(vectors @ basis.T)) @ basis).astype("f4")


def members_of(sets: Sets) -> Words:
    return [word for members in sets for word in members]


@answers.wrong(
    HARD, "Gender-specific words seem to be neutralized too. Should 'beard' lose its gender?"
)
def ignores_specific_words(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    return hard_debias(words, vectors, basis, [], sets)


@answers.wrong(HARD, "No set seems to be equalized. Do the results get written back to their rows?")
def never_equalizes(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    return hard_debias(words, vectors, basis, specific + members_of(sets), [])


@answers.wrong(
    HARD,
    "A word in a set seems to be neutralized unless it is also in `specific_words`. "
    "Which words are neutral?",
)
def neutralizes_set_members(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    whole = [members for members in sets if set(members) <= set(words)]
    return hard_debias(words, vectors, basis, specific, whole)


@answers.wrong(
    HARD,
    "You seem to equalize the known words of a set that has an unknown one. "
    "What should happen to such a set?",
)
def equalizes_part_of_a_set(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    known = [tuple(word for word in members if word in words) for members in sets]
    usable = [members for members in known if len(members) > 1]
    return hard_debias(words, vectors, basis, specific + members_of(sets), usable)


@answers.wrong(
    HARD, "Your code fails on a word that is not in the vocabulary. What should happen to its set?"
)
def fails_on_unknown_words(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    row_of = {word: row for row, word in enumerate(words)}
    looked_up = [tuple(words[row_of[word]] for word in members) for members in sets]
    return hard_debias(words, vectors, basis, specific, looked_up)


@answers.wrong(
    HARD, "You seem to neutralize the gender-specific words and leave the rest. Which are neutral?"
)
def neutralizes_the_wrong_words(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    return hard_debias(words, vectors, basis, [w for w in words if w not in specific], sets)


@answers.wrong(
    HARD,
    "Your values are right, but the caller's vectors are overwritten. "
    "What would be left to compare the result with?",
)
def debiases_in_place(
    words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets
) -> Array:
    vectors[:] = hard_debias(words, vectors, basis, specific, sets)
    return vectors


@answers.wrong(
    HARD, "You seem to look words up in lower case. Are 'Beard' and 'beard' the same word here?"
)
def ignores_case(words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets) -> Array:
    listed = {word.lower() for word in specific + members_of(sets)}
    return hard_debias(words, vectors, basis, [w for w in words if w.lower() in listed], sets)


@answers.right(HARD)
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


@answers.right(HARD)
def with_a_mask(words: Words, vectors: Array, basis: Array, specific: Words, sets: Sets) -> Array:
    kept = np.isin(words, [*specific, *members_of(sets)])
    result = np.where(kept[:, None], vectors, neutralize(vectors, basis)).astype(np.float32)
    for members in sets:
        rows = np.flatnonzero(np.isin(words, members))
        if len(rows) == len(members):
            result[rows] = equalize(vectors[rows], basis)
    return result
