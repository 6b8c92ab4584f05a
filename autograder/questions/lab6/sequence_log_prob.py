"""sequence_log_prob: its cases, known mistakes and other right answers."""

import math

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator
from scipy.special import log_softmax, logsumexp, softmax

from autograder.units import Case, Kind, Question, Tolerance
from solutions.lab6.likelihood import sequence_log_prob


def _kind(name: str, masks: list[str], words: int, spread: float = 2, offset: float = 0) -> Kind:
    """Each mask is written as its digits. Each position's logits move by up to `offset`."""
    mask = np.array([[int(digit) for digit in row] for row in masks])

    def draw(rng: Generator) -> Case:
        logits = rng.normal(0, spread, (*mask.shape, words))
        logits += offset * rng.permuted(np.resize([1, -1, 0.5], mask.shape), axis=1)[:, :, None]
        # A token never repeats the one before it, so that scoring the wrong one always shows.
        tokens = rng.integers(1, words, mask.shape).cumsum(axis=1) % words
        return Case(logits, tokens, mask.copy())

    return Kind(name, draw)


question = Question(
    answer=sequence_log_prob,
    points=10,
    public={
        "one sequence": Case(
            np.array([[[0.0, 1.0], [2.0, 0.0], [0.5, 3.0]]]),
            np.array([[0, 1, 0]]),
            np.array([[0, 1, 1]]),
        ),
        "a prompt, and padding": Case(
            np.array(
                [
                    [[1.0, 0.0, 2.0], [0.0, 3.0, 1.0], [2.0, 2.0, 0.0], [1.0, 0.0, 4.0]],
                    [[0.0, 2.0, 1.0], [1.0, 1.0, 3.0], [4.0, 0.0, 1.0], [0.0, 2.0, 0.0]],
                ]
            ),
            np.array([[1, 2, 0, 1], [2, 1, 2, 0]]),
            np.array([[0, 0, 1, 1], [0, 1, 1, 0]]),
        ),
        "the mask is 1 at position 0": Case(
            np.array([[[1.0, 0.0], [0.0, 2.0], [3.0, 1.0]]]),
            np.array([[1, 0, 1]]),
            np.array([[1, 1, 1]]),
        ),
        "no token counts": Case(
            np.array([[[1.0, 0.0], [0.0, 2.0]], [[0.0, 3.0], [1.0, 0.0]]]),
            np.array([[1, 0], [1, 0]]),
            np.array([[0, 0], [0, 1]]),
        ),
        "large logits": Case(
            np.array([[[1000.0, 999.0], [-1000.0, -998.0], [0.0, 1.0]]]),
            np.array([[0, 1, 0]]),
            np.array([[0, 1, 1]]),
        ),
        "a very unlikely token": Case(
            np.array([[[0.0, -900.0], [1.0, 0.0]]]), np.array([[0, 1]]), np.array([[0, 1]])
        ),
    },
    hidden=[
        _kind("whole sequences", ["111111"] * 3, words=7),
        _kind("padding at the end", ["0111100", "0111111", "0110000", "0111000"], words=5),
        _kind("a prompt that does not count", ["00011", "00110", "00001"], words=9),
        _kind("masks with holes, and an empty one", ["010110", "000000", "101011"], words=4),
        _kind("as many sequences as positions and words", ["0111", "0110", "0011", "1101"], 4),
        _kind("large logits", ["011111", "011110"], words=6, offset=1500),
        _kind("very unlikely tokens", ["01111111", "01111110"], words=8, spread=900),
    ],
    # In float32, a logit in the thousands is off by 1e-4, and several are added up.
    tolerance=Tolerance(relative=1e-4, absolute=1e-3),
    hint="Take the token at position 1. Which logits score it? Which entry of the mask picks it?",
)


def _picked(values: Array, tokens: Array) -> Array:
    return np.take_along_axis(values, tokens[:, :, None], axis=2)[:, :, 0]


def _total(log_probs: Array, tokens: Array, mask: Array) -> Array:
    return (_picked(log_probs[:, :-1], tokens[:, 1:]) * mask[:, 1:]).sum(axis=1)


@question.wrong(
    "You seem to score each token with the logits at its own position. Which token do the logits "
    "at position j predict?",
    misconception=True,
)
def does_not_shift(logits: Array, tokens: Array, mask: Array) -> Array:
    return (_picked(log_softmax(logits, axis=2), tokens) * mask).sum(axis=1)


@question.wrong(
    "You seem to skip position 0, but then score each token with the logits at its own position. "
    "Which end of the logits has nothing to score?"
)
def cuts_the_wrong_end_of_the_logits(logits: Array, tokens: Array, mask: Array) -> Array:
    return sequence_log_prob(np.roll(logits, -1, axis=1), tokens, mask)


@question.wrong(
    "Your shift seems to run backwards, so that logits score the token before them. Can a model "
    "be tested on a token that it has already read?"
)
def shifts_backwards(logits: Array, tokens: Array, mask: Array) -> Array:
    return (_picked(log_softmax(logits[:, 1:], axis=2), tokens[:, :-1]) * mask[:, 1:]).sum(axis=1)


@question.wrong(
    "Your mask seems to be one position off. Does mask[i, j] belong to the logits at j, or to the "
    "token at j?"
)
def aligns_the_mask_with_the_logits(logits: Array, tokens: Array, mask: Array) -> Array:
    return sequence_log_prob(logits, tokens, np.roll(mask, 1, axis=1))


@question.wrong("Every token seems to count, padding and prompt too. Where do you use the mask?")
def ignores_the_mask(logits: Array, tokens: Array, mask: Array) -> Array:
    return sequence_log_prob(logits, tokens, np.ones_like(mask))


@question.wrong(
    "You seem to take the mask's sum for the sequence's length. Must its ones come first?"
)
def reads_the_mask_as_a_length(logits: Array, tokens: Array, mask: Array) -> Array:
    return sequence_log_prob(logits, tokens, np.indices(mask.shape)[1] < mask.sum(axis=1)[:, None])


@question.wrong(
    "Position 0 seems to count, scored by the last row of logits. What does index -1 pick when j "
    "is 0?"
)
def wraps_around_at_position_zero(logits: Array, tokens: Array, mask: Array) -> Array:
    return (_picked(np.roll(log_softmax(logits, axis=2), 1, axis=1), tokens) * mask).sum(axis=1)


@question.wrong("You seem to add up raw logits. What turns a row of logits into log-probabilities?")
def sums_the_logits(logits: Array, tokens: Array, mask: Array) -> Array:
    return _total(logits, tokens, mask)


@question.wrong(
    "You seem to add up probabilities. Is the formula a sum of those, or of their logs?"
)
def sums_the_probabilities(logits: Array, tokens: Array, mask: Array) -> Array:
    return _total(softmax(logits, axis=2), tokens, mask)


@question.wrong(
    "Your softmax seems to run over positions. Along which axis must the probabilities sum to 1?"
)
def normalises_over_positions(logits: Array, tokens: Array, mask: Array) -> Array:
    return _total(log_softmax(logits, axis=1), tokens, mask)


@question.wrong("You seem to average over the tokens that count. Does the formula divide?")
def averages_over_tokens(logits: Array, tokens: Array, mask: Array) -> Array:
    return sequence_log_prob(logits, tokens, mask) / np.maximum(mask[:, 1:].sum(axis=1), 1)


@question.wrong("Your results look like losses. Can the logarithm of a probability be above 0?")
def returns_the_loss(logits: Array, tokens: Array, mask: Array) -> Array:
    return -sequence_log_prob(logits, tokens, mask)


@question.wrong("Your logarithms seem to be to base 2. Which base undoes exp?")
def uses_base_two(logits: Array, tokens: Array, mask: Array) -> Array:
    return sequence_log_prob(logits, tokens, mask) / math.log(2)


@question.wrong(
    "exp seems to overflow on large logits. What can you subtract from a row of logits without "
    "changing its softmax?"
)
def overflows(logits: Array, tokens: Array, mask: Array) -> Array:
    with np.errstate(all="ignore"):
        return _total(np.log(np.exp(logits) / np.exp(logits).sum(axis=2)[..., None]), tokens, mask)


@question.wrong(
    "You seem to subtract one maximum from all the logits, so a row far below it becomes all "
    "zeros after exp. Whose maximum does each row need?"
)
def subtracts_one_maximum(logits: Array, tokens: Array, mask: Array) -> Array:
    shifted = logits - logits.max()
    with np.errstate(all="ignore"):
        return _total(shifted - np.log(np.exp(shifted).sum(axis=2, keepdims=True)), tokens, mask)


@question.wrong(
    "You seem to form the probabilities first, and a tiny one rounds to 0 before you take its "
    "log. How can you write the log of the softmax as a difference?"
)
def takes_the_log_of_the_softmax(logits: Array, tokens: Array, mask: Array) -> Array:
    with np.errstate(all="ignore"):
        return _total(np.log(softmax(logits, axis=2)), tokens, mask)


@question.wrong(
    "You seem to add a small number to each probability before its log, which puts a floor under "
    "the result. How can you get the log without forming the probability?"
)
def adds_an_epsilon(logits: Array, tokens: Array, mask: Array) -> Array:
    return _total(np.log(softmax(logits, axis=2) + 1e-12), tokens, mask)


@question.right
def in_float32(logits: Array, tokens: Array, mask: Array) -> Array:
    return _total(log_softmax(logits.astype(np.float32), axis=2), tokens, mask)


@question.right
def token_by_token(logits: Array, tokens: Array, mask: Array) -> list[float]:
    return [
        sum(rows[j - 1, ids[j]] - logsumexp(rows[j - 1]) for j in range(1, len(ids)) if counts[j])
        for rows, ids, counts in zip(logits, tokens, mask, strict=True)
    ]


@question.right
def with_one_hot_tokens(logits: Array, tokens: Array, mask: Array) -> Array:
    one_hot = np.eye(logits.shape[2])[tokens[:, 1:]]
    return np.einsum("ijv,ijv,ij->i", log_softmax(logits[:, :-1], axis=2), one_hot, mask[:, 1:])


@question.right
def with_logaddexp(logits: Array, tokens: Array, mask: Array) -> Array:
    return _total(logits - np.logaddexp.reduce(logits, axis=2, keepdims=True), tokens, mask)
