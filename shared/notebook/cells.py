"""Read the cells of a notebook, or of a script that was exported from one."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import decode_source
from typing import Any

MAX_CELLS = 5_000
MAX_CODE_CHARACTERS = 2_000_000

Json = dict[str, Any]

# Colab's export comments out a whole cell that starts with a cell magic.
_COLAB_MAGIC_CELL = re.compile(
    r"^# Commented out IPython magic.*\n(# %%.*\n(?:#.*(?:\n|\Z))*)", re.MULTILINE
)
_CELL_MARKER = re.compile(r"^(?=# In\[.*\]:|# %%(?:\s|$)|%%)", re.MULTILINE)
_EXPORTERS_LINE = re.compile(r"^(?:# In\[.*\]:|# %%(?: .*)?|#!.*|# .*coding: .*)$", re.MULTILINE)
# Colab exports Markdown as a string, and Jupyter as comments between empty lines.
_SCRIPT_MARKDOWN = re.compile(
    r'^"""(?s:(.*?))"""$|(?:\A\n?|\n\n)((?:#.*\n)*#.*)(?=\n\n|\n?\Z)', re.MULTILINE
)


class Unreadable(ValueError):
    """The file is no notebook or script. The message completes a sentence about it."""


@dataclass(frozen=True)
class Cell:
    """A cell of a notebook, or the part of a script between two cell markers."""

    label: str  # where a student finds it: "cell 12", or the script's name
    kind: str  # code, markdown or raw
    source: str
    first_line: int = 1
    number: int = 0  # counted from the top, from 1, Markdown included
    id: str = ""
    in_script: bool = False
    # The cell as the file holds it, with its outputs and attachments.
    stored: Json = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True)
class Notebook:
    """A notebook's cells, and the JSON that they came from."""

    cells: list[Cell]
    stored: Json


def read_notebook(content: bytes) -> Notebook:
    """Parse a notebook's file, whichever tool saved it. Raise Unreadable if it is none."""
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"is cut short or damaged: it is not valid JSON ({error})") from None
    listed = as_dict(stored).get("cells")
    if not isinstance(listed, list) or not all(isinstance(cell, dict) for cell in listed):
        raise Unreadable("is not a Jupyter notebook: it has no list of cells")
    cells = [
        Cell(
            label=f"cell {number}",
            kind=str(cell.get("cell_type", "code")),
            source=as_text(cell.get("source")),
            number=number,
            # Colab keeps the id in the metadata.
            id=str(cell.get("id") or as_dict(cell.get("metadata")).get("id") or ""),
            stored=cell,
        )
        for number, cell in enumerate(listed, 1)
    ]
    return Notebook(_within_limits(cells), stored)


def notebook_cells(content: bytes) -> list[Cell]:
    """Return the cells of a notebook's file. Raise Unreadable if it is none."""
    return read_notebook(content).cells


def script_cells(content: bytes, name: str) -> list[Cell]:
    """Cut a script at its cell markers. Every part is code, which joins up to the whole."""
    try:
        source = decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):
        raise Unreadable("is not UTF-8 text, so Python cannot read it") from None
    source = _COLAB_MAGIC_CELL.sub(lambda cell: "\n" + _uncommented(cell[1]), source)
    cells, line = [], 1
    for number, part in enumerate(_CELL_MARKER.split(source), 1):
        cells.append(Cell(name, "code", part, line, number, in_script=True))
        line += part.count("\n")
    return _within_limits(cells)


def restore_markdown(cells: Sequence[Cell]) -> list[Cell]:
    """Return the cells, with the Markdown that a script holds in cells of its own again."""
    if not any(cell.in_script for cell in cells):
        return list(cells)
    parts = [part for cell in cells for part in _script_parts(cell.source) if part[1].strip()]
    return [
        replace(cells[0], kind=kind, source=source.strip("\n"), number=number)
        for number, (kind, source) in enumerate(parts, 1)
    ]


def statements_of(source: str) -> list[ast.stmt]:
    """Return the statements of a code cell, or none if it has a magic or a syntax error."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def as_text(stored: Any) -> str:
    """Return text that a notebook stores whole or as a list of lines, with plain line ends."""
    text = "".join(map(str, stored)) if isinstance(stored, list) else str(stored or "")
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff").encode(errors="replace").decode())


def as_dict(stored: Any) -> Json:
    """Return a JSON object as it is, and an empty one in place of anything else."""
    return stored if isinstance(stored, dict) else {}


def as_dicts(stored: Any) -> list[Json]:
    """Return the objects in a JSON list."""
    return [item for item in stored if isinstance(item, dict)] if isinstance(stored, list) else []


def _script_parts(source: str) -> Iterator[tuple[str, str]]:
    source = _EXPORTERS_LINE.sub("", source)
    end = 0
    for markdown in _SCRIPT_MARKDOWN.finditer(source):
        yield "code", source[end : markdown.start()]
        yield "markdown", markdown[1] or _uncommented(markdown[2] or "")
        end = markdown.end()
    yield "code", source[end:]


def _uncommented(lines: str) -> str:
    return re.sub(r"(?m)^# ?", "", lines)


def _within_limits(cells: list[Cell]) -> list[Cell]:
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has {len(cells):,} cells, and the limit is {MAX_CELLS:,}")
    code = sum(len(cell.source) for cell in cells if cell.kind == "code")
    if code > MAX_CODE_CHARACTERS:
        raise Unreadable(
            f"has {code:,} characters of code, and the limit is {MAX_CODE_CHARACTERS:,}"
        )
    return cells
