"""The phrases in a text: each run of three words."""

import re
from collections import defaultdict

Span = tuple[int, int]

# Numbers are left out, since everyone reports the same ones. So are the pictures' names.
_WORD = re.compile(r"attachment:\S+|([^\W\d_]+)")

_FROM_A_STUB = re.compile(r'"""[\s\S]*?"""|# Replace the next line.*')


def code_phrases(source: str) -> dict[str, set[Span]]:
    """Return the phrases of code, but not of its docstrings, which may be an earlier stub's."""
    return phrases(_FROM_A_STUB.sub("", source))


def phrases(text: str) -> dict[str, set[Span]]:
    """Return each phrase, with where in the text it starts and ends."""
    words = [word for word in _WORD.finditer(text) if word[1]]
    found = defaultdict(set)
    for first, second, third in zip(words, words[1:], words[2:], strict=False):
        found[f"{first[1]} {second[1]} {third[1]}".casefold()].add((first.start(), third.end()))
    return dict(found)
