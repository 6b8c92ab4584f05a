"""Gather every small edit of a function that suits the values seen in it."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, permutations

from shared.hints.slips.edits.calls import call_rewrites
from shared.hints.slips.edits.expressions import bracketed, form_rewrites, moved_outside
from shared.hints.slips.edits.mutations import mutations, with_fields
from shared.hints.slips.edits.repeated import repeated_edits
from shared.hints.slips.edits.statements import (
    block_edits,
    ending_edits,
    exchanged,
    opening_edit,
    routine_calls,
)
from shared.hints.slips.edits.steps import Rewrite, missing_steps, missing_terms
from shared.hints.slips.program import CodeEdit, EditableFunction, NodePosition, positions_in
from shared.hints.slips.trace import Trace, ValueSummary, has_a_value

MAX_COST = 5
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda)


def edits_of(
    editables: list[EditableFunction], trace: Trace, max_cost: float = MAX_COST
) -> list[CodeEdit]:
    """Return the edits of these functions that cost at most `max_cost`, cheapest first."""
    edits: list[CodeEdit] = []
    for editable in editables:
        editor = _Editor(editable, trace, max_cost)
        singles = [edit for edit in editor.edits() if edit.cost <= max_cost]
        edits += [*singles, *repeated_edits(singles, editor.scopes)]
    return sorted((edit for edit in edits if edit.cost <= max_cost), key=lambda edit: edit.cost)


class _Editor:
    """The maker of one function's edits, which knows its variables and their values."""

    def __init__(self, editable: EditableFunction, trace: Trace, max_cost: float) -> None:
        self.editable = editable
        self.summaries = trace.summaries
        self.max_cost = max_cost
        self.positions = list(positions_in(editable.tree))
        names = [where.node for where in self.positions if isinstance(where.node, ast.Name)]
        self.reads = Counter(name.id for name in names if isinstance(name.ctx, ast.Load))
        self.writes = Counter(name.id for name in names if isinstance(name.ctx, ast.Store))
        self.scopes = dict(self._scopes())
        self.variables = self._variables()
        self.masks = {
            bracketed(where.node): self.summaries[where.node]
            for where in self.positions
            if where.field == "slice"
            and isinstance(where.node, ast.Compare)
            and where.node in self.summaries
        }
        self.unused = [name for name in self.variables if not self.reads[name]]

    def edits(self) -> Iterator[CodeEdit]:
        """Yield every single edit of the function, in no order."""
        for where in self.positions:
            if isinstance(where.node, ast.stmt):
                yield from self._of_statement(where)
            elif where.node in self.summaries:
                yield from self._of_expression(where)
            else:
                yield from self._of_target(where)
        yield from ending_edits(
            self.editable, [name for name in self.variables if self.writes[name]]
        )
        for parameter in self.editable.parameters:
            if self.reads[parameter.arg] > 1 and parameter in self.summaries:
                for cost, text in missing_steps(parameter.arg, self.summaries[parameter]):
                    if cost < 4:
                        yield opening_edit(self.editable, cost, parameter, text)

    def _scopes(self) -> Iterator[tuple[str, tuple[int, float]]]:
        """Yield each local name with the lines on which it can be used, roughly."""
        spans: dict[str, tuple[int, float]] = {}
        inner: dict[ast.AST, ast.expr] = {}
        for node in ast.walk(self.editable.tree):
            if isinstance(node, _COMPREHENSIONS):
                inner |= dict.fromkeys(ast.walk(node), node)
            is_stored = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            if isinstance(node, ast.arg) or (is_stored and isinstance(node, ast.Name)):
                name = node.arg if isinstance(node, ast.arg) else node.id
                around = inner.get(node)
                first = around.lineno if around else node.lineno
                last = around.end_lineno or first if around else float("inf")
                before = spans.get(name, (first, last))
                spans[name] = min(first, before[0]), max(last, before[1])
        yield from spans.items()

    def _variables(self) -> dict[str, ValueSummary]:
        """Return a summary of each variable's value. One that is never read may have no kind."""
        found = {p.arg: self.summaries[p] for p in self.editable.parameters if p in self.summaries}
        for where in self.positions:
            if isinstance(node := where.node, ast.Name) and node.id in self.scopes:
                is_assigned = isinstance(where.holder, ast.Assign) and where.field == "targets"
                source = getattr(where.holder, "value", node) if is_assigned else node
                if source in self.summaries:
                    found.setdefault(node.id, self.summaries[source])
        unread = [name for name in self.scopes if not self.reads[name] and name != "_"]
        return dict.fromkeys(unread, ValueSummary("")) | found

    def _visible(self, node: ast.AST) -> dict[str, ValueSummary]:
        line = getattr(node, "lineno", 0)
        return {
            name: value
            for name, value in self.variables.items()
            if self.scopes[name][0] <= line <= self.scopes[name][1]
        }

    def _edit(
        self, where: NodePosition, cost: float, new: object, focus: ast.AST | None = None
    ) -> CodeEdit:
        return CodeEdit(
            self.editable, cost, focus or where.node, where.holder, where.field, where.index, new
        )

    def _of_expression(self, where: NodePosition) -> Iterator[CodeEdit]:
        node = where.node
        costs: dict[str, float] = {}
        for cost, text in self._rewrites(where):
            costs[text] = min(cost, costs.get(text, cost))
        costs.pop(ast.unparse(node), None)
        yield from (self._edit(where, cost, text) for text, cost in costs.items())

    def _rewrites(self, where: NodePosition) -> Iterator[Rewrite]:
        node, value = where.node, self.summaries[where.node]
        is_called = where.field == "func"
        for changed in mutations(node):
            if self.summaries.get(changed, value).kind != "callable":  # as the `np` of `np.sum(x)`
                yield 1, ast.unparse(changed)
        yield from form_rewrites(node)
        visible = self._visible(node)
        if isinstance(node, ast.Call):
            yield from call_rewrites(node, [name for name in self.unused if name in visible])
            yield from moved_outside(node)
        if value.kind == "callable" and isinstance(node, ast.Attribute) and not is_called:
            yield 2, f"{ast.unparse(node)}()"
        yield from self._other_names(node, value, visible)
        yield from _by_position(node, visible)
        if isinstance(node, ast.Constant) or isinstance(where.holder, ast.Expr):
            return
        if isinstance(node, ast.Name) and self._only_passes_on(node.id):
            return  # the steps are tried where it is set
        if self.max_cost < 2:
            return
        yield from missing_steps(bracketed(node), value)
        for name, other in (visible | self.masks).items():
            is_unused = name in self.unused
            if is_unused or other.dtype == "b" or self.max_cost >= 3:
                for cost, text in missing_terms(bracketed(node), value, name, other):
                    yield max(2, cost - 1) if is_unused else cost, text

    def _only_passes_on(self, name: str) -> bool:
        """Return True if a local name is assigned once and read once."""
        targets = [
            getattr(where.node, "id", "") for where in self.positions if where.field == "targets"
        ]
        is_parameter = any(parameter.arg == name for parameter in self.editable.parameters)
        return (
            self.reads[name] == self.writes[name] == targets.count(name) == 1 and not is_parameter
        )

    def _other_names(
        self, node: ast.AST, value: ValueSummary, visible: dict[str, ValueSummary]
    ) -> Iterator[Rewrite]:
        """Yield each variable that could stand for a name, a constant or a whole expression."""
        is_name = isinstance(node, ast.Name)
        if is_name and value.kind == "callable" and getattr(node, "id", "") not in self.scopes:
            return
        for name, other in visible.items():
            is_alike = (other.kind, other.shape) == (value.kind, value.shape)
            is_alike |= other.is_scalar and value.is_scalar
            if name in self.unused and (is_alike or is_name):
                yield 1 if is_name or isinstance(node, ast.Constant) else 2, name
            elif is_name and (is_alike or other.kind == value.kind):
                yield 1 if is_alike and other.dtype == value.dtype else 2, name
            elif is_alike or is_name:
                yield 3, name
            if value.is_scalar and value.dtype == "i" and other.shape:
                yield 3, f"len({name})"

    def _of_target(self, where: NodePosition) -> Iterator[CodeEdit]:
        """Yield edits of what is assigned to: the order of unpacked names, or which one is set."""
        node = where.node
        if has_a_value(node) or not isinstance(getattr(node, "ctx", None), ast.Store):
            return
        if isinstance(node, ast.Tuple) and len(node.elts) <= 3:
            for order in list(permutations(node.elts))[1:]:
                yield self._edit(where, 1, with_fields(node, elts=list(order)))
        elif isinstance(node, ast.Name) and isinstance(where.holder, ast.Assign | ast.AugAssign):
            kind = self.variables.get(node.id, ValueSummary("")).kind
            for name, other in self._visible(node).items():
                if name != node.id and other.kind == kind:
                    yield self._edit(where, 3, with_fields(node, id=name), where.holder)

    def _of_statement(self, where: NodePosition) -> Iterator[CodeEdit]:
        node = where.node
        if where.index == 0:
            routines = routine_calls(self.variables)
            yield from block_edits(self.editable, where.holder, where.field, routines)
        if hasattr(node, "body"):
            return
        for changed in mutations(node):
            yield self._edit(where, 1, ast.copy_location(changed, node))
        # Two names that are mixed up throughout the statement.
        used = [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and n in self.summaries]
        counts = Counter(name for name in used if name in self.variables)
        kinds = {name: self.variables[name].kind for name in self._visible(node)}
        for first, second in combinations(counts, 2):
            if kinds.get(first) == kinds.get(second):
                yield self._edit(where, 2, exchanged(node, first, second, both_ways=True))
        for first in (name for name, count in counts.items() if count > 1):
            for second in (name for name in kinds if kinds[name] == kinds.get(first)):
                yield self._edit(where, 2, exchanged(node, first, second, both_ways=False))


def _by_position(node: ast.AST, visible: dict[str, ValueSummary]) -> Iterator[Rewrite]:
    """Yield edits that use every position for a written-out list, or one position for `in`."""
    for name, value in visible.items():
        match node:
            case ast.Tuple([ast.Constant(0), *_]) | ast.List([ast.Constant(0), *_]) if value.shape:
                yield 2, f"range(len({name}))"
            case ast.Compare(left, [ast.In()], [right]) if value.is_scalar and value.dtype == "i":
                yield 2, f"{bracketed(left)} == {bracketed(right)}[{name}]"
