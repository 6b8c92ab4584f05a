"""Counterfactual data augmentation (Lu et al. 2018)."""


def swap_gender(tokens: list[str], pairs: list[tuple[str, str]]) -> list[str]:
    """Return a new list, with each word of a pair replaced by the other, in both directions.

    Args:
        tokens: one sentence. Only a whole token is replaced, and its case must match exactly.
        pairs: pairs of words, perhaps none. No word is in two pairs.
    """
    counterpart = dict(pairs) | {second: first for first, second in pairs}
    return [counterpart.get(token, token) for token in tokens]


def augment_corpus(sentences: list[list[str]], pairs: list[tuple[str, str]]) -> list[list[str]]:
    """Return every sentence, and a swapped copy of every sentence, in any order.

    Args:
        sentences: m lists of tokens. Some may be equal, be empty, or have nothing to swap.
        pairs: as for `swap_gender`, so perhaps none.

    Returns:
        A new list of exactly 2m lists of tokens.
    """
    return sentences + [swap_gender(sentence, pairs) for sentence in sentences]
