"""A unit's notebook as it was handed out: by this build, and by earlier releases."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from shared.notebook import released, tags
from shared.notebook.cells import Cell
from shared.notebook.tags import Role
from shared.notebook.versions import NotebookVersion

MANIFEST = "tests/cases/unit.json"

_GUESS_PROMPT = re.compile(r"\*\*(?:Predict|Guess)")


@dataclass(frozen=True)
class Handout:
    """Every version of a unit's notebook that is known."""

    unit: str
    versions: list[NotebookVersion]  # the current one first

    @classmethod
    def load(cls, kit: Path) -> "Handout":
        """Read the handout of an unzipped student zip or autograder zip."""
        manifest = json.loads((kit / MANIFEST).read_bytes())
        unit = manifest["unit"]
        return cls(unit, [released.version_in(manifest), *released.released_versions(unit)])

    @property
    def current(self) -> NotebookVersion:
        return self.versions[0]

    @property
    def provided_code(self) -> list[str]:
        """Return the source of each code cell of any version, but for the answers' stubs."""
        cells = (cell for version in self.versions for cell in version.cells)
        code = (cell for cell in cells if cell.kind == "code" and cell.role is not Role.ANSWER)
        return list(dict.fromkeys(cell.source for cell in code))

    @property
    def guess_prompts(self) -> dict[str, str]:
        """Return the Markdown that asks for each guess, by experiment, in the notebook's order."""
        prompts: dict[str, str] = {}
        for cell in self.current.cells:
            if cell.role is Role.GUESS:
                above = self.current.prose_above(cell)
                prompt = _closing_question(above.source if above else "")
                prompts |= dict.fromkeys(tags.GUESS_CALL.findall(cell.source), prompt)
        return prompts

    def version_of(self, cells: Sequence[Cell]) -> NotebookVersion:
        """Return the version that a notebook states, or else the one that it has most cells of."""
        stamps = tags.stamps_in(cell.source for cell in cells)
        stated = [version for version in self.versions if version.stamp in stamps]
        digests = {tags.digest(cell.source) for cell in cells}
        return max(
            stated or self.versions,
            key=lambda version: sum(cell.digest in digests for cell in version.cells),
        )

    def is_outdated(self, sources: Iterable[str]) -> bool:
        """Return True if these cells include the set-up cell of another version."""
        set_ups = [text for text in sources if "def _set_up(" in text or tags.STAMP_NAME in text]
        return bool(set_ups) and self.current.stamp not in (tags.stamps_in(set_ups) or {""})


def _closing_question(prose: str) -> str:
    """Return the prose from its last **Predict** or **Guess** on, or else its last paragraph."""
    paragraphs = prose.strip().split("\n\n")
    starts = [index for index, text in enumerate(paragraphs) if _GUESS_PROMPT.match(text)]
    return "\n\n".join(paragraphs[max(starts, default=-1) :])
