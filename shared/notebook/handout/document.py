"""A notebook's cells with all that they hold, whichever tool saved them."""

import re
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class SavedCell:
    kind: str
    source: str
    id: str = ""
    number: int = 0  # counted from the top, from 1
    stored: Json = field(default_factory=dict, compare=False)  # with its outputs and attachments


def saved_cells(notebook: Json) -> list[SavedCell]:
    return [
        SavedCell(
            kind=str(cell.get("cell_type", "code")),
            source=text_of(cell.get("source")),
            # Colab keeps the id in the metadata.
            id=str(cell.get("id") or table(cell.get("metadata")).get("id") or ""),
            number=number,
            stored=cell,
        )
        for number, cell in enumerate(tables(notebook.get("cells")), 1)
    ]


def text_of(stored: Any) -> str:
    """A notebook stores text whole or as a list of lines."""
    text = "".join(map(str, stored)) if isinstance(stored, list) else str(stored or "")
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff").encode(errors="replace").decode())


def table(stored: Any) -> Json:
    return stored if isinstance(stored, dict) else {}


def tables(stored: Any) -> list[Json]:
    return [item for item in stored if isinstance(item, dict)] if isinstance(stored, list) else []
