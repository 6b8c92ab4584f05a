"""Read a student's `grader.guess` calls from the text of a notebook."""

import ast
from collections.abc import Iterator, Sequence

from shared.notebook.answers import Guess
from shared.notebook.cells import Cell, statements_of
from shared.notebook.handout import Handout

MAX_CHARACTERS = 1_000  # of one guess


def read_guesses(cells: Sequence[Cell], handout: Handout) -> tuple[Guess, ...]:
    """Return the last guess that was typed for each of the unit's experiments, in its order."""
    typed: dict[str, str] = {}
    for cell in cells:
        if cell.kind == "code" and "grader.guess(" in cell.source:
            typed |= {name: text for name, text in _guesses_in(cell.source) if text}
    return tuple(
        Guess(name, prompt, typed[name][:MAX_CHARACTERS])
        for name, prompt in handout.guess_prompts.items()
        if name in typed
    )


def _guesses_in(source: str) -> Iterator[tuple[str, str]]:
    try:
        for statement in statements_of(source):
            match statement:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name("grader"), "guess")) as call):
                    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
                    if len(arguments) == 2:
                        yield _as_typed(arguments[0]), _as_typed(arguments[1])
    except RecursionError:  # of `ast.unparse`
        return


def _as_typed(argument: ast.expr) -> str:
    text = str(argument.value) if isinstance(argument, ast.Constant) else ast.unparse(argument)
    return text.strip().encode(errors="replace").decode()
