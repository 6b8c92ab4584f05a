"""Choose the stretch of code to point at, given the edits that work."""

import ast
from dataclasses import replace

from shared.hints.slips.findings import MAX_SPOTS, Finding, Spot
from shared.hints.slips.program import Edit, Piece


def of_mends(mends: list[Edit]) -> Finding:
    mends = sorted(mends, key=lambda edit: len(ast.dump(edit.focus)))
    if twins := mends[0].twins:
        places = {Spot.of(e.piece, _around(e.piece, [e.focus])) for e in (mends[0], *twins)}
        return Finding("each", sorted(places, key=lambda spot: (spot.number, spot.start)))
    verb = mends[0].verb if len({edit.verb for edit in mends}) == 1 else "change"
    mends = [edit for edit in mends if edit.verb == verb] or mends
    spots = spots_of(mends)
    if 1 < len(spots) <= MAX_SPOTS and verb == "change":
        return Finding("either", spots[::-1])
    return Finding(verb, spots[:1])


def of_two(first: Edit, seconds: list[Edit], mistakes: list[int]) -> Finding:
    """Two edits in one place may be the two halves of one mend, so no mistake is named there."""
    one, other = sorted(
        [*spots_of([first]), spots_of(seconds)[0]], key=lambda s: (s.number, s.start)
    )
    if (one.function, one.number) == (other.function, other.number) and other.start < one.end:
        return Finding("twice", [replace(one, end=max(one.end, other.end))])
    return Finding("both", [one, other], mistakes)


def spots_of(edits: list[Edit]) -> list[Spot]:
    """One a line, the last line first. Edits that share a line get the stretch that holds all."""
    by_line: dict[tuple[Piece, int], list[ast.AST]] = {}
    for edit in edits:
        by_line.setdefault((edit.piece, Spot.of(edit.piece, edit.focus).number), []).append(
            edit.focus
        )
    spots = [Spot.of(piece, _around(piece, nodes)) for (piece, _), nodes in by_line.items()]
    return sorted(spots, key=lambda spot: -spot.number)


def _around(piece: Piece, nodes: list[ast.AST]) -> ast.AST:
    """The smallest expression or statement that holds them all. A bare constant says too little."""
    if any(isinstance(node, ast.expr) for node in nodes):
        nodes = [node for node in nodes if isinstance(node, ast.expr)]
    holders = [
        holder
        for holder in ast.walk(piece.tree)
        if isinstance(holder, ast.expr | ast.stmt)
        and not isinstance(holder, ast.Constant | ast.Slice | ast.FunctionDef)
        and not (isinstance(holder, ast.UnaryOp) and isinstance(holder.operand, ast.Constant))
        and set(nodes) <= set(ast.walk(holder))
    ]
    is_on_the_line = holders and holders[-1].lineno == getattr(nodes[0], "lineno", 0)
    return holders[-1] if is_on_the_line else nodes[0]
