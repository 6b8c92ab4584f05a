"""Known mistakes in counterfactual augmentation, and right answers in other styles."""

import re

from autograder.questions import Answers
from solutions.lab5.augmentation import augment_corpus, swap_gender

answers = Answers()
Tokens = list[str]
Pairs = list[tuple[str, str]]


def _both_ways(pairs: Pairs) -> dict[str, str]:
    return {old: new for pair in pairs for old, new in (pair, pair[::-1])}


@answers.wrong(
    "swap_gender",
    "Only the first word of each pair is replaced. What should happen to the second?",
)
def one_direction_only(tokens: Tokens, pairs: Pairs) -> Tokens:
    return [dict(pairs).get(token, token) for token in tokens]


@answers.wrong(
    "swap_gender",
    "Both words of a pair end up as the first. If you replace one way and then the other, "
    "what happens to a token that you have just replaced?",
)
def there_and_back_again(tokens: Tokens, pairs: Pairs) -> Tokens:
    for first, second in pairs:
        tokens = [second if token == first else token for token in tokens]
        tokens = [first if token == second else token for token in tokens]
    return tokens


@answers.wrong(
    "swap_gender",
    "You seem to lower-case a token before looking it up. Is 'He' on the list? Is 'mary'?",
)
def lower_cases_the_tokens(tokens: Tokens, pairs: Pairs) -> Tokens:
    return [_both_ways(pairs).get(token.lower(), token) for token in tokens]


@answers.wrong(
    "swap_gender", "You seem to ignore case when matching. Is 'He' the same string as 'he'?"
)
def ignores_case(tokens: Tokens, pairs: Pairs) -> Tokens:
    table = {old.lower(): new for old, new in _both_ways(pairs).items()}
    return [table.get(token.lower(), token) for token in tokens]


@answers.wrong(
    "swap_gender",
    "You seem to replace inside longer words. What should happen to the 'he' in 'the'?",
)
def replaces_inside_words(tokens: Tokens, pairs: Pairs) -> Tokens:
    table = _both_ways(pairs)
    pattern = "|".join(table) or "(?!)"
    return [re.sub(pattern, lambda found: table[found[0]], token) for token in tokens]


@answers.wrong("swap_gender", "A repeated word is swapped only once. What does `list.index` find?")
def first_occurrence_only(tokens: Tokens, pairs: Pairs) -> Tokens:
    swapped = list(tokens)
    for old, new in _both_ways(pairs).items():
        if old in tokens:
            swapped[tokens.index(old)] = new
    return swapped


@answers.wrong(
    "swap_gender",
    "The swap is right, but you make it in the caller's list. Where is the original afterwards?",
)
def swaps_in_place(tokens: Tokens, pairs: Pairs) -> Tokens:
    tokens[:] = swap_gender(tokens, pairs)
    return tokens


@answers.wrong(
    "swap_gender",
    "With nothing to swap, you hand back the caller's own list. What if they then edit the result?",
)
def hands_back_the_same_list(tokens: Tokens, pairs: Pairs) -> Tokens:
    return swap_gender(tokens, pairs) if pairs else tokens


@answers.right("swap_gender")
def pair_by_pair(tokens: Tokens, pairs: Pairs) -> Tokens:
    swapped = list(tokens)
    for first, second in pairs:
        for place, token in enumerate(tokens):
            if token in (first, second):
                swapped[place] = first if token == second else second
    return swapped


@answers.right("swap_gender")
def by_position_in_a_flat_list(tokens: Tokens, pairs: Pairs) -> Tokens:
    flat = [word for pair in pairs for word in pair]
    return [flat[flat.index(token) ^ 1] if token in flat else token for token in tokens]


@answers.wrong(
    "augment_corpus",
    "You return the swapped sentences alone. Is that corpus less biased, or biased the other way?",
)
def drops_the_originals(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return [swap_gender(sentence, pairs) for sentence in sentences]


@answers.wrong(
    "augment_corpus",
    "You seem to add a copy only when it differs. What does that do to the weight of the "
    "sentences without gender?",
)
def skips_unchanged_sentences(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    copies = drops_the_originals(sentences, pairs)
    return sentences + [new for new, old in zip(copies, sentences, strict=True) if new != old]


@answers.wrong(
    "augment_corpus",
    "You seem to remove repeated sentences. Does the embedder care how often one occurs?",
)
def removes_repeats(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return [*map(list, dict.fromkeys(map(tuple, augment_corpus(sentences, pairs))))]


@answers.wrong(
    "augment_corpus",
    "You seem to add one copy for each pair. How many counterfactuals has a sentence?",
)
def one_copy_for_each_pair(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return sentences + [swap_gender(sentence, [pair]) for sentence in sentences for pair in pairs]


@answers.wrong(
    "augment_corpus",
    "The sentences are right, but the caller's corpus has grown. What do `+=` and `extend` change?",
)
def extends_the_corpus_in_place(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    sentences += drops_the_originals(sentences, pairs)
    return sentences


@answers.wrong(
    "augment_corpus",
    "You seem to leave out a swap that the corpus has already. If 'he ran' occurs nine times and "
    "'she ran' once, are they then balanced?",
)
def skips_existing_counterparts(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    both = zip(drops_the_originals(sentences, pairs), sentences, strict=True)
    return sentences + [new for new, old in both if new == old or new not in sentences]


@answers.wrong(
    "augment_corpus",
    "With no pairs you seem to add no copies. How many sentences should always come out?",
)
def no_copies_without_pairs(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return augment_corpus(sentences, pairs) if pairs else list(sentences)


@answers.wrong(
    "augment_corpus",
    "You seem to give an empty sentence no copy. What does `if sentence` make of an empty list?",
)
def skips_empty_sentences(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return sentences + [new for new in drops_the_originals(sentences, pairs) if new]


@answers.right("augment_corpus")
def interleaved(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    corpus = []
    for sentence in sentences:
        corpus += [list(sentence), pair_by_pair(sentence, pairs)]
    return corpus


@answers.right("augment_corpus")
def copies_first(sentences: list[Tokens], pairs: Pairs) -> list[Tokens]:
    return [by_position_in_a_flat_list(old, used) for used in (pairs, []) for old in sentences]
