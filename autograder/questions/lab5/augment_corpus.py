"""augment_corpus: its cases, known mistakes and other right answers."""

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
from autograder.questions.lab5.swap_gender import (
    by_position_in_a_flat_list,
    pair_by_pair,
    swap_by_lookup,
)
from autograder.units import Case, Kind, Property, Question
from solutions.lab5.augmentation import augment_corpus, swap_gender


def _corpus(rng: Generator, pairs: Pairs, count: int) -> list[list[str]]:
    """Each sentence has one listed word, and its own length, so that no two are counterparts."""
    return [
        draw_sentence(rng, [str(rng.choice(words_of(pairs)))], size + 2) for size in range(count)
    ]


def _corpus_kind(
    name: str, extra: Callable[[Generator, list[list[str]], Pairs], list[list[str]]]
) -> Kind:
    def draw(rng: Generator) -> Case:
        pairs = draw_pairs(rng, 2) + draw_pairs(rng, 1, NAMES)
        corpus = _corpus(rng, pairs, 3)
        return Case(corpus + extra(rng, corpus, pairs), pairs)

    return Kind(name, draw)


question = Question(
    answer=augment_corpus,
    points=4,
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
            lambda rng, corpus, pairs: [draw_sentence(rng, words_of(pairs))],
        ),
        _corpus_kind(
            "sentences with nothing to swap",
            lambda rng, corpus, pairs: [draw_sentence(rng, []), draw_sentence(rng, ["She"], 1)],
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
)


@question.wrong(
    "You return the swapped sentences alone. Is that corpus less biased, or biased the other way?",
    misconception=True,
)
def drops_the_originals(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return [swap_gender(sentence, pairs) for sentence in sentences]


@question.wrong(
    "You seem to add a copy only when it differs. What does that do to the weight of the "
    "sentences without gender?",
)
def skips_unchanged_sentences(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    copies = drops_the_originals(sentences, pairs)
    return sentences + [new for new, old in zip(copies, sentences, strict=True) if new != old]


@question.wrong(
    "You seem to remove repeated sentences. Does the embedder care how often one occurs?",
)
def removes_repeats(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return [*map(list, dict.fromkeys(map(tuple, augment_corpus(sentences, pairs))))]


@question.wrong(
    "You seem to add one copy for each pair. How many counterfactuals has a sentence?",
)
def one_copy_for_each_pair(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return sentences + [swap_gender(sentence, [pair]) for sentence in sentences for pair in pairs]


@question.wrong(
    "The sentences are right, but the caller's corpus has grown. What do `+=` and `extend` change?",
)
def extends_the_corpus_in_place(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    sentences += drops_the_originals(sentences, pairs)
    return sentences


@question.wrong(
    "You seem to leave out a swap that the corpus has already. If 'he ran' occurs nine times and "
    "'she ran' once, are they then balanced?",
)
def skips_existing_counterparts(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    both = zip(drops_the_originals(sentences, pairs), sentences, strict=True)
    return sentences + [new for new, old in both if new == old or new not in sentences]


@question.wrong(
    "With no pairs you seem to add no copies. How many sentences should always come out?",
)
def no_copies_without_pairs(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return augment_corpus(sentences, pairs) if pairs else list(sentences)


@question.wrong(
    "You seem to give an empty sentence no copy. What does `if sentence` make of an empty list?",
)
def skips_empty_sentences(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return sentences + [new for new in drops_the_originals(sentences, pairs) if new]


@question.right
def interleaved(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    corpus = []
    for sentence in sentences:
        corpus += [list(sentence), pair_by_pair(sentence, pairs)]
    return corpus


@question.right
def copies_first(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return [by_position_in_a_flat_list(old, used) for used in (pairs, []) for old in sentences]


@question.right
def originals_then_swaps(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return [list(s) for s in sentences] + [swap_by_lookup(s, pairs) for s in sentences]


@question.right
def each_swap_then_its_original(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    out: list[Tokens] = []
    for sentence in sentences:
        out.extend((swap_by_lookup(sentence, pairs), sentence))
    return out
