"""The cells of a notebook or of an exported script."""

import json
import re
from dataclasses import dataclass
from importlib.util import decode_source
from typing import Any

MAX_CELLS = 5_000
MAX_CODE_CHARACTERS = 2_000_000

# Colab's export comments out a whole cell that starts with a cell magic.
_COLAB_MAGIC_CELL = re.compile(
    r"^# Commented out IPython magic.*\n(# %%.*\n(?:#.*(?:\n|\Z))*)", re.MULTILINE
)
_CELL_MARKER = re.compile(r"^(?=# In\[.*\]:|# %%(?:\s|$)|%%)", re.MULTILINE)


class Unreadable(ValueError):
    """The file is no notebook or script. The message completes a sentence about it."""


@dataclass(frozen=True)
class Cell:
    label: str  # where a student finds it: "cell 12"
    kind: str
    source: str
    first_line: int = 1


def notebook_cells(content: bytes) -> list[Cell]:
    """Cells are counted from the top, Markdown included. Ids and metadata are not needed."""
    try:
        notebook = json.loads(content, object_hook=_without_outputs)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"is cut short or damaged: it is not valid JSON ({error})") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise Unreadable("is not a Jupyter notebook: it has no list of cells")
    return _within_limits(
        [
            Cell(f"cell {number}", str(cell.get("cell_type", "code")), _text(cell.get("source")))
            for number, cell in enumerate(cells, 1)
        ]
    )


def script_cells(content: bytes, name: str) -> list[Cell]:
    try:
        source = decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):
        raise Unreadable("is not UTF-8 text, so Python cannot read it") from None
    source = _COLAB_MAGIC_CELL.sub(lambda m: "\n" + re.sub(r"(?m)^# ?", "", m[1]), source)
    cells, line = [], 1
    for part in _CELL_MARKER.split(source):
        cells.append(Cell(name, "code", part, line))
        line += part.count("\n")
    return _within_limits(cells)


def _without_outputs(item: dict[str, Any]) -> dict[str, Any]:
    item.pop("outputs", None)
    return item


def _text(source: Any) -> str:
    text = "".join(map(str, source)) if isinstance(source, list) else str(source or "")
    text = text.removeprefix("\ufeff").encode(errors="replace").decode()
    return re.sub(r"\r\n?", "\n", text)


def _within_limits(cells: list[Cell]) -> list[Cell]:
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has {len(cells):,} cells, and the limit is {MAX_CELLS:,}")
    code = sum(len(cell.source) for cell in cells if cell.kind == "code")
    if code > MAX_CODE_CHARACTERS:
        raise Unreadable(
            f"has {code:,} characters of code, and the limit is {MAX_CODE_CHARACTERS:,}"
        )
    return cells
