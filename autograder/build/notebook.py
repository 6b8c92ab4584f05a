"""The stub notebook and the solution notebook, from one source."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.build.libraries import grader_libraries
from autograder.build.templates import render
from autograder.errors import FairlabError
from autograder.units.source import Definition, single_imports
from autograder.units.unit import Unit, required_points
from shared.feedback.suite import Item
from shared.notebook.handout import Edition, Original, Role, marks

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
# It works alone after a restart, and says what to do after Colab has reset its machine.
_HAND_IN = """\
try:
    from shared.desk import Checker
except ModuleNotFoundError:
    print("Run the set-up cell at the top of this notebook, then run this cell again.")
else:
    grader = Checker("{unit}")
    grader.export()"""
_GUESS = re.compile(r"""\bgrader\.guess\(\s*["']([^"']+)""")


@dataclass(frozen=True)
class _Cell:
    kind: str
    source: str
    role: Role = Role.PROVIDED
    key: str = ""
    otter_skips: bool = False


def build_notebook(unit: Unit, solved: bool) -> NotebookNode:
    """The solution has the stub's ids and edition, as a student's finished notebook would."""
    edition = edition_of(unit)
    cells = _Writer(unit, solved, edition.stamp).cells()
    nodes = []
    repeats: Counter[str] = Counter()
    for cell, original in zip(cells, edition.cells, strict=True):
        node = (new_code_cell if cell.kind == "code" else new_markdown_cell)(cell.source)
        repeats[original.digest] += 1
        node.id = marks.cell_id(
            cell.role, cell.key or str(repeats[original.digest]), original.source
        )
        if cell.otter_skips:
            node.metadata.tags = ["otter_ignore"]
        nodes.append(node)
    notebook = new_notebook(cells=nodes, metadata=METADATA)
    nbformat.validate(notebook)
    return notebook


def edition_of(unit: Unit) -> Edition:
    """The stub's cells, with a stamp that changes whenever one of them does."""
    stamp = marks.digest("\n".join(cell.source for cell in _Writer(unit, False, "").cells()))
    originals = [
        Original(digest=marks.digest(cell.source), **vars(cell))
        for cell in _Writer(unit, False, stamp).cells()
    ]
    return Edition(stamp, originals)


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
    def __init__(self, unit: Unit, solved: bool, stamp: str) -> None:
        self.unit = unit
        self.solved = solved
        self.stamp = stamp
        self.present = set(unit.present)
        self.shown: set[str] = set()  # statements that an earlier cell has run
        self.helpers: dict[str, Definition] = {}

    def cells(self) -> Iterator[_Cell]:
        unit = self.unit
        title, *rest = unit.source.cells
        facts = {
            "unit": unit,
            "stamp": self.stamp,
            "code_points": required_points(unit.code_items),
            "written_points": required_points(unit.written_items),
            "libraries": grader_libraries(unit),
        }
        yield _Cell("markdown", title.source)
        yield _Cell("markdown", render("instructions.md", **facts).strip())
        yield _Cell("code", render("set_up.py", **facts).strip())
        for cell in rest:
            if "answer" in cell.metadata:
                yield from self._answer(cell.metadata["answer"])
            elif cell.cell_type == "code":
                yield from self._provided(cell.source)
            else:
                yield from self._prose(cell)
        yield _Cell("markdown", render("hand_in.md", **facts).strip())
        yield _Cell("code", _HAND_IN.format(unit=unit.name), otter_skips=True)

    def _prose(self, cell: NotebookNode) -> Iterator[_Cell]:
        name = cell.metadata.get("question") or cell.metadata.get("written")
        if name is None:
            yield _Cell("markdown", cell.source)
        elif name in self.unit.items:
            prompt = headed(self.unit, self.unit.items[name], cell.source)
            if name in self.unit.written:
                answer = marks.marked_answer(name, self._written_answer(name))
                yield _Cell("markdown", marks.marked_prompt(name, prompt), Role.PROMPT, name)
                yield _Cell("markdown", answer, Role.WRITTEN, name)
            else:
                yield _Cell("markdown", prompt)
        elif name in self.present:
            heading, _, rest = cell.source.partition("\n")
            yield _Cell("markdown", f"{heading} (no points, but a later answer needs it)\n{rest}")

    def _written_answer(self, name: str) -> str:
        if not self.solved:
            return marks.PLACEHOLDER
        written = self.unit.written[name]
        rubric = "\n".join(f"- ({line.points:g}) {line.text}" for line in written.rubric)
        return f"{written.answer.strip()}\n\n**Rubric**\n\n{rubric}"

    def _provided(self, source: str) -> Iterator[_Cell]:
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
        guess = _GUESS.search(source)
        role, key = (Role.GUESS, guess[1]) if guess else (Role.PROVIDED, "")
        yield _Cell("code", source, role, key, otter_skips=not is_set_up)

    def _answer(self, name: str) -> Iterator[_Cell]:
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
        parts.append(answer.text if self.solved else answer.stub)
        yield _Cell("code", "\n\n\n".join(filter(None, parts)), Role.ANSWER, name)
        yield _Cell("code", f'grader.check("{name}")', otter_skips=True)
