"""Write and read the tags by which the cells of a notebook are known again.

A cell's id gives its role, its key and a digest of its text as handed out. Ids do not survive
every editor, so a written question and its answer also carry their key in a comment, which
Markdown does not show.
"""

import hashlib
import re
from collections.abc import Iterable
from enum import Enum


class Role(str, Enum):
    """What a cell was handed out for."""

    PROVIDED = "provided"  # prose or code that is complete as it stands
    ANSWER = "answer"  # the stub of a graded function
    GUESS = "guess"
    PROMPT = "prompt"  # a written question
    WRITTEN = "written"  # the cell for its answer


PLACEHOLDER = "_Type it here._"
STAMP_NAME = "NOTEBOOK_EDITION"

CELL_ID = re.compile(rf"({'|'.join(role.value for role in Role)})-(\w+)-([0-9a-f]{{8}})")
PROMPT_TAG = re.compile(r"<!-- question: (.{1,200}?), [0-9a-f]{8} -->")
ANSWER_TAG = re.compile(r"<!-- answer: (.{1,200}?) -->")
ANSWER_LABEL = re.compile(r"(?m)^ {0,3}(?:\*\*|__)Your answer(?::(?:\*\*|__)|(?:\*\*|__):)")
GUESS_CALL = re.compile(r"""\bgrader\.guess\(\s*["']([^"']+)""")

_PLACEHOLDER = re.compile(r"(?m)[_*]Type it here\.?[_*]|^Type it here\.?$")
_STAMP = re.compile(rf"""(?m)^{STAMP_NAME} = ["'](\w*)["']""")
# A course chooses a question's points, and its number follows from those that are left out.
_QUESTION_HEADING = re.compile(
    r"#+ (Question|Written) \w+\. (.*) "
    r"\((?:[\d.]+ points?|optional(?:, [\d.]+ points? of extra credit)?)\)"
)


def digest(source: str) -> str:
    """Return a short digest of a cell's text. White space at the ends of lines does not count."""
    lines = "\n".join(line.rstrip() for line in source.strip().split("\n"))
    return hashlib.sha256(lines.encode(errors="replace")).hexdigest()[:8]


def line_digest(line: str) -> str:
    """Return a digest of a line without its tag, number and points, or "" if nothing is left."""
    line = " ".join(PROMPT_TAG.sub("", line).split())
    if heading := _QUESTION_HEADING.fullmatch(line[:500]):
        line = f"# {heading[1]} {heading[2]}{line[500:]}"
    return line and digest(line)


def line_digests(source: str) -> tuple[str, ...]:
    """Return the digests of a cell's lines, in order, leaving out empty lines."""
    return tuple(filter(None, map(line_digest, source.split("\n"))))


def slug(key: str) -> str:
    """Return a key as a cell's id can hold it: the limit is 64 plain characters in all."""
    return key if re.fullmatch(r"\w{1,44}", key, re.ASCII) else digest(key)


def cell_id(role: Role, key: str, source_digest: str) -> str:
    """Return the id of a cell that is handed out."""
    return f"{role.value}-{slug(key)}-{source_digest}"


def tagged_prompt(key: str, prompt: str) -> str:
    """Return the source of a written question's cell."""
    body = prompt.partition("\n")[2]
    return f"{prompt}\n\n<!-- question: {key}, {digest(body)} -->"


def tagged_answer(key: str, text: str) -> str:
    """Return the source of a written answer's cell."""
    return f"**Your answer:** <!-- answer: {key} -->\n\n{text}"


def untagged_answer(source: str) -> str:
    """Return what a student typed into an answer's cell, without our label and placeholder."""
    for ours in (ANSWER_TAG, ANSWER_LABEL, _PLACEHOLDER):
        source = ours.sub("", source)
    return source.strip()


def stamps_in(sources: Iterable[str]) -> set[str]:
    """Return the stamps of notebook versions that these cells state."""
    return {stamp for source in sources for stamp in _STAMP.findall(source)}
