"""Edit all the copies of an expression at once, since a slip in a copied line is made twice."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from shared.hints.slips.program import CodeEdit

MAX_REPEATS = 3
_SURCHARGE = 0.25
_NAME = re.compile(r"(?<![\w.])[A-Za-z_]\w*")


def repeated_edits(edits: list[CodeEdit], variables: Collection[str]) -> Iterator[CodeEdit]:
    """Yield one edit for each group of expressions that differ only in their variables."""
    by_node = defaultdict(list)
    for edit in edits:
        if isinstance(edit.new, str) and not isinstance(edit.focus, ast.Name | ast.Constant):
            by_node[edit.focus].append(edit)
    by_form = defaultdict(list)
    for node in by_node:
        text = ast.unparse(node)
        own = [name for name in dict.fromkeys(_NAME.findall(text)) if name in variables]
        by_form[_form(text, own)].append((node, own))
    for repeats in by_form.values():
        if not 2 <= len(repeats) <= MAX_REPEATS:
            continue
        alike = defaultdict(list)
        for node, own in repeats:
            for edit in by_node[node]:
                alike[_form(edit.new, own)].append(edit)
        for first, *others in alike.values():
            if others:
                yield replace(first, cost=first.cost + _SURCHARGE, verb="each", repeats=(*others,))


def _form(text: str, own: list[str]) -> str:
    """Return `text` with a number in the place of each of these variables."""
    return _NAME.sub(lambda name: f"#{own.index(name[0])}" if name[0] in own else name[0], text)
