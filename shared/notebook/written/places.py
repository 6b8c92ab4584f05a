"""Which cells answer which written question, and where that is in doubt.

An answer is all that the student put between a question and the next cell that was handed out.
"""

import re
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from shared.notebook.handout import Edition, Match, Original, Role, SavedCell, marks, recognise
from shared.notebook.written.pieces import pieces
from shared.notebook.written.strays import Prose, Question, Strays, invites_a_reply
from shared.notebook.written.wording import (
    added_lines,
    only_repeats,
    typed_in_answer,
    typed_in_prompt,
)

_SENTENCE = re.compile(
    r"(?:\b[^\W\d_]{1,30}(?:['\u2019-][a-z]{1,20})?[,.;:]? (?:[-\d.%]{1,12},? )?){9}"
    r"|^(?:# ?@|%%)markdown\s+\S",
    re.MULTILINE,
)
_NAMED_IN_CODE = re.compile(r"""(?:#|["']) *Written \d""", re.IGNORECASE)
_LABEL = re.compile(r"Written (\w+)\.")


@dataclass
class Place:
    """A run of cells that belongs to one question."""

    key: str  # empty while the question is not known
    start: int
    end: int  # the index of the first cell after it
    has_answer_cell: bool = False
    is_found: bool = True
    texts: list[tuple[SavedCell, str]] = field(default_factory=list)
    code: list[SavedCell] = field(default_factory=list)
    moved: list[SavedCell] = field(default_factory=list)  # those of `code` that were handed out
    doubts: list[str] = field(default_factory=list)
    strays: list[Prose] = field(default_factory=list)  # from elsewhere, and perhaps part of it
    notes: list[Prose] = field(default_factory=list)  # from elsewhere, and probably not


def find_places(
    cells: Sequence[SavedCell],
    edition: Edition,
    unit: str,
    keys: Sequence[str],
    optional: Collection[str] = (),
) -> dict[str, Place]:
    """One place for each of `keys`, which are in the notebook's order."""
    return _Finder(pieces(cells, edition), edition, unit, keys, optional).by_question()


class _Finder:
    def __init__(
        self,
        cells: list[SavedCell],
        edition: Edition,
        unit: str,
        keys: Sequence[str],
        optional: Collection[str],
    ) -> None:
        self.cells = cells
        self.edition = edition
        self.keys = list(keys)
        self.optional = optional
        self.matches = recognise(cells, edition, unit)
        self.places: list[Place] = []
        self.strays: list[Prose] = []  # text under no question, which may be the student's
        for index, match in enumerate(self.matches):
            self._take(index, match)

    def by_question(self) -> dict[str, Place]:
        for place in self.places:
            self._check_its_end(place)
        self._name_by_position()
        places = {key: self._place_of(key) for key in self.keys}
        self._share_out_strays(places)
        return places

    def _open_place(self, index: int) -> Place | None:
        return self.places[-1] if self.places and self.places[-1].end == index else None

    def _take(self, index: int, match: Match | None) -> None:
        cell, place = self.cells[index], self._open_place(index)
        if place and match and self._was_moved_under(place, index, match):
            place.moved.append(cell)
            match = self.matches[index] = None
        if match is None:
            text = "" if cell.kind == "code" else typed_in_answer(cell.source)
            if place is None:
                self.strays += [Prose(index, cell, text)] if text else []
                self.strays += [Prose(index, cell, code)] if (code := _naming_code(cell)) else []
                return
            if cell.kind == "code" and cell.source.strip():
                place.code.append(cell)
        elif match.role is Role.PROMPT:
            self.places.append(place := Place(match.key, index, index))
            prompt = match.original.source if match.original else ""
            text, certain = ("", True) if match.untouched else typed_in_prompt(cell.source, prompt)
            if not certain:
                place.doubts.append(
                    f"The question in cell {cell.number} is worded differently from ours. The "
                    "lines that differ were taken as part of the answer."
                )
        elif match.role is Role.WRITTEN:
            place, text = (
                self._place_for_answer_cell(index, match.key),
                typed_in_answer(cell.source),
            )
            place.has_answer_cell = True
        else:
            if cell.kind != "code" and not match.untouched and not match.original:
                self.strays.append(Prose(index, cell, cell.source.strip()))
            elif match.original and _was_typed_into(cell, match):
                text, _ = added_lines(cell.source, match.original.source)
                self.strays.append(Prose(index, cell, text))
            elif not match.untouched and (code := _naming_code(cell)):
                self.strays.append(Prose(index, cell, code))
            return
        place.end = index + 1
        place.texts += [(cell, text)] if text else []

    def _was_moved_under(self, place: Place, index: int, match: Match) -> bool:
        """Whether a code cell of ours has left its own place, and so does not end the answer."""
        end = self._handed_out_after(place.key)
        if self.cells[index].kind != "code" or not match.original or not end:
            return False
        if all(original.digest != match.original.digest for original in end):
            return True
        return any(later and later.original is end[0] for later in self.matches[index + 1 :])

    def _handed_out_after(self, key: str) -> list[Original]:
        originals = self.edition.cells
        ours = [n for n, o in enumerate(originals) if (o.role, o.key) == (Role.WRITTEN, key)]
        return originals[ours[0] + 1 :] if ours else []

    def _place_for_answer_cell(self, index: int, key: str) -> Place:
        above = self._open_place(index)
        if above and (key == above.key if key else not above.has_answer_cell):
            return above
        self.places.append(place := Place(key, index, index))
        number = self.cells[index].number
        if above and not above.has_answer_cell:
            doubt = f"Cell {number} stands under one question, and is marked as another's answer."
            above.doubts.append(doubt)
            place.doubts.append(doubt)
        elif above and (last := self._added_ending(above)) and last.source.startswith("#"):
            above.strays.append(Prose(index, *above.texts.pop()))
            above.doubts.append(
                f"Cell {last.number} was left out: it seems to be the next question, reworded."
            )
        return place

    def _added_ending(self, place: Place) -> SavedCell | None:
        """The last cell with text in a place, unless that is one of ours."""
        last = place.texts[-1][0] if place.texts else None
        indices = range(place.start, place.end)
        return last if any(self.cells[n] is last and not self.matches[n] for n in indices) else None

    def _check_its_end(self, place: Place) -> None:
        """Doubt an answer that may run into what follows it."""
        ending = self._added_ending(place)
        if ending and place.moved and place.moved[0].number < ending.number:
            place.doubts.append(
                f"Cell {place.moved[0].number} is a provided cell that was moved here. The text "
                "below it was taken as part of the answer."
            )
        follower = self.matches[place.end] if place.end < len(self.cells) else None
        if follower:
            cell = self.cells[place.end]
            if _was_typed_into(cell, follower) and not invites_a_reply(cell, follower):
                place.doubts.append(
                    f"Text was typed into cell {cell.number}, the provided cell below this "
                    "answer. It was not taken as part of the answer."
                )
            if follower.key and place.texts and place.texts[-1][0].number == cell.number:
                place.doubts.append(f"Cell {cell.number} holds this answer and the next question.")
            if follower.untouched and not follower.original:
                return  # only its id says so, and then ids tell our cells from the student's
        if not place.texts:
            return
        last, text = place.texts[-1]
        may_run_on = ending or "\n#" in text
        if may_run_on and self._lacks_cell_after(place.key):
            place.doubts.append(
                "The provided cell after this answer is gone or reworded, so not all of cell "
                f"{last.number} may belong to it."
            )

    def _lacks_cell_after(self, key: str) -> bool:
        after = self._handed_out_after(key)
        return not after or after[0] not in {match.original for match in self.matches if match}

    def _name_by_position(self) -> None:
        """Give each answer cell without a known question to one that was not found."""
        previous: Place | None = None
        for index, place in enumerate(self.places):
            if place.key not in self.keys:
                self._name(place, previous, self.places[index + 1 :])
            previous = place if place.key in self.keys else previous

    def _name(self, place: Place, previous: Place | None, later: list[Place]) -> None:
        following = next((other for other in later if other.key in self.keys), None)
        first = self.keys.index(previous.key) + 1 if previous else 0
        last = self.keys.index(following.key) if following else len(self.keys)
        found = {other.key for other in self.places}
        number = self.cells[place.start].number
        if missing := [key for key in self.keys[first:last] if key not in found]:
            asked = {original.key for original in self.edition.cells}
            place.key = max(missing, key=asked.__contains__)
            doubt = f"Cell {number} names no question that we know. It was placed by its position."
            place.doubts += [doubt] if place.texts else []
        elif not place.key and place.texts and (neighbour := previous or following):
            place.key = neighbour.key
            if neighbour.end != place.start:
                place.doubts.append(f"Cell {number} answers no question. This one is the nearest.")

    def _place_of(self, key: str) -> Place:
        own = [place for place in self.places if place.key == key]
        if not own:
            around = self._around(key)
            strays = [prose for prose in self.strays if prose.index in around]
            place = Place(key, 0, 0, is_found=False)
            if strays:
                place.texts = [(prose.cell, prose.text) for prose in strays]
                cells = _listed([prose.cell for prose in strays])
                place.doubts.append(
                    f"The question is gone. The text of {cells} stands near its place."
                )
            return place
        place = _joined(own)
        if only_repeats("\n".join(text for _, text in place.texts), self._prompt(key)):
            cells = _listed([cell for cell, _ in place.texts])
            place.doubts.append(f"There is no answer, only words of the question, in {cells}.")
            place.texts = []
        if not place.texts:
            prose = [cell for cell in place.code if _SENTENCE.search(cell.source[:5_000])]
            if prose:
                place.doubts.append(f"The answer may be typed as code, in {_listed(prose)}.")
        return place

    def _share_out_strays(self, places: dict[str, Place]) -> None:
        questions = {key: self._question(place) for key, place in places.items()}
        strays = Strays(self.cells, self.matches, questions)
        doubted: dict[str, list[Prose]] = {key: [] for key in places}
        answers = {id(cell): text for place in places.values() for cell, text in place.texts}
        ours = {_plain(line) for o in self.edition.cells for line in o.source.split("\n")}
        for prose in self.strays:
            if id(prose.cell) in answers or ours.issuperset(map(_plain, prose.text.split("\n"))):
                continue
            keys = strays.doubted_with(prose)
            for key in keys:
                doubted[key].append(prose)
            for key in [] if keys else strays.nearest(prose):
                places[key].notes.append(prose)
        answers |= {id(cell): _naming_code(cell) for p in places.values() for cell in p.code}
        for index, cell in enumerate(self.cells):
            prose = Prose(index, cell, answers.get(id(cell), ""))
            for key in strays.also_answered_in(prose) if prose.text else ():
                doubted[key].append(prose)
        for key, place in places.items():
            place.strays += doubted[key]
            if cells := [prose.cell for prose in doubted[key]]:
                place.doubts.append(
                    f"The text in {_listed(cells)} may be part of this answer."
                    if place.texts
                    else f"There is no answer, but there is text in {_listed(cells)}."
                )

    def _prompt(self, key: str) -> str:
        return next(
            (o.source for o in self.edition.cells if (o.role, o.key) == (Role.PROMPT, key)), ""
        )

    def _question(self, place: Place) -> Question:
        label = _LABEL.search(marks.opening(self._prompt(place.key)))
        return Question(
            number=label[1] if label else "",
            is_optional=place.key in self.optional,
            span=range(place.start, place.end) if place.is_found else None,
            around=self._around(place.key),
            answer="\n\n".join(text for _, text in place.texts),
            answer_cells=len(place.texts),
        )

    def _around(self, key: str) -> range:
        """The cells between the questions before and after this one."""
        order = {name: position for position, name in enumerate(self.keys)}
        known = [
            (order[place.key] - order[key], place) for place in self.places if place.key in order
        ]
        start = max((place.end for offset, place in known if offset < 0), default=0)
        end = min((place.start for offset, place in known if offset > 0), default=len(self.cells))
        return range(start, end)


def _naming_code(cell: SavedCell) -> str:
    """As Markdown, a code cell that names a written question; empty for any other cell."""
    names_one = cell.kind == "code" and _NAMED_IN_CODE.search(cell.source)
    return textwrap.indent(cell.source, " " * 4) if names_one else ""


def _plain(line: str) -> str:
    """A script has our comments without their signs."""
    return line.strip("# \t\r")


def _was_typed_into(cell: SavedCell, match: Match) -> bool:
    """Whether provided prose has words that are not ours, and not an earlier wording either."""
    if match.untouched or match.role is not Role.PROVIDED or cell.kind == "code":
        return False
    if match.original is None or marks.digest(match.original.source) != match.original.digest:
        return False  # its whole text is not known
    added, only_added = added_lines(cell.source, match.original.source)
    return bool(added) and (only_added or match.original.digest in cell.id)


def _joined(places: list[Place]) -> Place:
    """One place for a question that stands in the notebook more than once."""
    texts = {text: (cell, text) for place in places for cell, text in place.texts}
    joined = Place(places[0].key, places[0].start, places[-1].end, texts=list(texts.values()))
    joined.code = [cell for place in places for cell in place.code]
    joined.strays = [prose for place in places for prose in place.strays]
    joined.doubts = [doubt for place in places for doubt in place.doubts]
    if len({tuple(text for _, text in place.texts) for place in places if place.texts}) > 1:
        cells = _listed([cell for cell, _ in joined.texts])
        joined.doubts.append(f"It is answered in more than one place. All are shown: {cells}.")
    return joined


def _listed(cells: list[SavedCell]) -> str:
    numbers = [str(number) for number in dict.fromkeys(cell.number for cell in cells)]
    return f"cell{'s' * (len(numbers) > 1)} {', '.join(numbers[:10])}{' ...' * (len(numbers) > 10)}"
