"""Which questions a student's prose is shown with, when it stands in no answer.

Prose that may be part of an answer is a doubt. Any other is a note, which flags nothing.
"""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from shared.notebook.handout import Match, Role, SavedCell
from shared.notebook.written.pictures import has_picture

_READ_CHARACTERS = 20_000
_WORDS_OF_A_SENTENCE = 6
_WORDS_OF_A_POINTER = 15
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")  # Chinese and Japanese lack spaces
_PART = re.compile(r"^[#*_> -]{0,8}(?:part )?\(?[a-f]\)", re.IGNORECASE | re.MULTILINE)
_LATER_ITEM = re.compile(r"[*_(]{0,3}[2-9][.)](?!\d)")
_CALLED_ANSWERS = re.compile(r"\A[\W_]*(?:\w+ ){0,2}(?:answers|written|responses)\b", re.IGNORECASE)
_ELSEWHERE = r"\b(?:below|above|bottom|end)\b"
_POINTER = re.compile(
    rf"\A[\W_]*(?:please )?see\b|\bcontinued\b|\b(?:see|cells?) (?:the )?{_ELSEWHERE}"
    rf"|\b(?:answer|response|wrote|written|typed|I put).*{_ELSEWHERE}"
    rf"|{_ELSEWHERE}.*\b(?:answer|response|notebook|lab\b)"
    rf"|\A(?:\S+\s+){{0,4}}\W*{_ELSEWHERE}[\W_]*\Z",  # a few words, with nothing to be "below"
    re.IGNORECASE | re.DOTALL,
)
_ASKS = re.compile(r"^[^#<\n].*\?(?!\S)", re.MULTILINE)


@dataclass(frozen=True)
class Prose:
    index: int  # among the notebook's cells
    cell: SavedCell
    text: str

    @property
    def start(self) -> str:
        return self.text[:_READ_CHARACTERS]

    @property
    def says_something(self) -> bool:
        """It is a sentence or a picture."""
        return len(_WORD.findall(self.start)) >= _WORDS_OF_A_SENTENCE or has_picture(self.text)


@dataclass(frozen=True)
class Question:
    number: str  # as in "Written 3"; empty if the edition lacks the question
    is_optional: bool
    span: range | None  # its cells, if it is in the notebook
    around: range  # the cells between the questions before and after it
    answer: str
    answer_cells: int  # how many cells hold its text

    @cached_property
    def lacks_an_answer(self) -> bool:
        """It is blank, or says no more than "See below"."""
        is_short = len(self.answer.split()) <= _WORDS_OF_A_POINTER
        return not self.answer or (is_short and bool(_POINTER.search(self.answer)))

    def is_named_in(self, prose: Prose) -> bool:
        return self._is_in(prose, "NAME")

    def is_a_title_in(self, prose: Prose) -> bool:
        """Named in a heading, before a colon or to open a line, and not just referred to."""
        opens = r"[^\w\n]{0,8}NAME(?! (?!cont|final|part)(?-i:[a-z]))"
        return self._is_in(prose, rf"^(?:#.{{0,80}}NAME|.{{0,30}}NAME[^.:\n]{{0,20}}:|{opens})")

    def _is_in(self, prose: Prose, pattern: str) -> bool:
        name = rf"\b(?:Written(?: question| answer)? ?(?:#|Q)?|W(?=\d+[:.)] )){self.number}(?!\d)"
        flags = re.IGNORECASE | re.MULTILINE
        return bool(self.number and re.search(pattern.replace("NAME", name), prose.start, flags))

    def is_listed_in(self, prose: Prose) -> bool:
        """As "3." or "Answer 3:" at the start of a line."""
        item = rf"^[#*_> (-]{{0,8}}(?:(?:answer|question|[AQ]) ?)?{self.number}[.):*](?!\d)"
        return bool(self.number and re.search(item, prose.start, re.IGNORECASE | re.MULTILINE))


def invites_a_reply(cell: SavedCell, match: Match | None) -> bool:
    """Whether provided text asks something, so that words in or below it are no written answer."""
    if not match:
        return False
    ours = match.original.source if match.original else ""
    return bool(_ASKS.search(cell.source if match.untouched else ours))


class Strays:
    def __init__(
        self,
        cells: Sequence[SavedCell],
        matches: Sequence[Match | None],
        questions: Mapping[str, Question],
    ) -> None:
        self._cells = cells
        self._matches = matches
        self._handed_out = [index for index, match in enumerate(matches) if match]
        self._questions = questions
        required = {key: each for key, each in questions.items() if not each.is_optional}
        self._marked = required or dict(questions)

    def doubted_with(self, prose: Prose) -> list[str]:
        """The questions whose answer it may be part of."""
        named = [key for key, each in self._questions.items() if each.is_named_in(prose)]
        keys = named or self._continued(prose)
        lacking = {key: each for key, each in self._marked.items() if each.lacks_an_answer}
        if _CALLED_ANSWERS.match(prose.start) and not named:
            listed = [key for key, each in self._questions.items() if each.is_listed_in(prose)]
            keys = [*keys, *(listed or lacking or self._marked)]
        could_be_any = prose.says_something and not named
        for key, each in lacking.items():
            if could_be_any or each.is_listed_in(prose) or prose.index in each.around:
                keys.append(key)
        return list(dict.fromkeys(keys))

    def also_answered_in(self, prose: Prose) -> list[str]:
        """The other questions for which a cell of an answer may be meant."""
        is_added = self._matches[prose.index] is None
        return [
            key
            for key, each in self._questions.items()
            if prose.index not in (each.span or ())
            and (
                (each.is_named_in(prose) if is_added else each.is_a_title_in(prose))
                or (key in self._marked and each.lacks_an_answer and self._may_fill(each, prose))
            )
        ]

    def _may_fill(self, blank: Question, prose: Prose) -> bool:
        return (
            blank.is_named_in(prose)
            or blank.is_listed_in(prose)
            or bool(_CALLED_ANSWERS.match(prose.start))
            or self._slipped_from(blank, prose)
        )

    def _slipped_from(self, blank: Question, prose: Prose) -> bool:
        """Where two questions touch, an answer easily lands on the wrong side of the second."""
        match = self._matches[prose.index]
        if not blank.span or (match and match.key):
            return False
        between = (
            self._ours(blank.span.stop, prose.index)
            if blank.span.stop <= prose.index
            else self._ours(prose.index + 1, blank.span.start)
        )
        if any((ours := self._matches[n]) and ours.role is not Role.PROMPT for n in between):
            return False
        holders = (each for each in self._questions.values() if prose.index in (each.span or ()))
        return match is None or any(each.answer_cells > 1 for each in holders)

    def nearest(self, prose: Prose) -> list[str]:
        """The one question, of those that are always marked, that stands closest to it."""
        spans = {key: each.span or each.around for key, each in self._marked.items()}
        distances = {
            key: max(span.start - prose.index, prose.index - span.stop + 1)
            for key, span in spans.items()
        }
        return sorted(distances, key=distances.__getitem__)[:1]

    def _continued(self, prose: Prose) -> list[str]:
        """The questions that it stands next to, or whose next part it seems to be."""
        if prose.cell.kind == "code":
            return []
        spans = {key: each.span for key, each in self._questions.items() if each.span}
        # The cells of ours that stand between it and the question on either side.
        above = {
            k: self._ours(s.stop, prose.index) for k, s in spans.items() if s.stop <= prose.index
        }
        below = {
            k: self._ours(prose.index + 1, s.start)
            for k, s in spans.items()
            if s.start > prose.index
        }
        last, following = list(above)[-1:], list(below)[:1]
        if _PART.search(prose.start):
            gap = min((len(above[key]) for key in last), default=len(self._cells))
            return last + [key for key in following if len(below[key]) < gap]
        if not prose.says_something:
            return []
        is_close = [key for key in last if self._is_just_below(key, above[key], prose)]
        return is_close + [key for key in following if not below[key]]

    def _is_just_below(self, key: str, between: list[int], prose: Prose) -> bool:
        is_skipped = key not in self._marked and not self._questions[key].answer
        if is_skipped or len(between) > 1 or any(self._cells[n].kind == "code" for n in between):
            return False
        index = between[0] if between else prose.index
        may_be_a_reply = not has_picture(prose.text) and not _LATER_ITEM.match(prose.text)
        if may_be_a_reply and invites_a_reply(self._cells[index], self._matches[index]):
            return False
        after = [self._matches[n] for n in self._ours(prose.index + 1, len(self._cells))[:1]]
        return not any(match and match.role is Role.ANSWER for match in after)

    def _ours(self, start: int, stop: int) -> list[int]:
        indices = self._handed_out
        return indices[bisect_left(indices, start) : bisect_left(indices, stop)]
