"""The cases of counterfactual augmentation."""

from collections.abc import Callable

from numpy.random import Generator

from autograder.questions import Case, Kind, Property, Question
from autograder.questions.lab5 import checks
from solutions.lab5.augmentation import augment_corpus, swap_gender

Pairs = list[tuple[str, str]]

PAIRS = [
    ("she", "he"),
    ("his", "her"),
    ("woman", "man"),
    ("uncle", "aunt"),
    ("queen", "king"),
    ("son", "daughter"),
    ("niece", "nephew"),
    ("monk", "nun"),
]
NAMES = [("Ada", "Alan"), ("Omar", "Leila"), ("Rose", "Mark"), ("Bill", "Dawn")]
OTHERS = ["saw", "a", "pilot", "and", "left", "early", "with", "old", "maps", "to", "town"]


def _pairs(rng: Generator, count: int, source: Pairs = PAIRS) -> Pairs:
    return [source[row] for row in rng.permutation(len(source))[:count]]


def _both(pairs: Pairs) -> list[str]:
    return [word for pair in pairs for word in pair]


def _sentence(rng: Generator, words: list[str], others: int = 3) -> list[str]:
    return rng.permutation([*words, *rng.choice(OTHERS, others)]).tolist()


def _swap_kind(name: str, count: int, words: Callable[[Pairs], list[str]]) -> Kind:
    def draw(rng: Generator) -> Case:
        pairs = _pairs(rng, count)
        return Case(_sentence(rng, words(pairs)), pairs)

    return Kind(name, draw)


def _other_cases(rng: Generator) -> Case:
    pairs = _pairs(rng, 1) + _pairs(rng, 1, NAMES)
    forms = [form for word in _both(pairs) for form in (word.lower(), word.title(), word.upper())]
    return Case(_sentence(rng, forms, others=1), pairs)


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


def _corpus(rng: Generator, pairs: Pairs, count: int) -> list[list[str]]:
    """Each sentence has one listed word, and its own length, so that no two are counterparts."""
    return [_sentence(rng, [str(rng.choice(_both(pairs)))], size + 2) for size in range(count)]


def _corpus_kind(
    name: str, extra: Callable[[Generator, list[list[str]], Pairs], list[list[str]]]
) -> Kind:
    def draw(rng: Generator) -> Case:
        pairs = _pairs(rng, 2) + _pairs(rng, 1, NAMES)
        corpus = _corpus(rng, pairs, 3)
        return Case(corpus + extra(rng, corpus, pairs), pairs)

    return Kind(name, draw)


SHE_HE = [("she", "he")]

QUESTIONS = [
    Question(
        answer=swap_gender,
        points=6,
        call=checks.wanting_a_new_list,
        public={
            "both directions": Case(["he", "said", "she", "left"], SHE_HE),
            "two pairs, and a repeated word": Case(
                ["she", "knew", "she", "was", "his", "aunt"], [("she", "he"), ("uncle", "aunt")]
            ),
            "case must match": Case(
                ["He", "met", "Mary", "and", "he"], [*SHE_HE, ("Mary", "John")]
            ),
            "only whole tokens": Case(["the", "shed", "he", "built"], SHE_HE),
            "nothing to swap": Case(["rain", "fell"], []),
        },
        hidden=[
            _swap_kind("the first words of pairs", 3, lambda pairs: _both(pairs)[::2]),
            _swap_kind("the second words of pairs", 3, lambda pairs: _both(pairs)[1::2]),
            _swap_kind("both words of a pair, repeated", 2, lambda pairs: _both(pairs) * 3),
            Kind("case must match", _other_cases),
            _swap_kind("only whole tokens", 1, _longer_tokens),
            _swap_kind("gendered words that are in no pair", 2, lambda pairs: _both(PAIRS)),
            _swap_kind("no pairs", 0, lambda pairs: ["she", "his"]),
        ],
        properties=[Property("words that are in no pair stay", checks.unlisted_tokens)],
        hint="Follow one token through your code. How many times can it be replaced?",
    ),
    Question(
        answer=augment_corpus,
        points=5,
        view=checks.sorted_sentences,
        free_shape=True,
        public={
            "two sentences": Case([["he", "ran"], ["she", "sang", "well"]], SHE_HE),
            "a sentence with nothing to swap": Case([["he", "ran"], ["rain"]], SHE_HE),
            "repeats, and two pairs": Case(
                [["she", "met", "John"], ["she", "met", "John"]], [*SHE_HE, ("Mary", "John")]
            ),
            "a sentence whose counterpart is there already": Case(
                [["he", "ran"], ["she", "ran"]], SHE_HE
            ),
            "no pairs": Case([["he", "ran"], ["rain"]], []),
            "an empty sentence": Case([["she", "sang"], []], SHE_HE),
        },
        hidden=[
            _corpus_kind("one word to swap in each sentence", lambda rng, corpus, pairs: []),
            _corpus_kind(
                "several words to swap in a sentence",
                lambda rng, corpus, pairs: [_sentence(rng, _both(pairs))],
            ),
            _corpus_kind(
                "sentences with nothing to swap",
                lambda rng, corpus, pairs: [_sentence(rng, []), _sentence(rng, ["She"], 1)],
            ),
            _corpus_kind("a repeated sentence", lambda rng, corpus, pairs: [list(corpus[0])]),
            _corpus_kind(
                "a sentence whose counterpart is there already",
                lambda rng, corpus, pairs: [swap_gender(corpus[1], pairs)],
            ),
            Kind("no pairs", lambda rng: Case(_corpus(rng, PAIRS, 3), [])),
            _corpus_kind("an empty sentence", lambda rng, corpus, pairs: [[]]),
        ],
        properties=[
            Property("there are twice as many sentences", checks.sentence_count),
            Property("it has the originals and their swaps only", checks.distinct_sentences),
        ],
        hint="For each sentence that goes in, which two come out?",
    ),
]
