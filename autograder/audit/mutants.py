"""Make small changes to a reference answer, each of which the tests should notice."""

import ast
import copy
import linecache
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from autograder.units.source import UnitSource
from shared.feedback.observe import Function
from shared.hints.slips.edits.mutations import NEUTRAL_KEYWORDS, mutations

_FILE = "<mutant>"


@dataclass(frozen=True)
class Mutant:
    """The reference with one small change."""

    label: str  # "before -> after", which stays the same when lines move
    code: str  # a module that defines the answer
    function: Function

    @contextmanager
    def readable(self) -> Iterator[None]:
        """Let the mutant's source be looked up, as that of a notebook's cell can be."""
        linecache.cache[_FILE] = (len(self.code), None, self.code.splitlines(True), _FILE)
        try:
            yield
        finally:
            linecache.cache.pop(_FILE, None)


def mutants(source: UnitSource, answer: str) -> Iterator[Mutant]:
    """Yield each mutant of an answer and its private helpers, but not of earlier answers."""
    module = ast.parse(source.standalone(answer))
    own = {ast.dump(ast.parse(definition.text).body[0]) for definition in source.own_code(answer)}
    labels: Counter[str] = Counter()
    for statement in module.body:
        if ast.dump(statement) not in own:
            continue
        for context, node in _mutable_nodes(statement):
            for changed in mutations(node):
                # The memo puts the changed node in the original's place.
                before, after = context, copy.deepcopy(context, {id(node): changed})
                label = f"{_first_line(before)} -> {_first_line(after)}"
                labels[label] += 1
                label += f" #{labels[label]}" * (labels[label] > 1)
                mutated = ast.unparse(copy.deepcopy(module, {id(node): changed}))
                yield Mutant(label, mutated, _defined(mutated, answer))


def _defined(code: str, answer: str) -> Function:
    names: dict[str, Function] = {}
    try:
        exec(compile(code, _FILE, "exec"), names)
    except Exception:  # a mutated constant may fail at once; the answer then cannot be called
        return lambda *args, **kwargs: names[answer](*args, **kwargs)
    return names[answer]


def _mutable_nodes(statement: ast.stmt) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Yield each node of a body, after the node that shows it best in a label."""
    if isinstance(statement, ast.ClassDef):
        for method in statement.body[bool(ast.get_docstring(statement)) :]:
            yield from _mutable_nodes(method)
        return
    if isinstance(statement, ast.FunctionDef):
        roots = statement.body[bool(ast.get_docstring(statement)) :]
    else:
        roots = [statement]
    waiting: list[tuple[ast.AST, ast.AST]] = [(root, root) for root in roots]
    for parent, node in waiting:
        yield (parent if isinstance(node, ast.Constant) else node), node
        is_minor = isinstance(node, ast.keyword | ast.Slice | ast.Tuple | ast.UnaryOp)
        for field, value in ast.iter_fields(node):
            if field not in ("annotation", "returns") and not _is_inert(node):
                children = value if isinstance(value, list) else [value]
                shown = parent if is_minor else node
                waiting += [(shown, child) for child in children if isinstance(child, ast.AST)]


def _is_inert(node: ast.AST) -> bool:
    neutral = isinstance(node, ast.keyword) and node.arg in NEUTRAL_KEYWORDS
    return neutral or isinstance(node, ast.Raise)


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).split("\n")[0]
