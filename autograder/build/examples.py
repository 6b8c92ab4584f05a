"""Run a unit's worked examples on the reference answers, and compare with what they show.

Examples may be in prose or a docstring. Numbers are compared to the digits shown, and `...` stands
for what is left out.
"""

import doctest
import io
import re
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

from autograder.errors import FairlabError
from autograder.units.importing import authored_namespace
from autograder.units.source import as_authored, code_of, top_level_imports
from autograder.units.unit import Unit

_FENCE = re.compile(r"(?m)^[ \t]*(```|~~~).*$")
_WRAPPING = re.compile(r"(dtype|grad_fn|requires_grad)\s*[=:]\s*[<\w.>]+|[A-Za-z_][\w.]*\(")
_NUMBER = re.compile(r"-?\d+(?:\.(?P<decimals>\d*))?(?:e(?P<power>[-+]?\d+))?(?P<cut>\.\.\.)?")
_PIECE = re.compile(rf"{_NUMBER.pattern}|\w+")
_ELLIPSIS = re.compile(r"(?<![\d.])\.\.\.")  # after a digit, it only cuts that number short
_INDENTED_EXAMPLE = re.compile(r"(?m)^( +)>>> .*\n(?:\1.*\n)*")
_PRINTED_DECIMALS = 4  # torch rounds to this many, and NumPy to more


def check_examples(unit: Unit) -> Iterator[str]:
    """Raise FairlabError if a `>>>` example, in the prose or a stub, shows a wrong result.

    Yields a warning for each that only sketches a call, with names that stand for any input.
    """
    namespace = authored_namespace(unit.source.root)
    namespace |= {name: question.answer for name, question in unit.questions.items()}
    imports = _imports(unit)
    for place, example in _examples(unit):
        if example.options.get(doctest.SKIP):
            continue
        printed = io.StringIO()
        try:
            for name in (set(re.findall(r"\w+", example.source)) & imports.keys()) - {*namespace}:
                exec(as_authored(imports[name]), namespace)
            with redirect_stdout(printed):
                _run(example.source, namespace)
        except Exception as error:
            if example.exc_msg and example.exc_msg.startswith(type(error).__name__):
                continue
            if name := _placeholder(error, example.source):
                yield f"{place}: the worked example was not checked, since `{name}` is not defined."
                continue
            raise FairlabError(
                f"{place}: the worked example fails with {type(error).__name__}: {error}. It may "
                "use the answers, the notebook's imports and the names of earlier examples."
            ) from error
        if example.want and not agrees(example.want, printed.getvalue()):
            raise FairlabError(
                f"{place}: the worked example shows {_one_line(example.want)}, but the reference "
                f"gives {_one_line(printed.getvalue())}. Correct the example, or the reference."
            )


def _placeholder(error: Exception, source: str) -> str:
    name = getattr(error, "name", "") if type(error) is NameError else ""
    return name if name and re.search(rf"\b{name}\b(?![(.])", source) else ""


def agrees(shown: str, printed: str) -> bool:
    """Return True if both texts hold the same words, and the same numbers to the digits shown."""
    start, *rest = _ELLIPSIS.split(shown)
    if rest and not _ELLIPSIS.search(printed):
        whole, first, last = map(_pieces, (printed, start, rest[-1]))
        ends = [*whole[: len(first)], *whole[len(first) :][len(whole) - len(first) - len(last) :]]
        return _same_pieces(first + last, ends)
    return _same_pieces(_pieces(shown), _pieces(printed))


def _pieces(text: str) -> list[re.Match[str]]:
    return list(_PIECE.finditer(_WRAPPING.sub("", text)))


def _same_pieces(shown: list[re.Match[str]], printed: list[re.Match[str]]) -> bool:
    return len(shown) == len(printed) and all(map(_same_piece, shown, printed))


def _same_piece(shown: re.Match[str], printed: re.Match[str]) -> bool:
    if not (_NUMBER.fullmatch(shown[0]) and _NUMBER.fullmatch(printed[0])):
        return shown[0] == printed[0]
    first, second = (float(number[0].removesuffix("...")) for number in (shown, printed))
    slack = _last_digit(shown) * (1 if shown["cut"] else 0.5)
    if len(printed["decimals"] or "") >= _PRINTED_DECIMALS:
        slack += _last_digit(printed) / 2
    return abs(first - second) <= slack + 1e-7 * max(1, abs(second))


def _last_digit(number: re.Match[str]) -> float:
    """Return the value of a number's last decimal place, or 0 if it has none and so is exact."""
    if not number["decimals"]:
        return 0.0
    return float(10 ** (int(number["power"] or 0) - len(number["decimals"])))


def _run(source: str, namespace: dict[str, Any]) -> None:
    try:
        expression = compile(source, "<example>", "eval")
    except SyntaxError:
        exec(source, namespace)
    else:
        if (value := eval(expression, namespace)) is not None:
            print(repr(value))  # noqa: T201  (doctest reads it)


def _examples(unit: Unit) -> Iterator[tuple[str, doctest.Example]]:
    source = unit.source
    for cell in source.cells:
        if answer := source.answers.get(cell.metadata.get("answer")):
            for example in _parsed(answer.head.rstrip("\"'"), answer.place):
                yield f"{answer.path}, line {answer.node.lineno + example.lineno}", example
        elif cell.cell_type == "markdown" and ">>> " in cell.source:
            for example in _parsed(_FENCE.sub("", cell.source), source.place_of(cell)):
                yield source.place_of(cell, example.lineno + 1), example


def _parsed(text: str, place: str) -> list[doctest.Example]:
    # Prose may go on right below an indented example, where doctest wants an empty line.
    for example in reversed(list(_INDENTED_EXAMPLE.finditer(text))):
        text = text[: example.end()] + re.sub(r"\A(?! *>>> ).*", "", text[example.end() :])
    try:
        return doctest.DocTestParser().get_examples(text, "this text")
    except ValueError as error:
        raise FairlabError(f"{place}: a worked example cannot be read: {error}") from None


def _imports(unit: Unit) -> dict[str, str]:
    """Return the statement that imports each name, in the answers' modules or in the notebook."""
    source = unit.source
    imports = {d.name: d.text for name in source.answers for d in source.needs(name) if d.is_import}
    for cell in source.cells:
        if cell.cell_type == "code":
            imports |= top_level_imports(code_of(cell.source))
    return imports


def _one_line(text: str) -> str:
    return f"`{' '.join(text.split())}`" if text.strip() else "nothing"
