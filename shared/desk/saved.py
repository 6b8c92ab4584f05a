"""The copies of a unit's notebook that are saved in a folder."""

import json
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from shared.notebook.cells import Unreadable, notebook_cells
from shared.notebook.handout import Handout, Match, Role, SavedCell, recognise, saved_cells
from shared.notebook.handout.marks import PLACEHOLDER

_A_YEAR = 365 * 24 * 3600


class Unusable(Exception):
    """There is no notebook to go on with. The message says why, and what to do."""


class Saved:
    """One notebook's file, read once."""

    def __init__(self, path: Path, handout: Handout) -> None:
        self.path = path
        self.handout = handout
        try:
            self.content = path.read_bytes()
            self.time = path.stat().st_mtime
            notebook_cells(self.content)
        except OSError as error:
            raise Unusable(f"{path} cannot be read: {error.strerror}.") from None
        except Unreadable as error:
            raise Unusable(f"{path.name} {error}.") from None
        self.notebook = json.loads(self.content)
        self.cells = saved_cells(self.notebook)
        self.edition = handout.edition_of(self.cells)

    @cached_property
    def matched(self) -> list[tuple[SavedCell, Match | None]]:
        matches = recognise(self.cells, self.edition, self.handout.unit)
        return list(zip(self.cells, matches, strict=True))

    @property
    def is_this_units(self) -> bool:
        return any(m and m.original and m.role is Role.ANSWER for _, m in self.matched) or any(
            f'Checker("{self.handout.unit}")' in cell.source for cell in self.cells
        )

    @property
    def work(self) -> int:
        """How many of the stubs and answer cells have been typed in."""
        return sum(
            not match.untouched and PLACEHOLDER not in cell.source
            for cell, match in self.matched
            if match and match.role in (Role.ANSWER, Role.WRITTEN)
        )

    @property
    def is_worked_in(self) -> bool:
        return self.work > 0 or any(not m and cell.source.strip() for cell, m in self.matched)

    @property
    def when(self) -> str:
        if time.time() - self.time > _A_YEAR:  # the date that all files of a student zip have
            return "not saved since it was handed out"
        return time.strftime("saved at %H:%M:%S on %d %B", time.localtime(self.time))


@dataclass(frozen=True)
class Copies:
    """A folder's notebooks of one unit, the newest first, and why others could not be read."""

    readable: list[Saved]
    problems: dict[Path, str]

    @classmethod
    def in_folder(cls, folder: Path, handout: Handout) -> "Copies":
        readable, problems = [], {}
        for path in sorted(folder.glob("[!.]*.ipynb")):
            try:
                readable.append(Saved(path, handout))
            except Unusable as problem:
                problems[path] = str(problem)
        ours = [saved for saved in readable if saved.is_this_units]
        return cls(sorted(ours, key=lambda saved: -saved.time), problems)

    def latest(self, how_to_name: str) -> Saved:
        """The newest copy that was worked in, unless there is reason to ask."""
        worked = [saved for saved in self.readable if saved.is_worked_in] or self.readable
        for path, problem in self.problems.items():
            if not worked or (path.is_file() and path.stat().st_mtime > worked[0].time):
                raise Unusable(f"{problem} If you mean another notebook, {how_to_name}")
        if not worked:
            raise Unusable(f"This unit's notebook is not in this folder, so {how_to_name}")
        newest, *older = worked
        for other in older:
            is_as_new = other.time == newest.time and other.cells != newest.cells
            if other.work > newest.work or (other.work == newest.work and is_as_new):
                raise Unusable(
                    f"Which notebook is yours? {_described(newest)}, and {_described(other)}. "
                    f"To choose, {how_to_name}"
                )
        return newest


def _described(saved: Saved) -> str:
    return f"{saved.path.name} has {saved.work} answer{'s' * (saved.work != 1)} ({saved.when})"
