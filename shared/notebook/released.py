"""Convert the notebooks and zips of earlier releases. No other module here knows of them.

Students hand in notebooks that they got before their course upgraded. So released_notebooks/ holds
the stub of each unit in each release: its code, and digests of the lines of its prose.

- Release 936d338 tagged its cells as we do today.
- Release 2081ad8 had no tags and no stamp. It numbered its ids, as in `lab4-10`, and its unit.json
  lists only the written questions and each cell's first line.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from shared.notebook import tags
from shared.notebook.cells import Cell, Json
from shared.notebook.tags import Role
from shared.notebook.versions import NotebookVersion, Original

FOLDER = Path(__file__).with_name("released_notebooks")

_NUMBERED_ID = re.compile(r"[a-z]\w*-(\d{1,4})")


def released_versions(unit: str) -> list[NotebookVersion]:
    """Return the unit's notebook in each release, the latest first."""
    path = FOLDER / f"{unit}.json"
    listed = json.loads(path.read_bytes()) if path.is_file() else []
    for cell in (cell for version in listed for cell in version["cells"]):
        cell["stored_lines"] = tuple(cell.pop("lines", "").split())
    return [NotebookVersion.from_json(version) for version in listed]


def version_in(manifest: Json) -> NotebookVersion:
    """Return the notebook that a unit.json of any release describes."""
    if "cells" in manifest:
        return NotebookVersion.from_json(manifest)
    prompts = {tags.line_digests(item["prompt"])[0]: item for item in manifest["written"]}
    cells = []
    for line in manifest["openings"]:
        if item := prompts.get(tags.line_digest(line)):
            key, prompt = item["name"], item["prompt"]
            cells.append(Original("markdown", Role.PROMPT, key, tags.digest(prompt), prompt))
            cells.append(Original("markdown", Role.WRITTEN, key, "", ""))
        elif not tags.ANSWER_LABEL.match(line):
            cells.append(Original("", Role.PROVIDED, "", "", line))
    return NotebookVersion("", cells)


def lacks_tags(cells: Sequence[Cell], version: NotebookVersion) -> bool:
    """Return True if a notebook needs `with_tags`.

    We have no released stub of a course's own unit, so such a notebook is known by its cells.
    """
    sources = [cell.source for cell in cells]
    is_tagged = tags.stamps_in(sources) or any(map(tags.ANSWER_TAG.search, sources))
    return not (version.stamp and is_tagged)


def with_tags(
    cells: Sequence[Cell], originals: Sequence[Original | None], version: NotebookVersion
) -> list[Cell]:
    """Return the cells of an untagged notebook, with the ids that they would have today.

    `originals` has what each cell's text shows it to be. Of the rest, a cell with a numbered id is
    counted on from the last known one, and a cell labelled "Your answer" answers the prompt above.
    """
    position = {original: index for index, original in enumerate(version.cells)}
    missing = {index: original for original, index in position.items() if original not in originals}
    offset = -1  # from an id's number to its position, which changes where a course left cells out
    answer_position = -1
    tagged = []
    for cell, original in zip(cells, originals, strict=True):
        numbered = _NUMBERED_ID.fullmatch(cell.id)
        if original and numbered:
            offset = position[original] - int(numbered[1])
        if not original and tags.ANSWER_LABEL.search(cell.source):
            original = missing.pop(answer_position, None)
        if not original and numbered:
            original = missing.pop(int(numbered[1]) + offset, None)
        if original and original.role is Role.PROMPT:
            answer_position = position[original] + 1
        tagged.append(replace(cell, id=version.ids[original]) if original else cell)
    return tagged
