"""What a student wrote in a notebook, in the form in which it reaches those who mark it.

Every text here is the student's own: escape or sanitise it before showing it.
"""

import base64
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any
from unicodedata import normalize

Json = dict[str, Any]


@dataclass(frozen=True)
class Picture:
    """A picture's file. Show an SVG only in an `<img>`."""

    name: str  # the link by which Markdown or HTML shows it, with no %-escapes; not a safe path
    media_type: str  # image/png, jpeg, gif, webp, bmp or svg+xml
    content: bytes

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.content).decode()}"

    def to_json(self) -> Json:
        content = base64.b64encode(self.content).decode()
        return {"name": self.name, "media_type": self.media_type, "base64": content}

    @classmethod
    def from_json(cls, data: Json) -> "Picture":
        return cls(data["name"], data["media_type"], base64.b64decode(data["base64"]))


class PartKind(str, Enum):
    """How the text of a part is to be shown."""

    MARKDOWN = "markdown"
    CODE = "code"  # a code cell that the student added
    TEXT = "text"  # printed text, a plain value or an error
    HTML = "html"
    LATEX = "latex"  # with its own delimiters, as in `$\displaystyle x$`
    PICTURE = "picture"  # no text, and one picture


@dataclass(frozen=True)
class AnswerPart:
    """A Markdown cell, a code cell, or one output of a code cell."""

    kind: PartKind
    text: str = ""
    pictures: tuple[Picture, ...] = ()  # those that `text` links to, or the one that was drawn
    outputs: tuple["AnswerPart", ...] = ()  # of a code cell, in the order in which it showed them

    def with_outputs(self) -> Iterator["AnswerPart"]:
        """Yield this part, and then each of its outputs."""
        yield self
        yield from self.outputs

    def to_json(self) -> Json:
        return {
            "kind": self.kind.value,
            "text": self.text,
            "pictures": [picture.to_json() for picture in self.pictures],
            "outputs": [output.to_json() for output in self.outputs],
        }

    @classmethod
    def from_json(cls, data: Json) -> "AnswerPart":
        pictures = tuple(map(Picture.from_json, data["pictures"]))
        outputs = tuple(map(cls.from_json, data["outputs"]))
        return cls(PartKind(data["kind"]), data["text"], pictures, outputs)


class Flag(str, Enum):
    """Why an answer has no parts."""

    BLANK = "blank"  # nothing stands between its tag and the next provided cell
    NO_TAG = "no_tag"  # the notebook has no cell for it, so it may be among the other text


class Reason(str, Enum):
    """Why something in the notebook does not reach the marker."""

    MISSING_PICTURE = "missing_picture"
    DAMAGED_PICTURE = "damaged_picture"
    LINKED_DOCUMENT = "linked_document"
    UNKNOWN_OUTPUT = "unknown_output"
    PAST_LIMIT = "past_limit"


_SENTENCES = {
    Reason.MISSING_PICTURE: "The picture {name} in cell {cell} is not in the upload.",
    Reason.DAMAGED_PICTURE: (
        "The picture {name} in cell {cell} is damaged, or is not a PNG, JPEG, GIF, WebP, BMP or "
        "SVG file."
    ),
    Reason.LINKED_DOCUMENT: "Cell {cell} links to {name}. A marker sees only text and pictures.",
    Reason.UNKNOWN_OUTPUT: "An output of cell {cell} can be shown only in the notebook.",
    Reason.PAST_LIMIT: "Cell {cell} is past the limit on {name}. The rest is only in the notebook.",
}


@dataclass(frozen=True)
class Omission:
    """Something that staff can see only by opening the notebook. `str` gives a sentence."""

    reason: Reason
    cell: int
    name: str = ""  # of the file, or of the limit

    def __str__(self) -> str:
        return _SENTENCES[self.reason].format(cell=self.cell, name=self.name)

    def to_json(self) -> Json:
        return {"reason": self.reason.value, "cell": self.cell, "name": self.name}

    @classmethod
    def from_json(cls, data: Json) -> "Omission":
        return cls(Reason(data["reason"]), data["cell"], data["name"])


@dataclass(frozen=True)
class WrittenAnswer:
    """All that stands between a question's tag and the next provided cell, in order."""

    question: str  # its key in written.toml
    parts: tuple[AnswerPart, ...] = ()  # each is of kind MARKDOWN or CODE
    has_tag: bool = True
    omissions: tuple[Omission, ...] = ()

    @classmethod
    def from_text(cls, question: str, markdown: str) -> "WrittenAnswer":
        """Return an answer of one Markdown part, or a blank one if there is no text."""
        return cls(question, (AnswerPart(PartKind.MARKDOWN, markdown),) if markdown.strip() else ())

    @property
    def answered(self) -> bool:
        return bool(self.parts)

    @property
    def flag(self) -> Flag | None:
        if self.parts:
            return None
        return Flag.BLANK if self.has_tag else Flag.NO_TAG

    @property
    def text(self) -> str:
        """Return the answer's Markdown without its code cells, for searching and comparing."""
        return "\n\n".join(part.text for part in self.parts if part.kind is PartKind.MARKDOWN)

    @property
    def digest(self) -> str:
        """Return a digest of the answer's words and pictures, in their order.

        The amount and kind of white space do not count, nor where one cell ends and the next
        begins, nor the question, the flag or the omissions.
        """
        parts = [each for part in self.parts for each in part.with_outputs()]
        words = [word for part in parts for word in normalize("NFC", part.text).split()]
        pictures = [hashlib.sha256(p.content).hexdigest() for part in parts for p in part.pictures]
        return hashlib.sha256(json.dumps([words, pictures]).encode()).hexdigest()[:16]

    def to_json(self) -> Json:
        return {
            "parts": [part.to_json() for part in self.parts],
            "has_tag": self.has_tag,
            "omissions": [omission.to_json() for omission in self.omissions],
        }

    @classmethod
    def from_json(cls, question: str, data: Json) -> "WrittenAnswer":
        parts = tuple(map(AnswerPart.from_json, data["parts"]))
        omissions = tuple(map(Omission.from_json, data["omissions"]))
        return cls(question, parts, data["has_tag"], omissions)


@dataclass(frozen=True)
class OtherText:
    """Prose that is in no answer: a cell that a student added, or lines put into one of ours."""

    cell: int  # counted from the top, from 1
    part: AnswerPart
    below: str = ""  # the key of the nearest written question above it, if there is one

    def to_json(self) -> Json:
        return {"cell": self.cell, "part": self.part.to_json(), "below": self.below}

    @classmethod
    def from_json(cls, data: Json) -> "OtherText":
        return cls(data["cell"], AnswerPart.from_json(data["part"]), data["below"])


@dataclass(frozen=True)
class Guess:
    """What a student expected of an experiment, as typed into `grader.guess`."""

    experiment: str
    prompt: str  # the unit's own Markdown
    text: str


@dataclass(frozen=True)
class Writing:
    """All that a student wrote in one notebook, apart from the graded code."""

    answers: dict[str, WrittenAnswer] = field(default_factory=dict)  # one for each question
    other_text: tuple[OtherText, ...] = ()  # for the staff's panel, in the notebook's order
    guesses: tuple[Guess, ...] = ()  # only those that were made

    def to_json(self) -> Json:
        return {
            "answers": {key: answer.to_json() for key, answer in self.answers.items()},
            "other_text": [text.to_json() for text in self.other_text],
            "guesses": [vars(guess) for guess in self.guesses],
        }

    @classmethod
    def from_json(cls, data: Json) -> "Writing":
        return cls(
            {key: WrittenAnswer.from_json(key, answer) for key, answer in data["answers"].items()},
            tuple(map(OtherText.from_json, data["other_text"])),
            tuple(Guess(**guess) for guess in data["guesses"]),
        )
