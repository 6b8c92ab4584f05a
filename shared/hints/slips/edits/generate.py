"""Every small edit of a function that suits the values seen in it, each with a cost."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, permutations

from shared.hints.slips.edits.calls import call_rewrites
from shared.hints.slips.edits.expressions import bracketed, form_rewrites, moved_outside
from shared.hints.slips.edits.mutations import changes, with_fields
from shared.hints.slips.edits.repeated import twin_edits
from shared.hints.slips.edits.statements import (
    block_edits,
    ending_edits,
    exchanged,
    opening_edit,
    routine_calls,
)
from shared.hints.slips.edits.steps import Rewrite, missing_steps, missing_terms
from shared.hints.slips.program import Edit, Piece, Slot, slots
from shared.hints.slips.trace import Sketch, Trace, has_a_value

MAX_COST = 5
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda)


def edits_of(pieces: list[Piece], trace: Trace, max_cost: float = MAX_COST) -> list[Edit]:
    """The likeliest first."""
    edits: list[Edit] = []
    for piece in pieces:
        editor = _Editor(piece, trace, max_cost)
        singles = [edit for edit in editor.edits() if edit.cost <= max_cost]
        edits += [*singles, *twin_edits(singles, editor.scopes)]
    return sorted((edit for edit in edits if edit.cost <= max_cost), key=lambda edit: edit.cost)


class _Editor:
    def __init__(self, piece: Piece, trace: Trace, max_cost: float) -> None:
        self.piece = piece
        self.sketches = trace.sketches
        self.max_cost = max_cost
        self.slots = list(slots(piece.tree))
        names = [slot.node for slot in self.slots if isinstance(slot.node, ast.Name)]
        self.reads = Counter(name.id for name in names if isinstance(name.ctx, ast.Load))
        self.writes = Counter(name.id for name in names if isinstance(name.ctx, ast.Store))
        self.scopes = dict(self._scopes())
        self.variables = self._variables()
        self.masks = {
            bracketed(slot.node): self.sketches[slot.node]
            for slot in self.slots
            if slot.field == "slice"
            and isinstance(slot.node, ast.Compare)
            and slot.node in self.sketches
        }
        self.unused = [name for name in self.variables if not self.reads[name]]

    def edits(self) -> Iterator[Edit]:
        for slot in self.slots:
            if isinstance(slot.node, ast.stmt):
                yield from self._of_statement(slot)
            elif slot.node in self.sketches:
                yield from self._of_expression(slot)
            else:
                yield from self._of_target(slot)
        yield from ending_edits(self.piece, [name for name in self.variables if self.writes[name]])
        for parameter in self.piece.parameters:
            if self.reads[parameter.arg] > 1 and parameter in self.sketches:
                for cost, text in missing_steps(parameter.arg, self.sketches[parameter]):
                    if cost < 4:
                        yield opening_edit(self.piece, cost, parameter, text)

    def _scopes(self) -> Iterator[tuple[str, tuple[int, float]]]:
        """The lines on which each local name can be used, roughly."""
        spans: dict[str, tuple[int, float]] = {}
        inner: dict[ast.AST, ast.expr] = {}
        for node in ast.walk(self.piece.tree):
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

    def _variables(self) -> dict[str, Sketch]:
        """Those that got a value. One that comes of unpacking and is never read has no kind."""
        found = {p.arg: self.sketches[p] for p in self.piece.parameters if p in self.sketches}
        for slot in self.slots:
            if isinstance(node := slot.node, ast.Name) and node.id in self.scopes:
                is_assigned = isinstance(slot.holder, ast.Assign) and slot.field == "targets"
                source = getattr(slot.holder, "value", node) if is_assigned else node
                if source in self.sketches:
                    found.setdefault(node.id, self.sketches[source])
        unread = [name for name in self.scopes if not self.reads[name] and name != "_"]
        return dict.fromkeys(unread, Sketch("")) | found

    def _visible(self, node: ast.AST) -> dict[str, Sketch]:
        line = getattr(node, "lineno", 0)
        return {
            name: value
            for name, value in self.variables.items()
            if self.scopes[name][0] <= line <= self.scopes[name][1]
        }

    def _edit(self, slot: Slot, cost: float, new: object, focus: ast.AST | None = None) -> Edit:
        return Edit(self.piece, cost, focus or slot.node, slot.holder, slot.field, slot.index, new)

    def _of_expression(self, slot: Slot) -> Iterator[Edit]:
        node = slot.node
        costs: dict[str, float] = {}
        for cost, text in self._rewrites(slot):
            costs[text] = min(cost, costs.get(text, cost))
        costs.pop(ast.unparse(node), None)
        yield from (self._edit(slot, cost, text) for text, cost in costs.items())

    def _rewrites(self, slot: Slot) -> Iterator[Rewrite]:
        node, value = slot.node, self.sketches[slot.node]
        is_called = slot.field == "func"
        for changed in changes(node):
            if self.sketches.get(changed, value).kind != "callable":  # as the `np` of `np.sum(x)`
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
        if isinstance(node, ast.Constant) or isinstance(slot.holder, ast.Expr):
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
        """Whether it is assigned once and read once."""
        targets = [getattr(slot.node, "id", "") for slot in self.slots if slot.field == "targets"]
        is_parameter = any(parameter.arg == name for parameter in self.piece.parameters)
        return (
            self.reads[name] == self.writes[name] == targets.count(name) == 1 and not is_parameter
        )

    def _other_names(
        self, node: ast.AST, value: Sketch, visible: dict[str, Sketch]
    ) -> Iterator[Rewrite]:
        """A variable in the place of a name, of a constant, or of a whole expression."""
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

    def _of_target(self, slot: Slot) -> Iterator[Edit]:
        """Of what is assigned to: the order of unpacked names, or which variable is set."""
        node = slot.node
        if has_a_value(node) or not isinstance(getattr(node, "ctx", None), ast.Store):
            return
        if isinstance(node, ast.Tuple) and len(node.elts) <= 3:
            for order in list(permutations(node.elts))[1:]:
                yield self._edit(slot, 1, with_fields(node, elts=list(order)))
        elif isinstance(node, ast.Name) and isinstance(slot.holder, ast.Assign | ast.AugAssign):
            kind = self.variables.get(node.id, Sketch("")).kind
            for name, other in self._visible(node).items():
                if name != node.id and other.kind == kind:
                    yield self._edit(slot, 3, with_fields(node, id=name), slot.holder)

    def _of_statement(self, slot: Slot) -> Iterator[Edit]:
        node = slot.node
        if slot.index == 0:
            routines = routine_calls(self.variables)
            yield from block_edits(self.piece, slot.holder, slot.field, routines)
        if hasattr(node, "body"):
            return
        for changed in changes(node):
            yield self._edit(slot, 1, ast.copy_location(changed, node))
        # Two names that are mixed up throughout the statement.
        used = [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and n in self.sketches]
        counts = Counter(name for name in used if name in self.variables)
        kinds = {name: self.variables[name].kind for name in self._visible(node)}
        for first, second in combinations(counts, 2):
            if kinds.get(first) == kinds.get(second):
                yield self._edit(slot, 2, exchanged(node, first, second, both_ways=True))
        for first in (name for name, count in counts.items() if count > 1):
            for second in (name for name in kinds if kinds[name] == kinds.get(first)):
                yield self._edit(slot, 2, exchanged(node, first, second, both_ways=False))


def _by_position(node: ast.AST, visible: dict[str, Sketch]) -> Iterator[Rewrite]:
    """Every position in place of those written out, and one position in place of any."""
    for name, value in visible.items():
        match node:
            case ast.Tuple([ast.Constant(0), *_]) | ast.List([ast.Constant(0), *_]) if value.shape:
                yield 2, f"range(len({name}))"
            case ast.Compare(left, [ast.In()], [right]) if value.is_scalar and value.dtype == "i":
                yield 2, f"{bracketed(left)} == {bracketed(right)}[{name}]"
