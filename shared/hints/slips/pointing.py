"""Choose the stretch of code to point at, given the edits that work."""

import ast
from dataclasses import replace

from shared.hints.slips.findings import MAX_SPANS, Finding, Span
from shared.hints.slips.program import CodeEdit, EditableFunction


def finding_of_fixes(fixes: list[CodeEdit]) -> Finding:
    """Return the finding for edits that each make every case pass."""
    fixes = sorted(fixes, key=lambda edit: len(ast.dump(edit.focus)))
    if repeats := fixes[0].repeats:
        places = {Span.of(e.editable, _around(e.editable, [e.focus])) for e in (fixes[0], *repeats)}
        return Finding("each", sorted(places, key=lambda span: (span.number, span.start)))
    verb = fixes[0].verb if len({edit.verb for edit in fixes}) == 1 else "change"
    fixes = [edit for edit in fixes if edit.verb == verb] or fixes
    spans = spans_of(fixes)
    if 1 < len(spans) <= MAX_SPANS and verb == "change":
        return Finding("either", spans[::-1])
    return Finding(verb, spans[:1])


def finding_of_pair(first: CodeEdit, seconds: list[CodeEdit], mistakes: list[int]) -> Finding:
    """Return the finding for a first edit and the second ones that each complete it."""
    one, other = sorted(
        [*spans_of([first]), spans_of(seconds)[0]], key=lambda s: (s.number, s.start)
    )
    if (one.function, one.number) == (other.function, other.number) and other.start < one.end:
        return Finding("twice", [replace(one, end=max(one.end, other.end))])
    return Finding("both", [one, other], mistakes)


def spans_of(edits: list[CodeEdit]) -> list[Span]:
    """Return a span for each edited line, the last first, which holds all its edits."""
    by_line: dict[tuple[EditableFunction, int], list[ast.AST]] = {}
    for edit in edits:
        by_line.setdefault((edit.editable, Span.of(edit.editable, edit.focus).number), []).append(
            edit.focus
        )
    spans = [
        Span.of(editable, _around(editable, nodes)) for (editable, _), nodes in by_line.items()
    ]
    return sorted(spans, key=lambda span: -span.number)


def _around(editable: EditableFunction, nodes: list[ast.AST]) -> ast.AST:
    """Return the smallest expression or statement around the nodes, but never a bare constant."""
    if any(isinstance(node, ast.expr) for node in nodes):
        nodes = [node for node in nodes if isinstance(node, ast.expr)]
    holders = [
        holder
        for holder in ast.walk(editable.tree)
        if isinstance(holder, ast.expr | ast.stmt)
        and not isinstance(holder, ast.Constant | ast.Slice | ast.FunctionDef)
        and not (isinstance(holder, ast.UnaryOp) and isinstance(holder.operand, ast.Constant))
        and set(nodes) <= set(ast.walk(holder))
    ]
    is_on_the_line = holders and holders[-1].lineno == getattr(nodes[0], "lineno", 0)
    return holders[-1] if is_on_the_line else nodes[0]
