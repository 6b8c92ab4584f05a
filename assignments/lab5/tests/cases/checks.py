"""How Lab 5's results are called for, viewed and measured."""

from collections.abc import Callable
from typing import Any

import numpy as np

from shared.feedback import Unmet

# A case with this many samples has a p-value near one half, and is run with several seeds.
RESEEDED_SAMPLES = 15


def signs(result: Any, *arguments: Any) -> Any:
    return np.sign(result)


def is_nan(result: Any, *arguments: Any) -> Any:
    return np.isnan(result)


def with_several_seeds(function: Callable[..., Any], *arguments: Any) -> Any:
    *test, samples, seed = arguments
    result = function(*arguments)
    if samples != RESEEDED_SAMPLES or not isinstance(result, float | np.floating):
        return result
    first, again = (
        [function(*test, samples, other) for other in (seed, *range(11))] for _ in range(2)
    )
    # The second of each list is seed 0's. Two unseeded runs agree one time in seven, so try more.
    at_zero = [first[1], again[1], *(function(*test, samples, 0) for _ in range(8))]
    if not np.array_equal(np.delete(first, 1), np.delete(again, 1), equal_nan=True):
        raise Unmet("One seed gave two different results.")
    if len(np.unique(at_zero)) > 1:
        raise Unmet("Seed 0 gave two different results, though the other seeds repeat.")
    if len(set(first)) == 1:
        raise Unmet("Eleven different seeds all gave the same result.")
    return result


def wanting_a_new_list(function: Callable[..., Any], tokens: list[str], pairs: list[Any]) -> Any:
    before = list(tokens)
    result = function(tokens, pairs)
    # A list that was changed in place is reported as a changed argument.
    if result is tokens and tokens == before:
        raise Unmet("The result is the very list that was passed in, not a new one.")
    return result


def unlisted_tokens(result: list[str], tokens: list[str], pairs: list[Any]) -> list[str]:
    """What the result has in the places where the sentence has a word of no pair."""
    listed = {word for pair in pairs for word in pair}
    return [new for new, old in zip(result, tokens, strict=True) if old not in listed]


def sorted_sentences(result: Any, *arguments: Any) -> list[Any]:
    return sorted(result, key=list)


def sentence_count(result: Any, *arguments: Any) -> int:
    return len(result)


def distinct_sentences(result: Any, *arguments: Any) -> list[str]:
    return sorted({" ".join(sentence) for sentence in result})
