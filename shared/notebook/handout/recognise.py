"""Tell which of a notebook's cells were handed out, and which a student added."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from shared.notebook.handout import marks
from shared.notebook.handout.document import SavedCell
from shared.notebook.handout.editions import Edition, Original
from shared.notebook.handout.marks import Role, digest, opening

ALIKE = 0.5  # the likeness from which a cell counts as an edited original
_ALIKE_TITLES = 0.85
_COMPARED_CHARACTERS = 20_000
_NUMBERED_ID = re.compile(r"([a-z]\w*)-(\d{1,4})")  # as the first notebooks have: lab4-10


@dataclass(frozen=True)
class Match:
    role: Role
    key: str  # empty for a provided cell, and for an answer cell that does not name its question
    untouched: bool
    original: Original | None  # None if the cell is from an edition that we do not know


def recognise(cells: Sequence[SavedCell], edition: Edition, unit: str) -> list[Match | None]:
    """A match for each cell, or None if it is the student's own.

    Marks decide first, then equal text, then likeness. Text finds each original once only, so a
    student's copy of a provided cell is the student's.
    """
    uses = Counter(cell.id for cell in cells)
    ids = [cell.id if uses[cell.id] == 1 else "" for cell in cells]
    matches = [_by_marks(cell, id, edition) for cell, id in zip(cells, ids, strict=True)]
    _match_equal(cells, matches, edition)
    _match_alike(cells, matches, edition)
    _match_numbered(ids, matches, unit)
    return matches


def _by_marks(cell: SavedCell, id: str, edition: Edition) -> Match | None:
    own_digest = digest(cell.source)
    in_id = marks.CELL_ID.fullmatch(id)
    if mark := marks.WRITTEN_MARK.search(cell.source):
        role, key = Role.WRITTEN, mark[1]
    elif mark := marks.PROMPT_MARK.search(cell.source):
        role, key = Role.PROMPT, mark[1]
    elif in_id:
        role, key = Role(in_id[1]), in_id[2]
    elif marks.LABEL.search(cell.source):
        return Match(Role.WRITTEN, "", False, None)
    else:
        return None
    first_digest = in_id[3] if in_id else ""
    if role is Role.PROVIDED:
        original = next((o for o in edition.cells if o.digest == first_digest), None)
        return Match(role, "", own_digest == first_digest, original)
    for original in edition.cells:
        if original.role is role and key in (original.key, marks.slug(original.key)):
            untouched = own_digest in (first_digest, original.digest)
            return Match(role, original.key, untouched, original)
    return Match(role, key, own_digest == first_digest, None)


def _unmatched(matches: list[Match | None], edition: Edition) -> list[Original]:
    found = {match.original for match in matches if match}
    return [o for o in edition.cells if o not in found and o.role is not Role.WRITTEN]


def _match_equal(cells: Sequence[SavedCell], matches: list[Match | None], edition: Edition) -> None:
    waiting: dict[str, list[Original]] = {}
    for original in _unmatched(matches, edition):
        waiting.setdefault(original.digest, []).append(original)
    for index, cell in enumerate(cells):
        if matches[index] is None and (equal := waiting.get(digest(cell.source))):
            original = equal.pop(0)
            matches[index] = Match(original.role, original.key, True, original)


def _match_alike(cells: Sequence[SavedCell], matches: list[Match | None], edition: Edition) -> None:
    originals = [
        (original, _word_pairs(original.source)) for original in _unmatched(matches, edition)
    ]
    candidates = []
    for index, cell in enumerate(cells):
        if matches[index] is not None:
            continue
        pairs, first_line = _word_pairs(cell.source), opening(cell.source)[:500]
        for original, its_pairs in originals:
            if original.kind in ("", cell.kind):
                likeness = len(pairs & its_pairs) / max(len(pairs | its_pairs), 1)
                likeness += ALIKE * _bears_the_name(cell, first_line, original)
                if likeness >= ALIKE:
                    candidates.append((likeness, index, original))
    found = set()
    for _, index, original in sorted(candidates, key=lambda candidate: -candidate[0]):
        if matches[index] is None and original not in found:
            matches[index] = Match(original.role, original.key, False, original)
            found.add(original)


def _word_pairs(source: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"\w+", source[:_COMPARED_CHARACTERS].lower())))


def _bears_the_name(cell: SavedCell, first_line: str, original: Original) -> bool:
    """Whether the cell has the original's function, guess, title or first line."""
    if original.role is Role.ANSWER:
        return f"def {original.key}(" in cell.source
    if original.role is Role.GUESS:
        return "grader.guess(" in cell.source and original.key in cell.source
    if original.role is Role.PROMPT:
        if not re.match(r"#|\W*Written\b", first_line):
            return False
        title, its_title = _title(first_line), _title(opening(original.source))
        titles = SequenceMatcher(None, title, its_title)
        return title == its_title or (
            titles.quick_ratio() >= _ALIKE_TITLES and titles.ratio() >= _ALIKE_TITLES
        )
    return first_line == opening(original.source)


def _title(heading: str) -> str:
    """Without the number and the points, which a course may change, or what follows them."""
    heading = re.sub(r"\((?:optional|[\d.]+ point).*", "", heading)
    return " ".join(re.findall(r"\w+", re.sub(r"^\W*Written \w+", "", heading).lower()))


def _match_numbered(ids: list[str], matches: list[Match | None], unit: str) -> None:
    """A numbered id says that a cell was handed out, and a prompt is followed by its answer."""
    places = {
        int(numbered[2]): index
        for index, id in enumerate(ids)
        if (numbered := _NUMBERED_ID.fullmatch(id)) and numbered[1] == unit
    }
    for number, index in places.items():
        before = matches[places[number - 1]] if number - 1 in places else None
        if before and before.role is Role.PROMPT and not ((m := matches[index]) and m.original):
            matches[index] = Match(Role.WRITTEN, before.key, False, None)
        elif matches[index] is None:
            matches[index] = Match(Role.PROVIDED, "", False, None)
