"""Take our own words out of a cell, to leave the student's."""

import re
from difflib import SequenceMatcher

from shared.notebook.handout import marks

_PLACEHOLDER = re.compile(r"[_*]Type it here\.?[_*]|^Type it here\.?$", re.MULTILINE)
_AFTER_POINTS = re.compile(r"\((?:optional|[\d.]+ point)[^()]*\)(.*)")
_WORD = re.compile(r"\w+")
_WORDS_OF_A_NOTE = 3  # "DONE" or "to do" after a heading is no answer
_COMPARED_WORDS = 3_000


def typed_in_answer(source: str) -> str:
    for ours in (marks.WRITTEN_MARK, marks.LABEL, _PLACEHOLDER):
        source = ours.sub("", source)
    return source.strip()


def typed_in_prompt(source: str, prompt: str) -> tuple[str, bool]:
    """What a student typed into a question's own cell, and whether that is certain."""
    heading, _, body = source.strip().partition("\n")
    after_heading = "".join(_AFTER_POINTS.findall(heading[:5_000])).strip()
    typed = [after_heading] if len(after_heading.split()) > _WORDS_OF_A_NOTE else []
    below = ""
    if mark := marks.PROMPT_MARK.search(body):
        body, below = body[: mark.start()], body[mark.end() :]
    elif not heading.startswith("#"):
        body, prompt = source, f"\n{prompt}"  # without a heading, the first line counts too
    certain = True
    if not mark or marks.digest(body) != mark[2]:
        lines, certain = added_lines(body, marks.PROMPT_MARK.sub("", prompt).partition("\n")[2])
        typed.append(lines)
    return "\n\n".join(filter(None, map(str.strip, [*typed, below]))), certain


def only_repeats(text: str, prompt: str) -> bool:
    """Whether each line is a copy of a line, a paragraph or a sentence of the question."""
    ours = {_bare(part) for gap in ("\n", "\n\n", r"(?<=[.?])\s") for part in re.split(gap, prompt)}
    lines = set(map(_bare, text.split("\n"))) - {""}
    return bool(lines) and lines <= ours and any(" " in line for line in lines)


def _bare(line: str) -> str:
    return " ".join(line.split()).strip(">#*_ ")


def added_lines(text: str, original: str) -> tuple[str, bool]:
    """The lines with words that `original` lacks, and whether no word of it gave way to them."""
    lines = text.split("\n")
    words = [(word, number) for number, line in enumerate(lines) for word in _WORD.findall(line)]
    compared = [word for word, _ in words[:_COMPARED_WORDS]]
    matcher = SequenceMatcher(None, _WORD.findall(original), compared, autojunk=False)
    changes = matcher.get_opcodes()
    added = {number for _, number in words[_COMPARED_WORDS:]}
    for change, _, _, start, end in changes:
        if change != "equal":
            added.update(number for _, number in words[start:end])
    kept = [line if number in added else "" for number, line in enumerate(lines)]
    only_added = all(change[0] in ("equal", "insert") for change in changes)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip(), only_added or not added
