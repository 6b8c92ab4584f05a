"""One version of a unit's notebook, as it was handed out."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from shared.notebook import tags
from shared.notebook.cells import Json
from shared.notebook.tags import Role


@dataclass(frozen=True, eq=False)
class Original:
    """A cell as it was handed out."""

    kind: str  # code or markdown; empty if that is not known
    role: Role
    key: str  # of its question or guess; empty if its role is PROVIDED
    digest: str
    source: str  # empty for prose of which only `stored_lines` is known
    otter_skips: bool = False
    stored_lines: tuple[str, ...] = ()

    @cached_property
    def lines(self) -> tuple[str, ...]:
        """Return the digests of its lines, in order."""
        return self.stored_lines or tags.line_digests(self.source)

    def to_json(self) -> Json:
        names = ("kind", "role", "key", "digest", "source", "otter_skips")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class NotebookVersion:
    """The cells of a stub notebook."""

    stamp: str  # a digest of its questions and lessons, which its set-up cell states
    cells: list[Original]

    @classmethod
    def from_json(cls, data: Json) -> "NotebookVersion":
        cells = [Original(**cell | {"role": Role(cell["role"])}) for cell in data["cells"]]
        return cls(data["edition"], cells)

    def to_json(self) -> Json:
        return {"edition": self.stamp, "cells": [cell.to_json() for cell in self.cells]}

    @cached_property
    def ids(self) -> dict[Original, str]:
        """Return each cell's id. Cells with no key and the same text are numbered."""
        repeats: Counter[str] = Counter()
        ids = {}
        for cell in self.cells:
            repeats[cell.digest] += 1
            ids[cell] = tags.cell_id(cell.role, cell.key or str(repeats[cell.digest]), cell.digest)
        return ids

    def keys(self, role: Role) -> list[str]:
        """Return the keys of the cells with this role, in order."""
        return [cell.key for cell in self.cells if cell.role is role]

    def prose_above(self, cell: Original) -> Original | None:
        """Return the nearest Markdown cell above `cell`: the prompt of a stub, guess or answer."""
        above = self.cells[: self.cells.index(cell)]
        return next((other for other in reversed(above) if other.kind == "markdown"), None)
