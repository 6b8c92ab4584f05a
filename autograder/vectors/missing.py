"""Tell the TA which listed words the vectors lack."""

from shared.data.wordlists import published_weat_tests, published_word_lists
from shared.embeddings import Embedding

_SHOWN = 12


def describe_missing(embedding: Embedding) -> str:
    """Return the vectors' size, then a line for each list that has words without a vector."""
    lists = published_word_lists()
    groups = {
        "definitional pairs": [word for pair in lists.definitional_pairs for word in pair],
        "equality sets": [word for pair in lists.equality_sets for word in pair],
        "professions": lists.professions,
        "gender-specific words": lists.specific_words,
        "analogy questions": [word for question in lists.analogy_questions for word in question],
        "association tests": [word for test in published_weat_tests() for word in test.words],
    }
    lines = []
    for name, words in groups.items():
        if missing := embedding.missing(words):
            more = f" and {len(missing) - _SHOWN:,} more" if len(missing) > _SHOWN else ""
            shown = ", ".join(missing[:_SHOWN])
            lines.append(f"  {name}, {len(missing):,} of {len(set(words)):,}: {shown}{more}")
    size = f"{embedding.source}: {len(embedding):,} words in {embedding.dimensions} dimensions."
    verdict = "Listed words that are missing:" if lines else "No listed word is missing."
    if spaced := [word for word in embedding.words if " " in word]:
        lines.append(f"Words with a space are kept: {len(spaced):,}, such as {spaced[0]!r}.")
    return "\n".join([f"{size} {verdict}", *lines])
