"""Calls for answers whose work is not what they return. The build picks one by the reference."""

import io
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from itertools import islice
from typing import Any

from shared.feedback.plot_data import PRINTED
from shared.feedback.unmet import Unmet

MAX_YIELDED = 1_000  # a generator may be endless


def printed_lines(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> list[str]:
    """Call an answer, and return the lines that it prints."""
    with redirect_stdout(io.StringIO()) as printed:
        returned = function(*args, **kwargs)
    if returned is not None and not printed.getvalue():
        raise Unmet(
            "It returned a value and printed nothing. This question is about what it prints."
        )
    return _lines(printed.getvalue())


def plots_and_printed_lines(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Return the plots that `function` gives, with what it prints as a part of the first."""
    with redirect_stdout(io.StringIO()) as printed:
        plots = function(*args, **kwargs)
    first = plots[0] if isinstance(plots, list) else plots
    first[PRINTED] = _lines(printed.getvalue())
    return plots


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]


def arguments_afterwards(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call an answer, and return its arguments as it leaves them."""
    function(*args, **kwargs)
    arguments = [*args, *kwargs.values()]
    if len(arguments) == 1:
        return arguments[0]
    return {f"argument {number}": value for number, value in enumerate(arguments, 1)}


def yielded_items(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call an answer, and return the first MAX_YIELDED items of what it gives."""
    items = function(*args, **kwargs)
    return list(islice(items, MAX_YIELDED)) if isinstance(items, Iterable) else items


EFFECTS: dict[str, Callable[..., Any]] = {
    call.__name__: call
    for call in (printed_lines, plots_and_printed_lines, arguments_afterwards, yielded_items)
}
