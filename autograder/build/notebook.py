"""Write the stub notebook and the solution notebook, from one source.

The set-up cell states a digest of the questions and lessons, by which a notebook is told that it is
out of date. Points, due times and policies are not in that digest.

The build adds the instructions, the course's policy, a cell for each written answer and the
hand-in. A question's heading gets its number and points, so prose should refer to questions by
name: a course may leave some out. An answer may call earlier answers, the unit's demos, and private
helpers of its module, which only the solution notebook shows.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import nbformat
from nbformat import NotebookNode

from autograder.build import value_cells
from autograder.build.deadline import deadline_text
from autograder.build.libraries import grader_libraries
from autograder.build.templates import render
from autograder.errors import FairlabError
from autograder.units.load_values import id_cell, is_id_cell
from autograder.units.source import Definition, answers_awaited, as_cell, code_of, single_imports
from autograder.units.unit import Unit, required_points
from autograder.units.values import Investigation, Value
from shared.feedback.datasets import ID_NAME
from shared.feedback.suite import Item
from shared.notebook import tags
from shared.notebook.tags import Role
from shared.notebook.versions import NotebookVersion, Original

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_NOT_RUN: dict[str, object] = {"execution_count": None, "outputs": []}
# It works alone after a restart, and says what to do after Colab has reset its machine.
_HAND_IN = """\
try:
    from shared.desk import Checker
except ModuleNotFoundError:
    print("Run the set-up cell at the top of this notebook, then run this cell again.")
else:
    grader = Checker("{unit}")
    grader.export()"""


@dataclass(frozen=True)
class _Cell:
    kind: str
    source: str
    role: Role = Role.PROVIDED
    key: str = ""
    otter_skips: bool = False
    is_about_the_course: bool = False  # it states the points, due time or policies


def build_notebook(unit: Unit, solved: bool) -> NotebookNode:
    """Return the stub, or the solution. That has the stub's ids, as a student's notebook would."""
    version = version_of(unit)
    nodes: list[dict[str, object]] = []
    cells = _NotebookWriter(unit, solved, version.stamp).cells()
    for cell, id in zip(cells, version.ids.values(), strict=True):
        metadata = {"tags": ["otter_ignore"]} if cell.otter_skips else {}
        node = {"cell_type": cell.kind, "id": id, "metadata": metadata, "source": cell.source}
        not_run = _NOT_RUN if cell.kind == "code" else {}
        nodes.append({**node, **not_run})
    notebook: NotebookNode = nbformat.from_dict(
        {"cells": nodes, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    )
    nbformat.validate(notebook)
    return notebook


def version_of(unit: Unit) -> NotebookVersion:
    """Return the stub's cells, with a stamp that changes when a question or a lesson does.

    Points, due times and policies do not count, so changing them makes no notebook outdated.
    """
    lessons = (
        cell for cell in _NotebookWriter(unit, False, "").cells() if not cell.is_about_the_course
    )
    lines = (
        [cell.source] if cell.kind == "code" else tags.line_digests(cell.source) for cell in lessons
    )
    optional = [name for name, item in unit.items.items() if item.optional]
    stamp = tags.digest("\n".join(chain(*lines, optional)))
    originals = [
        Original(c.kind, c.role, c.key, tags.digest(c.source), c.source, c.otter_skips)
        for c in _NotebookWriter(unit, False, stamp).cells()
    ]
    return NotebookVersion(stamp, originals)


def notebook_bytes(notebook: NotebookNode) -> bytes:
    """Return a notebook's file."""
    return f"{nbformat.writes(notebook)}\n".encode()


def imports_of(source: str) -> list[tuple[str, str]]:
    """Return each name that a cell's top-level imports bind, with its statement."""
    nodes = (n for n in ast.parse(source).body if isinstance(n, ast.Import | ast.ImportFrom))
    return [pair for node in nodes for pair in single_imports(node)]


def headed(unit: Unit, item: Item, prompt: str) -> str:
    """Return a question's prompt, with its number and points in the heading."""
    heading, _, rest = prompt.partition("\n")
    worth = f"{item.points:g} point{'s' * (item.points != 1)}"
    if item.optional:
        worth = f"optional, {worth} of extra credit" if unit.extra_credit else "optional"
    kind = "Written" if item.name in unit.written else "Question"
    return f"{heading.split()[0]} {kind} {item.number}. {item.title} ({worth})\n{rest}".strip()


class _NotebookWriter:
    """Turns the cells of a unit's notebook.py into those of the stub or of the solution."""

    def __init__(self, unit: Unit, solved: bool, stamp: str) -> None:
        self.unit = unit
        self.solved = solved
        self.stamp = stamp
        self.present = set(unit.present)
        self.shown: set[str] = set()  # statements that an earlier cell has run
        self.helpers: dict[str, Definition] = {}
        source = unit.source
        needs = (d for name in [*source.answers, *source.references] for d in source.needs(name))
        self.given = {d.text for d in needs if source.is_given(d) and not d.is_import}

    def cells(self) -> Iterator[_Cell]:
        unit = self.unit
        title, *rest = unit.source.cells
        facts = {
            "unit": unit,
            "stamp": self.stamp,
            "deadline": deadline_text(unit.course.settings, unit.name),
            "code_points": required_points(unit.code_items),
            "written_points": required_points(unit.written_items),
            "libraries": grader_libraries(unit),
        }
        yield _Cell("markdown", title.source)
        yield _Cell(
            "markdown", render("instructions.md", **facts).strip(), is_about_the_course=True
        )
        yield _Cell("code", render("set_up.py", **facts).strip())
        for cell in rest:
            if "answer" in cell.metadata:
                yield from self._answer(cell.metadata["answer"])
            elif "value" in cell.metadata:
                yield from self._value(cell.metadata["value"], cell.source)
            elif is_id_cell(cell):
                yield from self._id(cell.source)
            elif cell.cell_type == "code":
                yield from self._provided(cell.source)
            else:
                yield from self._prose(cell)
        yield _Cell("markdown", render("hand_in.md", **facts).strip(), is_about_the_course=True)
        yield _Cell("code", _HAND_IN.format(unit=unit.name), otter_skips=True)

    def _prose(self, cell: NotebookNode) -> Iterator[_Cell]:
        name = cell.metadata.get("question") or cell.metadata.get("written")
        if name is None:
            yield _Cell("markdown", cell.source)
        elif name in self.unit.items:
            prompt = headed(self.unit, self.unit.items[name], cell.source)
            if name in self.unit.written:
                answer = tags.tagged_answer(name, self._written_answer(name))
                yield _Cell("markdown", tags.tagged_prompt(name, prompt), Role.PROMPT, name)
                yield _Cell("markdown", answer, Role.WRITTEN, name)
            else:
                yield _Cell("markdown", prompt)
        elif name in self.present:
            heading, _, rest = cell.source.partition("\n")
            yield _Cell("markdown", f"{heading} (no points, but a later answer needs it)\n{rest}")

    def _written_answer(self, name: str) -> str:
        if not self.solved:
            return tags.PLACEHOLDER
        written = self.unit.written[name]
        rubric = "\n".join(f"- ({line.points:g}) {line.text}" for line in written.rubric)
        return f"{written.answer.strip()}\n\n**Rubric**\n\n{rubric}"

    def _provided(self, source: str) -> Iterator[_Cell]:
        needed = answers_awaited(source)
        if unknown := needed - self.unit.questions.keys():
            raise FairlabError(f"{self.unit.source.path}: no question is called `{min(unknown)}`.")
        if not needed <= self.present or self._shows_no_dataset(source):
            return
        try:
            imports = imports_of(source)
        except SyntaxError:  # a magic
            imports = []
        if leaked := [text for _, text in imports if re.match(r"\w+ solutions\b", text)]:
            raise FairlabError(f"{self.unit.source.path}: `{leaked[0]}` needs a cell of its own.")
        self.shown.update(text for _, text in imports)
        # Stock otter runs every cell that is not tagged, and answers may need the imports.
        is_set_up = imports and "grader.ready(" not in source
        is_set_up = is_set_up or any(text in source for text in self.given)
        guess = tags.GUESS_CALL.search(source)
        role, key = (Role.GUESS, guess[1]) if guess else (Role.PROVIDED, "")
        yield _Cell("code", source, role, key, otter_skips=not is_set_up)

    def _answer(self, name: str) -> Iterator[_Cell]:
        if name not in self.present:
            return
        source = self.unit.source
        answer = source.answers[name]
        needs = source.needs(name) if self.solved else source.signature_needs(name)
        parts = [self._helpers(needs), answer.text if self.solved else answer.stub]
        yield _Cell("code", "\n\n\n".join(filter(None, parts)), Role.ANSWER, name)
        yield _Cell("code", f'grader.check("{name}")', otter_skips=True)

    def _value(self, name: str, written: str) -> Iterator[_Cell]:
        if not (question := self.unit.kept_values.get(name)):
            return
        text = value_cells.stub_cell(question.public, written)
        if isinstance(question, Value):
            text = value_cells.solved_cell(question) if self.solved else text
        else:
            work, source = value_cells.WORK_CELL, self.unit.source
            if self.solved:
                reference, data = source.references[name], id_cell(source)[1]
                work = f"{self._helpers(source.needs(name))}\n\n\n{reference.text}".lstrip()
                text = value_cells.solved_findings(name, reference.name, data)
            yield _Cell("code", work, Role.ANSWER, f"{name}_work")
        yield _Cell("code", text, Role.ANSWER, name)
        yield _Cell("code", f'grader.check("{name}")', otter_skips=True)

    def _id(self, written: str) -> Iterator[_Cell]:
        if Investigation.name in self.unit.kept_values:
            typed = value_cells.SOLUTION_ID if self.solved else ""
            yield _Cell("markdown", value_cells.ABOUT_THE_ID)
            yield _Cell("code", written.replace('""', f'"{typed}"'), Role.ANSWER, ID_NAME)

    def _shows_no_dataset(self, cell: str) -> bool:
        """Return True if a cell uses the data set of an investigation that is left out."""
        if Investigation.name not in self.unit.values.keys() - self.unit.kept_values.keys():
            return False
        names = (node.id for node in ast.walk(code_of(cell)) if isinstance(node, ast.Name))
        return id_cell(self.unit.source)[1] in names

    def _helpers(self, needs: list[Definition]) -> str:
        """Return the code of those helpers and imports that no earlier cell has."""
        source = self.unit.source
        needs = [d for d in needs if not source.is_answer(d) and d.text not in self.shown]
        needs = [d for d in needs if d.text not in self.given]
        for definition in needs:
            if self.helpers.setdefault(definition.name, definition).text != definition.text:
                raise FairlabError(
                    f"{definition.place}: `{definition.name}` means something else in "
                    f"{self.helpers[definition.name].place}. One notebook holds both: rename one."
                )
        self.shown.update(definition.text for definition in needs)
        return as_cell(needs)
