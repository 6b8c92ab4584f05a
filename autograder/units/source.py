"""Read a unit's notebook and answers as text. Nothing here imports them."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import indent

import jupytext
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from autograder.errors import FairlabError

STUB_BODY = "    # Replace the next line with your code.\n    raise NotImplementedError"
STARTER_END = "# Students write the rest."
_DEMOS = re.compile(r"\bsolutions\.(\w+)\.demos\b")
_ANSWER_CELL = re.compile(r"from (solutions\.[\w.]+) import (\w+)\s*(?:#.*)?")


@dataclass(frozen=True)
class Definition:
    """One top-level statement of a module in solutions/."""

    name: str
    text: str
    path: Path
    node: ast.stmt

    @property
    def place(self) -> str:
        """Return the file and line of this statement, for an error message."""
        return f"{self.path}, line {self.node.lineno}"

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def head(self) -> str:
        """Return a function's signature and docstring, or a class's first line and docstring."""
        if not isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            raise FairlabError(f"{self.place}: `{self.name}` must be a function or a class.")
        if not ast.get_docstring(self.node):
            raise FairlabError(f"{self.place}: `{self.name}` needs a docstring for its stub.")
        return self._lines(self.node.lineno, self.node.body[0].end_lineno)

    @property
    def starter(self) -> str:
        """Return the lines of a function's body above STARTER_END, which students are given."""
        if not isinstance(self.node, ast.FunctionDef):
            return ""
        body = self._lines((self.node.body[0].end_lineno or 0) + 1, self.node.end_lineno)
        starter, marker, _ = f"\n{body}".partition(f"\n    {STARTER_END}\n")
        return starter.strip("\n") if marker else ""

    @property
    def stub(self) -> str:
        """Return what students fill in. A class keeps its fields and its public methods."""
        if not isinstance(self.node, ast.ClassDef):
            return "\n".join(filter(None, [self.head, self.starter, STUB_BODY]))
        parts = ["\n".join([*(f"@{ast.unparse(d)}" for d in self.node.decorator_list), self.head])]
        for node in self.node.body[1:]:
            if isinstance(node, ast.AnnAssign):
                parts.append(self._lines(node.lineno, node.end_lineno))
            elif isinstance(node, ast.FunctionDef) and not re.fullmatch(r"_(?!_).*", node.name):
                first = node.body[0]
                end = first.end_lineno if ast.get_docstring(node) else first.lineno - 1
                lines = self._lines(_first_line(node), end).split("\n")
                while lines[-1].strip().startswith("#"):  # a comment on the answer's first step
                    lines.pop()
                parts.append("\n".join([*lines, indent(STUB_BODY, "    ")]))
        return "\n\n".join(parts)

    def _lines(self, first: int, last: int | None) -> str:
        return "\n".join(read_source(self.path).split("\n")[first - 1 : last])


class UnitSource:
    """The cells of a unit's notebook.py, and the definitions of the answers that they import."""

    def __init__(self, root: Path, unit: str) -> None:
        self.root = root
        self.path = root / "solutions" / unit / "notebook.py"
        self._text = as_shipped(read_source(self.path))
        self.cells: list[NotebookNode] = jupytext.reads(self._text, "py:percent").cells
        self.answers: dict[str, Definition] = {}
        self.references: dict[str, Definition] = {}  # of an investigation, once it is loaded
        self._as_written: dict[int, str] = {}  # each cell's text in notebook.py, by its id
        self._given: set[str] = set()  # the text of the helpers that provided cells define
        for cell in self.cells:
            if cell.metadata.get("given"):
                self._check_syntax(cell)
            elif found := _ANSWER_CELL.fullmatch(cell.source.strip()):
                cell.metadata["answer"] = found[2]
                self.answers[found[2]] = self._find(found[1], found[2], self.path)
            elif cell.cell_type == "code":
                self._check_syntax(cell)
                if names := re.findall(r"(?m)^(?:def|class) ([^_]\w*)", cell.source):
                    defined = _definitions_in_cell(self.path, cell.source)
                    self._given.update(d.text for name in names for d in defined.get(name, []))
        self._as_written = {id(cell): cell.source for cell in self.cells}
        for cell in self.cells:
            if cell.metadata.get("given"):
                cell.source = self._given_source(cell)

    def _given_source(self, cell: NotebookNode) -> str:
        """Return the source of the helpers that a cell imports, with what those need."""
        needs: dict[Definition, None] = {}
        for node in code_of(cell.source).body:
            if not isinstance(node, ast.ImportFrom) or not _is_of_solutions(node):
                raise FairlabError(
                    f"{self.place_of(cell)}: a `given` cell only imports helpers from solutions/."
                )
            for alias in node.names:
                helper = self._find(str(node.module), alias.name, self.path)
                needs |= dict.fromkeys([*self._needs_of(helper), helper])
        given = [definition for definition in needs if not self.is_answer(definition)]
        self._given.update(definition.text for definition in given)
        return as_cell(given)

    def add_reference(self, question: str, function: Callable[..., object]) -> None:
        """Note the function that solves an investigation, which the solution notebook shows."""
        path, name = Path(function.__code__.co_filename), function.__name__
        if path.parent != self.path.parent or name not in _definitions(path):
            raise FairlabError(
                f"{path}: the reference of `{question}` must be a top-level function of a module "
                f"in {self.path.parent}."
            )
        self.references[question] = _definitions(path)[name][-1]

    def place_of(self, cell: NotebookNode, line: int = 1) -> str:
        """Return the file and line at which the author wrote that line of `cell`."""
        lines = [text.lstrip("# ").rstrip() for text in self._text.split("\n")]
        start = 0
        for other in self.cells:
            written = self._as_written.get(id(other), other.source)
            first = written.split("\n")[0].lstrip("# ").rstrip()
            with suppress(ValueError):
                start = lines.index(first, start)
            if other is cell:
                break
            start += written.count("\n") + 1
        return f"{self.path}, line {start + line}"

    def place_of_answer(self, name: str) -> str:
        """Return the file and line of the cell that imports an answer."""
        return self.place_of(next(c for c in self.cells if c.metadata.get("answer") == name))

    def needs(self, answer: str) -> list[Definition]:
        """Return the definitions that `answer` uses, itself or through helpers, in running order.

        Another answer is listed, but not what that one needs.
        """
        return self._needs_of(self.definition(answer))

    def definition(self, answer: str) -> Definition:
        """Return the reference of a function, or of an investigation."""
        return self.answers.get(answer) or self.references[answer]

    def _needs_of(self, start: Definition) -> list[Definition]:
        found: list[Definition] = []
        seen = {start}

        def visit(user: Definition) -> None:
            for definition in self._named_by(user.node, user.path):
                if definition not in seen:
                    seen.add(definition)
                    if not self.is_answer(definition):
                        visit(definition)
                    found.append(definition)

        visit(start)
        return sorted(found, key=lambda definition: not definition.is_import)

    def is_answer(self, definition: Definition) -> bool:
        """Return True if students are asked to write this definition."""
        return self.answers.get(definition.name) == definition

    def own_code(self, answer: str) -> list[Definition]:
        """Return the private helpers and constants of an answer, and then the answer."""
        helpers = [d for d in self.needs(answer) if not d.is_import and not self.is_answer(d)]
        return [*(d for d in helpers if not self.is_given(d)), self.definition(answer)]

    def is_given(self, definition: Definition) -> bool:
        """Return True if a provided cell defines this helper."""
        return definition.text in self._given

    def calls(self, answer: str) -> list[str]:
        """Return the names of the other answers that `answer` uses."""
        return [definition.name for definition in self.needs(answer) if self.is_answer(definition)]

    def standalone(self, answer: str) -> str:
        """Return a module that defines `answer`, and imports nothing from solutions/."""
        parts = [
            self.standalone(definition.name) if self.is_answer(definition) else definition.text
            for definition in self.needs(answer)
        ]
        return "\n".join([*parts, self.definition(answer).text])

    def signature_needs(self, answer: str) -> list[Definition]:
        """Return the definitions that an answer's stub uses, such as its annotations' imports."""
        definition = self.answers[answer]
        named = self._named_by(ast.parse(definition.stub), definition.path)
        return [each for each in named if each.is_import or not self.is_given(each)]

    def _check_syntax(self, cell: NotebookNode) -> None:
        try:
            code_of(cell.source)
        except SyntaxError as error:
            place = self.place_of(cell, error.lineno or 1)
            raise FairlabError(f"{place}: this cell is not valid Python: {error.msg}.") from None

    def _named_by(self, node: ast.AST, path: Path) -> Iterator[Definition]:
        definitions = _definitions(path)
        for name in _names_in(node):
            for definition in definitions.get(name, []):
                origin = definition.node
                if isinstance(origin, ast.ImportFrom) and _is_of_solutions(origin):
                    module = f"solutions.{path.parent.name}." * origin.level + str(origin.module)
                    yield self._find(module, name, path)
                else:
                    yield definition

    def _find(self, module: str, name: str, user: Path) -> Definition:
        path = self.root.joinpath(*module.split(".")).with_suffix(".py")
        if not path.is_file() or name not in _definitions(path):
            raise FairlabError(f"{user} imports `{name}` from {module}, which does not define it.")
        return _definitions(path)[name][-1]


def read_source(path: Path) -> str:
    """Return the text of an author's file, which must be UTF-8."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise FairlabError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def definitions_in(path: Path) -> list[Definition]:
    """Return all the top-level definitions of a module."""
    return [definition for named in _definitions(path).values() for definition in named]


def as_cell(definitions: Iterable[Definition]) -> str:
    """Return the code of a cell that makes these definitions, the imports first."""
    texts = {definition.text: definition.is_import for definition in definitions}
    parts = ["\n".join(text for text, is_import in texts.items() if is_import)]
    parts += [text for text, is_import in texts.items() if not is_import]
    return "\n\n\n".join(filter(None, parts))


def as_shipped(source: str) -> str:
    """Return code as students get it: their zip has solutions/UNIT/demos as shared/demos/UNIT."""
    source = re.sub(
        r"\bfrom solutions\.(\w+) import demos\b", r"import shared.demos.\1 as demos", source
    )
    return _DEMOS.sub(r"shared.demos.\1", source)


def as_authored(source: str) -> str:
    """Return code with the renaming of `as_shipped` undone."""
    return re.sub(r"\bshared\.demos\.(\w+)", r"solutions.\1.demos", source)


def answers_awaited(cell: str) -> set[str]:
    """Return the answers that a provided cell names in `grader.ready(...)`."""
    calls = re.findall(r"grader\.ready\(([^)]*)\)", cell)
    return {name for call in calls for name in re.findall(r"""(?<![=\w])["'](\w+)["']""", call)}


def top_level_imports(tree: ast.Module) -> dict[str, str]:
    """Return the statement that binds each name which a module imports at its top level."""
    nodes = (node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom))
    return dict(pair for node in nodes for pair in single_imports(node))


def code_of(cell: str) -> ast.Module:
    """Return a code cell's syntax tree, with IPython's magics turned into calls."""
    return ast.parse(TransformerManager().transform_cell(cell))


def single_imports(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Yield each name that an import binds, with a statement that binds it alone."""
    for alias in node.names:
        single = type(node)(**{**dict(ast.iter_fields(node)), "names": [alias]})
        yield (alias.asname or alias.name).split(".")[0], ast.unparse(single)


@cache
def _names_in(node: ast.AST) -> list[str]:
    return list(dict.fromkeys(n.id for n in ast.walk(node) if isinstance(n, ast.Name)))


def _first_line(node: ast.stmt) -> int:
    return min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])


def _is_of_solutions(node: ast.ImportFrom) -> bool:
    """Return True for an import of answers or their helpers. Demos are shipped as they are."""
    module = str(node.module)
    return node.level > 0 or (module.startswith("solutions.") and not _DEMOS.match(module))


def _definitions_in_cell(path: Path, cell: str) -> dict[str, list[Definition]]:
    return _parse_definitions(path, TransformerManager().transform_cell(cell))


def _definitions(path: Path) -> dict[str, list[Definition]]:
    return _parse_definitions(path, read_source(path))


@cache
def _parse_definitions(path: Path, source: str) -> dict[str, list[Definition]]:
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise FairlabError(f"{path}, line {error.lineno}: {error.msg}") from None
    found: dict[str, list[Definition]] = {}
    for node in tree.body:
        text = "\n".join(source.split("\n")[_first_line(node) - 1 : node.end_lineno])
        if isinstance(node, ast.Import | ast.ImportFrom):
            named = [(name, as_shipped(line)) for name, line in single_imports(node)]
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            named = [(node.name, text)]
        else:
            names = (n for n in ast.walk(node) if isinstance(n, ast.Name))
            named = [(n.id, text) for n in names if isinstance(n.ctx, ast.Store)]
        for name, statement in named:
            found.setdefault(name, []).append(Definition(name, statement, path, node))
    return found
