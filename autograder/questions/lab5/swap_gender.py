"""swap_gender: its cases, known mistakes and other right answers."""

import re
from collections.abc import Callable

from numpy.random import Generator

from autograder.questions.lab5 import checks
from autograder.questions.lab5.common.sentences import (
    NAMES,
    PAIRS,
    SHE_HE,
    draw_pairs,
    draw_sentence,
    words_of,
)
from autograder.questions.lab5.draws import Pairs, Tokens
from autograder.units import Case, Kind, Property, Question
from solutions.lab5.augmentation import swap_gender


def _swap_kind(name: str, count: int, words: Callable[[Pairs], list[str]]) -> Kind:
    def draw(rng: Generator) -> Case:
        pairs = draw_pairs(rng, count)
        return Case(draw_sentence(rng, words(pairs)), pairs)

    return Kind(name, draw)


def _other_cases(rng: Generator) -> Case:
    pairs = draw_pairs(rng, 1) + draw_pairs(rng, 1, NAMES)
    forms = [
        form for word in words_of(pairs) for form in (word.lower(), word.title(), word.upper())
    ]
    return Case(draw_sentence(rng, forms, others=1), pairs)


def _longer_tokens(pairs: Pairs) -> list[str]:
    first, second = pairs[0]
    return [
        first,
        f"t{second}",
        f"{first}s",
        f"{second}'s",
        f"{first},",
        f"{second} {first}",
        second,
    ]


question = Question(
    answer=swap_gender,
    points=4,
    call=checks.wanting_a_new_list,
    public={
        "both directions": Case(["he", "said", "she", "left"], SHE_HE),
        "two pairs, and a repeated word": Case(
            ["she", "knew", "she", "was", "his", "aunt"], [("she", "he"), ("uncle", "aunt")]
        ),
        "case must match": Case(["He", "met", "Mary", "and", "he"], [*SHE_HE, ("Mary", "John")]),
        "only whole tokens": Case(["the", "shed", "he", "built"], SHE_HE),
        "nothing to swap": Case(["rain", "fell"], []),
    },
    hidden=[
        _swap_kind("the first words of pairs", 3, lambda pairs: words_of(pairs)[::2]),
        _swap_kind("the second words of pairs", 3, lambda pairs: words_of(pairs)[1::2]),
        _swap_kind("both words of a pair, repeated", 2, lambda pairs: words_of(pairs) * 3),
        Kind("case must match", _other_cases),
        _swap_kind("only whole tokens", 1, _longer_tokens),
        _swap_kind("gendered words that are in no pair", 2, lambda pairs: words_of(PAIRS)),
        _swap_kind("no pairs", 0, lambda pairs: ["she", "his"]),
    ],
    properties=[Property("words that are in no pair stay", checks.unlisted_tokens)],
    hint="Follow one token through your code. How many times can it be replaced?",
)


@question.wrong(
    "Only the first word of each pair is replaced. What should happen to the second?",
)
def one_direction_only(tokens: Tokens, pairs: Pairs) -> Tokens:
    return [dict(pairs).get(token, token) for token in tokens]


@question.wrong(
    "Both words of a pair end up as the first. If you replace one way and then the other, "
    "what happens to a token that you have just replaced?",
    misconception=True,
)
def there_and_back_again(tokens: Tokens, pairs: Pairs) -> Tokens:
    for first, second in pairs:
        tokens = [second if token == first else token for token in tokens]
        tokens = [first if token == second else token for token in tokens]
    return tokens


def _both_ways(pairs: Pairs) -> dict[str, str]:
    return {old: new for pair in pairs for old, new in (pair, pair[::-1])}


@question.wrong(
    "You seem to lower-case a token before looking it up. Is 'He' on the list? Is 'mary'?",
)
def lower_cases_the_tokens(tokens: Tokens, pairs: Pairs) -> Tokens:
    return [_both_ways(pairs).get(token.lower(), token) for token in tokens]


@question.wrong("You seem to ignore case when matching. Is 'He' the same string as 'he'?")
def ignores_case(tokens: Tokens, pairs: Pairs) -> Tokens:
    table = {old.lower(): new for old, new in _both_ways(pairs).items()}
    return [table.get(token.lower(), token) for token in tokens]


@question.wrong(
    "You seem to replace inside longer words. What should happen to the 'he' in 'the'?",
)
def replaces_inside_words(tokens: Tokens, pairs: Pairs) -> Tokens:
    table = _both_ways(pairs)
    pattern = "|".join(table) or "(?!)"
    return [re.sub(pattern, lambda found: table[found[0]], token) for token in tokens]


@question.wrong("A repeated word is swapped only once. What does `list.index` find?")
def first_occurrence_only(tokens: Tokens, pairs: Pairs) -> Tokens:
    swapped = list(tokens)
    for old, new in _both_ways(pairs).items():
        if old in tokens:
            swapped[tokens.index(old)] = new
    return swapped


@question.wrong(
    "The swap is right, but you make it in the caller's list. Where is the original afterwards?",
)
def swaps_in_place(tokens: Tokens, pairs: Pairs) -> Tokens:
    tokens[:] = swap_gender(tokens, pairs)
    return tokens


@question.wrong(
    "With nothing to swap, you hand back the caller's own list. What if they then edit the result?",
)
def hands_back_the_same_list(tokens: Tokens, pairs: Pairs) -> Tokens:
    return swap_gender(tokens, pairs) if pairs else tokens


@question.right
def pair_by_pair(tokens: Tokens, pairs: Pairs) -> Tokens:
    swapped = list(tokens)
    for first, second in pairs:
        for place, token in enumerate(tokens):
            if token in (first, second):
                swapped[place] = first if token == second else second
    return swapped


@question.right
def by_position_in_a_flat_list(tokens: Tokens, pairs: Pairs) -> Tokens:
    flat = [word for pair in pairs for word in pair]
    return [flat[flat.index(token) ^ 1] if token in flat else token for token in tokens]


@question.right
def swap_by_lookup(tokens: Tokens, pairs: Pairs) -> Tokens:
    other = {}
    for u, v in pairs:
        other[u] = v
        other[v] = u
    return [other.get(token, token) for token in tokens]


@question.right
def swap_by_index_in_the_pair(tokens: Tokens, pairs: Pairs) -> Tokens:
    out = list(tokens)
    for pair in pairs:
        for i, token in enumerate(tokens):
            if token in pair:
                out[i] = pair[1 - pair.index(token)]
    return out
