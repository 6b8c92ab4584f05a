"""Where two answers match."""

from collections import Counter

from autograder.similarity.pairs import MAX_COMPARED
from autograder.similarity.phrases import Span, phrases
from autograder.similarity.shapes import shapes

MIN_WORDS = 5  # of a passage


def matching_lines(source: str, other: str, given: str) -> set[int]:
    """Return the lines of `source`, from 1, that `other` has verbatim or in most of its shapes."""
    own, ignored = shapes(source[:MAX_COMPARED]), shapes(given)
    theirs = shapes(other[:MAX_COMPARED])
    balance: Counter[int] = Counter()
    for shape in own.keys() - ignored.keys():
        for line in own[shape]:
            balance[line] += 1 if shape in theirs else -1
    typed = {line.strip() for line in other.split("\n")} - {x.strip() for x in given.split("\n")}
    typed = {line for line in typed if line and not line.startswith(("import ", "from "))}
    lines = enumerate(source.split("\n"), 1)
    return {n for n, line in lines if balance.get(n, -1) >= 0 or line.strip() in typed}


def matching_spans(text: str, other: str, given: str) -> list[Span]:
    """Return the stretches of `text` whose phrases `other` has too."""
    own = phrases(text[:MAX_COMPARED])
    common = (own.keys() & phrases(other[:MAX_COMPARED]).keys()) - phrases(given).keys()
    joined: list[Span] = []
    for start, end in sorted(span for phrase in common for span in own[phrase]):
        if joined and start <= joined[-1][1]:
            start = joined.pop()[0]
        joined.append((start, end))
    return [(start, end) for start, end in joined if len(text[start:end].split()) >= MIN_WORDS]
