"""What the build writes into a notebook so that its cells can be known again.

A cell's id gives its role, its key and a digest of its text. Ids do not survive every editor, so
a written question also carries its key in comments, which Markdown does not show.
"""

import hashlib
import re
from enum import Enum


class Role(str, Enum):
    PROVIDED = "provided"
    ANSWER = "answer"  # the stub of a graded function
    GUESS = "guess"
    PROMPT = "prompt"  # a written question
    WRITTEN = "written"  # the cell for its answer


ANSWER_LABEL = "**Your answer:**"
PLACEHOLDER = "_Type it here._"
EDITION_NAME = "NOTEBOOK_EDITION"

CELL_ID = re.compile(rf"({'|'.join(role.value for role in Role)})-(\w+)-([0-9a-f]{{8}})")
PROMPT_MARK = re.compile(r"<!-- question: (.{1,200}?), ([0-9a-f]{8}) -->")
WRITTEN_MARK = re.compile(r"<!-- answer: (.{1,200}?) -->")
LABEL = re.compile(r"^ {0,3}(?:\*\*|__)Your answer(?::(?:\*\*|__)|(?:\*\*|__):)", re.MULTILINE)
EDITION_MARK = re.compile(rf"""^{EDITION_NAME} = ["'](\w*)["']""", re.MULTILINE)


def digest(source: str) -> str:
    lines = "\n".join(line.rstrip() for line in source.strip().split("\n"))
    return hashlib.sha256(lines.encode(errors="replace")).hexdigest()[:8]


def slug(key: str) -> str:
    """A key as a cell's id can hold it: 64 plain characters is the limit for the whole id."""
    return key if re.fullmatch(r"\w{1,44}", key, re.ASCII) else digest(key)


def cell_id(role: Role, key: str, source: str) -> str:
    return f"{role.value}-{slug(key)}-{digest(source)}"


def marked_prompt(key: str, prompt: str) -> str:
    """The digest tells an earlier wording by staff from words that a student put in."""
    body = prompt.partition("\n")[2]
    return f"{prompt}\n\n<!-- question: {key}, {digest(body)} -->"


def marked_answer(key: str, text: str) -> str:
    return f"{ANSWER_LABEL} <!-- answer: {key} -->\n\n{text}"


def opening(source: str) -> str:
    """A cell's first line."""
    return " ".join(source.strip().partition("\n")[0].split())
