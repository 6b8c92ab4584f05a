"""A student's answer to one written question, as the grader hands it to those who mark it."""

import base64
import hashlib
import json
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Picture:
    """The answer's text shows it with `![...](attachment:NAME)`."""

    name: str  # made of the content's digest and an ending, so it is safe as a file's name
    media_type: str  # image/png, jpeg, gif, webp, bmp or svg+xml; show an SVG only in an <img>
    content: bytes

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.content).decode()}"


@dataclass(frozen=True)
class AddedCell:
    """A code cell that the student put under the question, with what it last showed."""

    code: str
    output: str = ""  # plain text
    pictures: tuple[str, ...] = ()  # names among the answer's pictures
    html: str = ""  # the richer form of some of `output`, such as a table; sanitise it


@dataclass(frozen=True)
class Stray:
    """Prose that stands outside the answer."""

    cell: int
    text: str  # Markdown


@dataclass(frozen=True)
class WrittenAnswer:
    """All but `question` and `answered` may hold a student's text: escape it before showing it."""

    question: str  # its key in written.toml
    text: str = ""  # Markdown
    pictures: tuple[Picture, ...] = ()  # those of the text and those of the cells
    cells: tuple[AddedCell, ...] = ()
    doubts: tuple[str, ...] = ()  # sentences; any one means that staff should open the notebook
    strays: tuple[Stray, ...] = ()  # each may be part of the answer, and a doubt says so
    notes: tuple[Stray, ...] = ()  # other prose, for which this is the nearest question

    @property
    def answered(self) -> bool:
        """Code alone is scratch work, and no answer."""
        return bool(self.text)

    @property
    def elsewhere(self) -> list[tuple[str, str]]:
        """The strays and the notes, each with a title for whoever marks."""
        return [(f"Not in this answer's place: cell {s.cell}", s.text) for s in self.strays] + [
            (f"A note elsewhere in the notebook: cell {s.cell}", s.text) for s in self.notes
        ]

    def as_marked(self) -> "WrittenAnswer":
        """With the prose from elsewhere below its own text."""
        parts = [f"---\n\n**{title}**\n\n{text}" for title, text in self.elsewhere]
        return replace(
            self, text="\n\n".join(filter(None, [self.text, *parts])), strays=(), notes=()
        )

    @property
    def digest(self) -> str:
        """Changes when what a marker reads changes. Doubts and notes are no part of that."""
        cells = [[cell.code, cell.output, cell.pictures] for cell in self.cells]
        pictures = [hashlib.sha256(picture.content).hexdigest() for picture in self.pictures]
        read = [self.text, cells, pictures, *(stray.text for stray in self.strays)]
        return hashlib.sha256(json.dumps(read).encode()).hexdigest()[:16]

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "answered": self.answered,
            "pictures": [
                {
                    "name": picture.name,
                    "media_type": picture.media_type,
                    "base64": base64.b64encode(picture.content).decode(),
                }
                for picture in self.pictures
            ],
            "cells": [{**vars(cell), "pictures": list(cell.pictures)} for cell in self.cells],
            "doubts": list(self.doubts),
            "strays": [vars(stray) for stray in self.strays],
            "notes": [vars(note) for note in self.notes],
        }

    @classmethod
    def from_json(cls, question: str, data: dict[str, Any] | str) -> "WrittenAnswer":
        """Also reads the bare text that results of format 1 hold for an answer."""
        if isinstance(data, str):
            return cls(question, data)
        return cls(
            question=question,
            text=data["text"],
            pictures=tuple(
                Picture(picture["name"], picture["media_type"], base64.b64decode(picture["base64"]))
                for picture in data["pictures"]
            ),
            cells=tuple(
                AddedCell(**{**cell, "pictures": tuple(cell["pictures"])}) for cell in data["cells"]
            ),
            doubts=tuple(data["doubts"]),
            strays=tuple(Stray(**stray) for stray in data.get("strays", ())),
            notes=tuple(Stray(**note) for note in data.get("notes", ())),
        )
