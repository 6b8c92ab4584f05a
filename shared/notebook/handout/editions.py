"""The cells that were handed out: those of this build, and those of earlier ones that it knows."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from shared.notebook.handout.document import Json, SavedCell
from shared.notebook.handout.marks import EDITION_MARK, EDITION_NAME, Role, digest, opening

MANIFEST = "tests/cases/unit.json"
# The two places in which a notebook states points: a question's heading, and the instructions.
_STATES_POINTS = re.compile(
    r"^(?:#+ (?:Question|Written) .*\(.*\bpoints?\b.*\)|\*\*.* points:\*\* .*)$", re.MULTILINE
)
_POINTS = re.compile(r"[\d.,]+ (?:points?\b|for )")


@dataclass(frozen=True, eq=False)
class Original:
    """A cell as it was handed out."""

    kind: str  # empty if it is not known
    role: Role
    key: str  # the question, function or guess; empty for a provided cell
    digest: str
    source: str  # of an earlier edition's provided cell, only the first line
    otter_skips: bool = False


@dataclass(frozen=True)
class Edition:
    stamp: str  # what its set-up cell states; empty for the first notebooks, which state none
    cells: list[Original]

    @classmethod
    def from_json(cls, data: Json) -> "Edition":
        cells = [Original(**{**cell, "role": Role(cell["role"])}) for cell in data["cells"]]
        return cls(data["edition"], cells)

    def stamp_with_points_of(self, sources: Iterable[str]) -> str:
        """The stamp that the build would give it, if it had the points that these cells state."""
        lines = (line for source in sources for line in _STATES_POINTS.findall(source))
        theirs = {_POINTS.sub("", line): line for line in lines}
        text = "\n".join(cell.source for cell in self.cells)
        text = _STATES_POINTS.sub(lambda line: theirs.get(_POINTS.sub("", line[0]), line[0]), text)
        return digest(EDITION_MARK.sub(f'{EDITION_NAME} = ""', text))


@dataclass(frozen=True)
class Handout:
    unit: str
    editions: list[Edition]  # the current one first

    @classmethod
    def load(cls, kit: Path) -> "Handout":
        """`kit` is an unzipped student zip or autograder zip."""
        manifest = json.loads((kit / MANIFEST).read_bytes())
        if "cells" not in manifest:
            return cls(manifest["unit"], [_from_openings(manifest)])
        return cls(manifest["unit"], [*map(Edition.from_json, [manifest, *manifest["earlier"]])])

    @property
    def current(self) -> Edition:
        return self.editions[0]

    def edition_of(self, cells: Sequence[SavedCell]) -> Edition:
        """The edition that a notebook states, or else the one that it has most cells of."""
        stamps = stamps_in(cell.source for cell in cells)
        stated = [edition for edition in self.editions if edition.stamp in stamps]
        digests = {digest(cell.source) for cell in cells}
        return max(
            stated or self.editions,
            key=lambda edition: sum(cell.digest in digests for cell in edition.cells),
        )

    def is_outdated(self, sources: Iterable[str]) -> bool:
        """Whether these cells have the set-up cell of an edition that differs beyond its points."""
        sources = list(sources)
        set_ups = [text for text in sources if "def _set_up(" in text or EDITION_MARK.search(text)]
        stamps = stamps_in(set_ups) or {""}
        if not set_ups or self.current.stamp in stamps:
            return False
        return self.current.stamp_with_points_of(sources) not in stamps


def stamps_in(sources: Iterable[str]) -> set[str]:
    return {stamp for source in sources for stamp in EDITION_MARK.findall(source)}


def _from_openings(manifest: Json) -> Edition:
    """The first zips list only their written questions, and the first line of each other cell."""
    prompts = {opening(item["prompt"]): item for item in manifest["written"]}
    cells = []
    for line in manifest["openings"]:
        if item := prompts.get(line):
            key, prompt = item["name"], item["prompt"]
            cells.append(Original("markdown", Role.PROMPT, key, digest(prompt), prompt))
            cells.append(Original("markdown", Role.WRITTEN, key, "", ""))
        else:
            cells.append(Original("", Role.PROVIDED, "", "", line))
    return Edition("", cells)
