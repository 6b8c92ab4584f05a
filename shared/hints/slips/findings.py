"""What a search found, as plain data that leaves the student's process, and what is said of it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from shared.feedback.display import cut
from shared.feedback.source import characters
from shared.hints.slips.program import EditableFunction

MAX_FINDINGS = 3
MAX_SPANS = 3
MAX_LINE = 200
MAX_QUOTED = 50


@dataclass(frozen=True)
class Span:
    """A stretch of one line of the student's code."""

    function: str
    number: int
    line: str
    start: int
    end: int

    @classmethod
    def of(cls, editable: EditableFunction, node: Any) -> "Span":
        """Return the span of a node, or of its first line if it has several."""
        line = editable.lines[node.lineno - 1]
        start, end = characters(line, node.col_offset), len(line.rstrip())
        if isinstance(node, ast.arg):
            end = start + len(node.arg)
        elif node.end_lineno == node.lineno:
            end = characters(line, node.end_col_offset)
        return cls(editable.tree.name, node.lineno, line, start, end)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Span":
        """Read a span that a student's code could have written, and bound its parts."""
        name, line = str(data["function"])[:80], str(data["line"]).split("\n")[0]
        start, end = (min(max(int(data[key]), 0), len(line)) for key in ("start", "end"))
        return cls(name, int(data["number"]) % 10**6, line, start, end)

    @property
    def is_whole_line(self) -> bool:
        """Return True if nothing but a comment lies outside the span."""
        rest = self.line[: self.start] + self.line[self.end :]
        return not rest.split("#")[0].strip()

    @property
    def phrase(self) -> str:
        """Return how a sentence refers to the span: by its text, if that is short."""
        text = self.line[self.start : self.end]
        if self.is_whole_line:
            return "this line"
        return f"`{text}`" if len(text) <= MAX_QUOTED else "the marked part"


def _shown(spans: list[Span]) -> Iterator[str]:
    """Yield each line of code once, with its spans marked under it."""
    for (function, number, line), group in groupby(spans, lambda s: (s.function, s.number, s.line)):
        stretches = [range(span.start, span.end) for span in group if not span.is_whole_line]
        if function:
            yield f"  line {number}, in {function}"
        yield f"    {cut(line.strip(), MAX_LINE)}"
        if stretches and len(line) <= MAX_LINE:
            columns = range(len(line) - len(line.lstrip()), len(line))
            marks = ("^" if any(at in stretch for stretch in stretches) else " " for at in columns)
            yield f"    {''.join(marks).rstrip()}"


@dataclass(frozen=True)
class Finding:
    """One thing that a search found, and the places in the code that it is about."""

    kind: str  # a key of SENTENCES
    spans: list[Span]
    mistakes: list[int] = field(default_factory=list)  # known ones, by their number

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Finding":
        """Read a finding that a student's code could have written, or raise an error."""
        spans = [Span.from_json(span) for span in data["spans"][:MAX_SPANS]]
        if data["kind"] not in SENTENCES or not spans:
            raise ValueError("this is no finding")
        mistakes = [int(number) for number in data["mistakes"][:2]]
        return cls(data["kind"], spans, mistakes)

    @property
    def name(self) -> str:
        """Return the name of the cause that this finding is."""
        return SENTENCES[self.kind][0]

    def told(self, effect: str) -> str:
        """Return the message. `effect` is what a fix does, such as "passes every public check"."""
        phrase = self.spans[0].phrase
        sentence = SENTENCES[self.kind][1].format(it=phrase, effect=effect)
        return "\n".join([sentence, *_shown(self.spans)])


def read_findings(found: Any, known_mistakes: int) -> list[Finding]:
    """Return the findings that a search wrote, or none if they are not as a search writes them."""
    try:
        findings = [Finding.from_json(data) for data in found[:MAX_FINDINGS]]
    except Exception:  # the student's code could have written `found`
        return []
    numbers = (number for finding in findings for number in finding.mistakes)
    return findings if all(0 <= number < known_mistakes for number in numbers) else []


LOCATED = "located_slip"
_THAT_MISTAKE = "your code gives exactly that mistake's results"
# By kind of finding: the name of the cause, and what is said above the student's line.
SENTENCES = {
    "change": (LOCATED, "With a small change to {it}, your code {effect}:"),
    "either": (
        LOCATED,
        "With a small change in any one of these places, your code {effect}:",
    ),
    "move": (
        LOCATED,
        "With this line in another place, or at another depth, your code {effect}:",
    ),
    "add": (LOCATED, "With one more short line next to this, your code {effect}:"),
    "prepare": (
        LOCATED,
        "With one step done to {it} before it is used, your code {effect}:",
    ),
    "both": (LOCATED, "With a small change in each of these two places, your code {effect}:"),
    "each": (LOCATED, "With the same small change in each marked place, your code {effect}:"),
    "twice": (LOCATED, "With two small changes within {it}, your code {effect}:"),
    "exchange": (LOCATED, "With a small change to this line and the next, your code {effect}:"),
    "besides": (
        LOCATED,
        f"The other may be in {{it}}. With a small change there, {_THAT_MISTAKE}:",
    ),
    "besides_any": (
        LOCATED,
        f"The other may be in one of these places. With a small change in any, {_THAT_MISTAKE}:",
    ),
    "besides_each": (
        LOCATED,
        f"The other may be in the marked places. With the same change in each, {_THAT_MISTAKE}:",
    ),
    "unused_argument": (
        "unused_argument",
        "Your function never uses {it}, and the right result depends on it. Where does it come in?",
    ),
    "overwritten_argument": (
        "overwritten_argument",
        "Here {it} gets a new value before the caller's has been used. Does it need two names?",
    ),
    "unused_value": (
        "unused_value",
        "You work out {it} and then never use it. Was it meant for a later line?",
    ),
    "overwritten": (
        "overwritten_in_a_loop",
        "Each round of the loop overwrites {it}, so only the last round counts. Should they all?",
    ),
    "first_nan": (
        "nan_or_infinity",
        "The first NaN or infinity comes from {it}. Which values go into it on the failing case?",
    ),
    "unsteady": (
        "differs_between_calls",
        "Called twice on the same case, your code gives two results. Does it keep something from "
        "the call before, in a default argument, a global or its class? Or is it random, with no "
        "seed?",
    ),
    "changes_here": ("changes_an_argument", "The change happens on this line:"),
    "endless": (
        "endless_loop",
        "This loop was still running when your code was stopped. What should bring it to an end?",
    ),
}
