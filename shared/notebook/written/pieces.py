"""Cut apart the Markdown cells that a student merged, and find the Markdown in a script."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from shared.notebook.handout import Edition, Role, SavedCell, marks

_WRITTEN_HEADING = re.compile(r"#+ .{0,20}Written \w+\. .*\((?:optional|[\d.]+ point)")
_ANSWER_COMMENT = re.compile(r"<!-- answer:((?:(?!<!--|-->).)*)-->", re.DOTALL)
_WORDS_OF_A_KEY = 2  # more, in a key that we do not know, are a student's
_MAX_PARTS = 200  # more than a whole notebook has
_TELLING_LENGTH = 40  # a shorter first line, unless it is a heading, could be anyone's
_SCRIPT_PROSE = re.compile(r'^"""(?s:(.*?))"""$|((?:^#(?! In\[| %%).*\n?)+)', re.MULTILINE)


def pieces(cells: Sequence[SavedCell], edition: Edition) -> list[SavedCell]:
    """The cells, with a new one wherever a cell of ours starts inside another."""
    untouched = {original.digest for original in edition.cells}
    first_lines = {marks.opening(o.source) for o in edition.cells if o.kind != "code"}
    starts = {line for line in first_lines if line.startswith("#") or len(line) > _TELLING_LENGTH}
    keys = [original.key for original in edition.cells if original.role is Role.WRITTEN]
    found = []
    for cell in cells:
        cell = replace(cell, source=_out_of_the_comment(cell.source, keys))
        if marks.WRITTEN_MARK.search(cell.source):  # a stray key may have made it a code cell
            cell = replace(cell, kind="markdown")
        source_digest = marks.digest(cell.source)
        is_whole = cell.kind == "code" or source_digest in untouched or source_digest in cell.id
        parts = [] if is_whole else list(_parts(cell.source, starts))
        if 1 < len(parts) <= _MAX_PARTS:  # the id may be that of any part
            found += [replace(cell, source=part, id="") for part in parts]
        else:
            found.append(cell)
    return found


def _out_of_the_comment(source: str, keys: list[str]) -> str:
    """With words that were typed into an answer's mark moved behind it."""

    def mend(comment: re.Match[str]) -> str:
        inside = comment[1].strip()
        key = max((key for key in keys if inside.startswith(key)), key=len, default="")
        if key and (key == inside or " " in inside):
            return f"<!-- answer: {key} -->{inside.removeprefix(key)}"
        return inside if len(inside.split()) > _WORDS_OF_A_KEY else comment[0]

    return _ANSWER_COMMENT.sub(mend, source)


def _parts(source: str, starts: set[str]) -> Iterator[str]:
    lines: list[str] = []
    is_ours = False
    for line in source.strip().split("\n"):
        is_label = bool(marks.LABEL.match(line))
        is_start = marks.opening(line) in starts or bool(_WRITTEN_HEADING.match(line[:500]))
        # Words above the label of an answer cell belong to that answer.
        if lines and (is_ours if is_label else is_start):
            yield "\n".join(lines)
            lines = []
        is_ours = is_ours or is_label or is_start or bool(marks.PROMPT_MARK.search(line))
        lines.append(line)
    yield "\n".join(lines)


def script_prose(script: str) -> list[SavedCell]:
    """Colab exports Markdown as strings, and Jupyter as comments."""
    texts = (
        string or re.sub(r"(?m)^# ?", "", comments)
        for string, comments in _SCRIPT_PROSE.findall(script)
    )
    return [SavedCell("markdown", text, number=number) for number, text in enumerate(texts, 1)]
