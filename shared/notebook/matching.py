"""Tell which cells of a notebook were handed out, and which the student added.

A cell was handed out if its tag or its id says so. Failing that, it was if it has the text, or at
least half of the lines, of an original that the notebook otherwise lacks. So a student's copy of a
provided cell is the student's.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from shared.notebook import released, tags
from shared.notebook.cells import Cell, restore_markdown, statements_of
from shared.notebook.handout import Handout
from shared.notebook.splitting import split_merged
from shared.notebook.tags import Role
from shared.notebook.versions import NotebookVersion, Original

_DEFINITION = re.compile(r"(?m)^(?:def|class) (\w+)")
_LAYOUT = re.compile(r"""#.*|[\s'",()]+""")


@dataclass(frozen=True)
class MatchedCell:
    """A cell of a student's notebook, and what it was handed out as."""

    cell: Cell
    role: Role | None = None  # None if the student added it
    key: str = ""
    original: Original | None = None  # None too if it comes from a version that is not known
    untouched: bool = False

    @property
    def added_lines(self) -> str:
        """Return the lines of a cell that its original lacks: all, if there is no original."""
        if self.untouched:
            return ""
        ours = {"", *(self.original.lines if self.original else ())}
        lines = tags.PROMPT_TAG.sub("", self.cell.source).split("\n")
        added = "\n".join("" if tags.line_digest(line) in ours else line for line in lines)
        return re.sub(r"\n{3,}", "\n\n", added).strip()


def match_cells(cells: Sequence[Cell], handout: Handout) -> list[MatchedCell]:
    """Return a notebook's cells in order, each matched, after cutting merged ones apart."""
    cells = restore_markdown(cells)
    version = handout.version_of(cells)
    cells = split_merged(cells, version)
    matched = match_to_version(cells, version)
    if released.lacks_tags(cells, version):
        cells = released.with_tags(cells, [each.original for each in matched], version)
        matched = match_to_version(cells, version)
    return matched


def match_to_version(cells: Sequence[Cell], version: NotebookVersion) -> list[MatchedCell]:
    """Match each cell, as it stands, with the originals of one version."""
    matched = _match_by_tags(cells, version)
    _match_by_text(matched, version)
    _match_by_lines(matched, version)
    return matched


def untouched_code(cells: Sequence[Cell], handout: Handout) -> list[bool]:
    """Return, for each cell, whether it is provided code that does what it did when handed out.

    Comments and formatting do not count. An answer's stub is never provided code.
    """
    alike = defaultdict(list)  # so that only the few cells that may be equal are parsed
    for source in handout.provided_code:
        alike[_LAYOUT.sub("", source)].append(source)

    def is_untouched(cell: Cell) -> bool:
        id = tags.CELL_ID.fullmatch(cell.id)
        if id and id[1] in (Role.PROVIDED, Role.GUESS) and id[3] == tags.digest(cell.source):
            return True
        originals = alike.get(_LAYOUT.sub("", cell.source), ())
        return any(_is_same_code(cell.source, original) for original in originals)

    return [cell.kind == "code" and is_untouched(cell) for cell in cells]


def _is_same_code(first: str, second: str) -> bool:
    if tags.digest(first) == tags.digest(second):
        return True
    trees = [list(map(ast.dump, statements_of(source))) for source in (first, second)]
    return bool(trees[0]) and trees[0] == trees[1]


def _match_by_tags(cells: Sequence[Cell], version: NotebookVersion) -> list[MatchedCell]:
    by_key = {(o.role, tags.slug(o.key)): o for o in version.cells if o.key}
    by_id = {id: original for original, id in version.ids.items()}
    uses = Counter(cell.id for cell in cells)
    matched = []
    for cell in cells:
        id = tags.CELL_ID.fullmatch(cell.id) if uses[cell.id] == 1 else None
        if tag := tags.ANSWER_TAG.search(cell.source):
            role, key = Role.WRITTEN, tag[1]
        elif tag := tags.PROMPT_TAG.search(cell.source):
            role, key = Role.PROMPT, tag[1]
        elif id:
            role, key = Role(id[1]), id[2]
        else:
            matched.append(MatchedCell(cell))
            continue
        if role is Role.PROVIDED:
            key, original = "", by_id.get(cell.id)
        elif original := by_key.get((role, tags.slug(key))):
            key = original.key
        untouched = tags.digest(cell.source) in (id and id[3], original and original.digest)
        matched.append(MatchedCell(cell, role, key, original, untouched))
    return matched


def _missing(matched: list[MatchedCell], version: NotebookVersion) -> list[Original]:
    """Return the originals that no cell has matched. Only a tag finds a written answer's cell."""
    found = {each.original for each in matched}
    return [o for o in version.cells if o not in found and o.role is not Role.WRITTEN]


def _match_by_text(matched: list[MatchedCell], version: NotebookVersion) -> None:
    waiting = defaultdict(list)
    for original in _missing(matched, version):
        waiting[original.digest].append(original)
    for index, each in enumerate(matched):
        if each.role is None and (equal := waiting.get(tags.digest(each.cell.source))):
            original = equal.pop(0)
            matched[index] = MatchedCell(each.cell, original.role, original.key, original, True)


def _match_by_lines(matched: list[MatchedCell], version: NotebookVersion) -> None:
    """Give each missing original to the cell with the greatest share of it, from half upward."""
    missing = _missing(matched, version)
    if not missing:
        return
    by_line = defaultdict(list)
    for original in missing:
        for line in dict.fromkeys(original.lines):
            by_line[line].append(original)
    by_key = {(o.role, o.key): o for o in missing if o.role in (Role.ANSWER, Role.GUESS)}
    candidates = []
    for index, each in enumerate(matched):
        if each.original or each.role not in (None, Role.PROVIDED):
            continue
        source = each.cell.source
        lines = dict.fromkeys(tags.line_digests(source))
        counts = Counter(original for line in lines for original in by_line.get(line, ()))
        shares = {original: count / len(set(original.lines)) for original, count in counts.items()}
        # A stub or a guess is meant to be rewritten, so its name is enough.
        names = [(Role.ANSWER, name) for name in _DEFINITION.findall(source)]
        names += [(Role.GUESS, name) for name in tags.GUESS_CALL.findall(source)]
        shares |= {by_key[name]: 1.0 for name in names if name in by_key}
        for original, share in shares.items():
            if share >= 0.5 and original.kind in ("", each.cell.kind):
                candidates.append((share, index, original))
    found = set()
    for _, index, original in sorted(candidates, key=lambda candidate: -candidate[0]):
        each = matched[index]
        if not each.original and original not in found:
            found.add(original)
            role, key = original.role, original.key
            matched[index] = MatchedCell(each.cell, role, key, original, each.untouched)
