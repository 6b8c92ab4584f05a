"""Read a student's saved notebook, and choose among the copies of it in a folder."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from shared.notebook import tags
from shared.notebook.cells import Unreadable, read_notebook
from shared.notebook.handout import Handout
from shared.notebook.matching import MatchedCell, match_cells
from shared.notebook.tags import Role


class Unusable(Exception):
    """There is no notebook to go on with. The message says why, and what to do."""


class SavedNotebook:
    """A notebook's file, read once. Raises Unusable if it cannot be read."""

    def __init__(self, path: Path, handout: Handout) -> None:
        self.path = path
        self.handout = handout
        try:
            self.content = path.read_bytes()
            notebook = read_notebook(self.content)
        except OSError as error:
            raise Unusable(f"{path} cannot be read: {error.strerror}.") from None
        except Unreadable as error:
            raise Unusable(f"{path.name} {error}.") from None
        self.cells, self.stored = notebook.cells, notebook.stored

    @cached_property
    def matched(self) -> list[MatchedCell]:
        return match_cells(self.cells, self.handout)

    @property
    def is_this_units(self) -> bool:
        has_a_stub = any(each.original and each.role is Role.ANSWER for each in self.matched)
        checker = f'Checker("{self.handout.unit}")'
        return has_a_stub or any(checker in cell.source for cell in self.cells)

    @property
    def work(self) -> list[MatchedCell]:
        """Return the cells that the student has added or typed into."""
        edited = (each for each in self.matched if not each.untouched)
        return [each for each in edited if tags.untagged_answer(each.cell.source)]

    @property
    def answer_count(self) -> int:
        """Return how many stubs and cells for written answers the student has typed into."""
        return sum(each.role in (Role.ANSWER, Role.WRITTEN) for each in self.work)


@dataclass(frozen=True)
class Copies:
    """A folder's notebooks of one unit, by name, and why any other cannot be read."""

    readable: list[SavedNotebook]
    problems: list[str]

    @classmethod
    def in_folder(cls, folder: Path, handout: Handout) -> "Copies":
        readable, problems = [], []
        for path in sorted(folder.glob("[!.]*.ipynb")):
            try:
                readable.append(SavedNotebook(path, handout))
            except Unusable as problem:
                problems.append(str(problem))
        return cls([saved for saved in readable if saved.is_this_units], problems)

    def the_worked_one(self, how_to_name: str) -> SavedNotebook:
        """Return the copy with work in it. Raise Unusable, which asks, if two such copies differ.

        The times of the files play no part: opening, copying or updating an old draft makes it new.
        """
        if self.problems:
            raise Unusable(f"{self.problems[0]} If you mean another notebook, {how_to_name}")
        if not self.readable:
            raise Unusable(f"This unit's notebook is not in this folder, so {how_to_name}")
        worked = [saved for saved in self.readable if saved.work] or self.readable[:1]
        if len({tuple(tags.digest(each.cell.source) for each in s.work) for s in worked}) > 1:
            listed = ", ".join(map(_described, worked))
            raise Unusable(
                f"Which notebook is yours? These have different work in them: {listed}. "
                f"To choose, {how_to_name}"
            )
        # The same work may have been run in only one of them, and markers see its outputs.
        return max(worked, key=lambda saved: len(saved.content))


def _described(saved: SavedNotebook) -> str:
    return f"{saved.path.name} ({saved.answer_count} answer{'s' * (saved.answer_count != 1)})"
