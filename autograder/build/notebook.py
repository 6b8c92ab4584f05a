"""The stub notebook and the solution notebook, from one source."""

import ast
import re
from collections.abc import Iterator

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.build.libraries import grader_libraries
from autograder.build.source import STUB_BODY, Definition, single_imports
from autograder.build.templates import render
from autograder.build.unit import Unit, required_points
from autograder.errors import FairlabError
from shared.feedback.suite import Item
from shared.reading.written import ANSWER_LABEL, PLACEHOLDER

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def build_notebook(unit: Unit, solved: bool) -> NotebookNode:
    cells = list(_Writer(unit, solved).cells())
    for number, cell in enumerate(cells, 1):
        cell.id = f"{unit.name}-{number}"
    notebook = new_notebook(cells=cells, metadata=METADATA)
    nbformat.validate(notebook)
    return notebook


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def imports_of(source: str) -> list[tuple[str, str]]:
    """Each name that a cell's top-level imports bind, with its statement."""
    nodes = (n for n in ast.parse(source).body if isinstance(n, ast.Import | ast.ImportFrom))
    return [pair for node in nodes for pair in single_imports(node)]


def headed(unit: Unit, item: Item, prompt: str) -> str:
    """A question's prompt, with its number and points in the heading."""
    heading, _, rest = prompt.partition("\n")
    worth = f"{item.points:g} point{'s' * (item.points != 1)}"
    if item.optional:
        worth = f"optional, {worth} of extra credit" if unit.extra_credit else "optional"
    kind = "Written" if item.name in unit.written else "Question"
    return f"{heading.split()[0]} {kind} {item.number}. {item.title} ({worth})\n{rest}".strip()


class _Writer:
    def __init__(self, unit: Unit, solved: bool) -> None:
        self.unit = unit
        self.solved = solved
        self.present = {*unit.items, *unit.ungraded}
        self.shown: set[str] = set()  # statements that an earlier cell has run
        self.helpers: dict[str, Definition] = {}

    def cells(self) -> Iterator[NotebookNode]:
        unit = self.unit
        title, *rest = unit.source.cells
        facts = {
            "unit": unit,
            "code_points": required_points(unit.code_items),
            "written_points": required_points(unit.written_items),
            "libraries": grader_libraries(unit),
        }
        yield new_markdown_cell(title.source)
        yield new_markdown_cell(render("instructions.md", **facts).strip())
        yield new_code_cell(render("set_up.py", **facts).strip())
        for cell in rest:
            if "answer" in cell.metadata:
                yield from self._answer(cell.metadata["answer"])
            elif cell.cell_type == "code":
                yield from self._provided(cell.source)
            else:
                yield from self._prose(cell)
        yield new_markdown_cell(render("hand_in.md", **facts).strip())
        yield _ignored("grader.export()")

    def _prose(self, cell: NotebookNode) -> Iterator[NotebookNode]:
        name = cell.metadata.get("question") or cell.metadata.get("written")
        if name is None:
            yield new_markdown_cell(cell.source)
        elif name in self.unit.items:
            yield new_markdown_cell(headed(self.unit, self.unit.items[name], cell.source))
            if name in self.unit.written:
                yield new_markdown_cell(f"{ANSWER_LABEL}\n\n{self._written_answer(name)}")
        elif name in self.present:
            heading, _, rest = cell.source.partition("\n")
            yield new_markdown_cell(f"{heading} (no points, but a later answer needs it)\n{rest}")

    def _written_answer(self, name: str) -> str:
        if not self.solved:
            return PLACEHOLDER
        written = self.unit.written[name]
        rubric = "\n".join(f"- ({line.points:g}) {line.text}" for line in written.rubric)
        return f"{written.answer.strip()}\n\n**Rubric**\n\n{rubric}"

    def _provided(self, source: str) -> Iterator[NotebookNode]:
        needed = {
            name
            for arguments in re.findall(r"grader\.ready\(([^)]*)\)", source)
            for name in re.findall(r"""(?<![=\w])["'](\w+)["']""", arguments)
        }
        if unknown := needed - self.unit.questions.keys():
            raise FairlabError(f"{self.unit.source.path}: no question is called `{min(unknown)}`.")
        if not needed <= self.present:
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
        yield new_code_cell(source) if is_set_up else _ignored(source)

    def _answer(self, name: str) -> Iterator[NotebookNode]:
        if name not in self.present:
            return
        source = self.unit.source
        answer = source.answers[name]
        needs = source.needs(name) if self.solved else source.signature_needs(name)
        needs = [d for d in needs if not source.is_answer(d) and d.text not in self.shown]
        for definition in needs:
            if self.helpers.setdefault(definition.name, definition).text != definition.text:
                raise FairlabError(
                    f"{definition.place}: `{definition.name}` means something else in "
                    f"{self.helpers[definition.name].place}. One notebook holds both: rename one."
                )
        self.shown.update(definition.text for definition in needs)
        parts = ["\n".join(d.text for d in needs if d.is_import)]
        parts += [d.text for d in needs if not d.is_import]
        parts.append(answer.text if self.solved else f"{answer.head}\n{STUB_BODY}")
        yield new_code_cell("\n\n\n".join(filter(None, parts)))
        yield _ignored(f'grader.check("{name}")')


def _ignored(source: str) -> NotebookNode:
    return new_code_cell(source, metadata={"tags": ["otter_ignore"]})
