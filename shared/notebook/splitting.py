"""Undo two accidents before a notebook's cells are matched: merged cells, and words in a tag."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from shared.notebook import tags
from shared.notebook.cells import Cell
from shared.notebook.tags import Role
from shared.notebook.versions import NotebookVersion

_ANSWER_COMMENT = re.compile(r"<!--\s?answer:((?:(?!<!--|-->).)*)-->", re.DOTALL)
_KEY = re.compile(r"[\w-]{1,200}")  # it may be that of a question that staff have since left out
_TELLING_LENGTH = 40  # a shorter first line, unless it is a heading, could be anyone's


def split_merged(cells: Sequence[Cell], version: NotebookVersion) -> list[Cell]:
    """Return the cells, cut wherever a provided cell that the notebook lacks starts inside one.

    Students merge cells, and so does Colab's export to a script. The pieces of a cell keep its
    number, and the first keeps its id.
    """
    keys = version.keys(Role.WRITTEN)
    digests = [tags.digest(cell.source) for cell in cells]
    handed_out = {original.digest for original in version.cells}
    present = {*digests, *(cell.id.rpartition("-")[2] for cell in cells)}
    first_lines = {
        original.lines[0]
        for original in version.cells
        if original.digest not in present
        and original.kind != "code"
        and original.role is not Role.WRITTEN
        and original.lines
    }
    pieces = []
    for cell, digest in zip(cells, digests, strict=True):
        source = _with_whole_tags(cell, keys)
        # A stray key makes an answer's cell a code cell.
        kind = "markdown" if tags.ANSWER_TAG.search(source) else cell.kind
        if kind == "code" or digest in handed_out or cell.id.endswith(digest):
            pieces.append(cell)
            continue
        for index, piece in enumerate(_pieces(source, first_lines)):
            pieces.append(replace(cell, kind=kind, source=piece, id="" if index else cell.id))
    return pieces


def _with_whole_tags(cell: Cell, keys: Collection[str]) -> str:
    """Return a cell's source, with any words that were typed into a tag moved out of it."""

    def repair_answer(comment: re.Match[str]) -> str:
        inside = comment[1].strip()
        named = (key for key in keys if re.match(rf"{re.escape(key)}(?![\w-])", inside))
        if key := max(named, key=len, default=""):
            return f"<!-- answer: {key} -->{inside.removeprefix(key)}"
        if _KEY.fullmatch(inside) and (inside in cell.id or not cell.id.startswith("written-")):
            return f"<!-- answer: {inside} -->"
        return inside

    def repair_prompt(tag: re.Match[str]) -> str:
        return tag[0] if tag[1] in keys or _KEY.fullmatch(tag[1]) else tag[1]

    return tags.PROMPT_TAG.sub(repair_prompt, _ANSWER_COMMENT.sub(repair_answer, cell.source))


def _pieces(source: str, first_lines: Collection[str]) -> Iterator[str]:
    lines: list[str] = []
    has_a_cell_of_ours = False
    for line in source.split("\n"):
        starts_an_answer = bool(tags.ANSWER_TAG.search(line) or tags.ANSWER_LABEL.match(line))
        is_telling = line.startswith("#") or len(line) > _TELLING_LENGTH
        starts_prose = is_telling and tags.line_digest(line) in first_lines
        # Words above the tag in an answer's own cell belong to that answer.
        if lines and (starts_prose or (starts_an_answer and has_a_cell_of_ours)):
            yield "\n".join(lines)
            lines = []
        if starts_an_answer or starts_prose or tags.PROMPT_TAG.search(line):
            has_a_cell_of_ours = True
        if lines or line.strip():
            lines.append(line)
    yield "\n".join(lines)
