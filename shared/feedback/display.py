"""Write values as short text, the same under every version of NumPy and torch."""

import sys
from textwrap import indent
from typing import Any

import numpy as np

from shared.feedback.plot_data import is_drawn
from shared.feedback.tables import Table, is_pandas, sort_key, table_of
from shared.feedback.tensors import StoredTensor, is_tensor
from shared.feedback.values import Opaque

MAX_SHOWN_ITEMS = 40
MAX_SHOWN_ROWS = 12
MAX_SHOWN_COLUMNS = 10


def cut(text: str, limit: int) -> str:
    """Return `text`, with its middle left out if it is longer than `limit`."""
    if len(text) <= limit:
        return text
    return (
        f"{text[: limit // 2]} [... {len(text) - limit} characters cut ...] {text[-limit // 2 :]}"
    )


def show(value: Any, digits: int = 6) -> str:
    """Return a plain value as text, with arrays written as lists."""
    if is_pandas(value) or isinstance(value, Table):
        return f"\n{show_table(value)}\n"
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return repr(float(f"{round(value, 10):.{digits}g}") + 0.0)
    if isinstance(value, list | tuple):
        items = [show(item, digits) for item in value[:MAX_SHOWN_ITEMS]]
        text = ", ".join(items + ["..."] * (len(value) > MAX_SHOWN_ITEMS))
        return f"[{text}]" if isinstance(value, list) else f"({text}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        pairs = (f"{key!r}: {show(item, digits)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, set):
        return "{" + ", ".join(map(show, sorted(value, key=sort_key))) + "}" if value else "set()"
    return value.description if isinstance(value, Opaque) else repr(value)


def show_table(value: Any, around: int = 0) -> str:
    """Return a table or a pandas object as a grid. Of a long one, show the rows near `around`."""
    table = value if isinstance(value, Table) else table_of(value)
    first = max(0, min(around - MAX_SHOWN_ROWS // 2, len(table.rows) - MAX_SHOWN_ROWS))
    rows = [[label, *cells] for label, cells in zip(table.rows, table.cells, strict=True)]
    rows = [["", *table.columns]] * (not table.is_series) + rows[first : first + MAX_SHOWN_ROWS]
    grid = [[show_cell(cell) for cell in row[: MAX_SHOWN_COLUMNS + 1]] for row in rows]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    lines = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in grid
    ]
    if not 0 < len(table.rows) <= MAX_SHOWN_ROWS or len(table.columns) > MAX_SHOWN_COLUMNS:
        lines.append(f"[{count(len(table.rows), 'row')}, {count(len(table.columns), 'column')}]")
    return "\n".join(lines)


def show_cell(cell: Any) -> str:
    """Return one cell or label of a table as text."""
    return "NaN" if cell is None else cut(cell if isinstance(cell, str) else show(cell), 60)


def count(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 row" or "2 rows"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def show_call(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    """Return a call as a student could type it. Tables get names, and are shown below it."""
    tables: list[str] = []

    def argument(value: Any) -> str:
        if not is_pandas(value):
            return _show_argument(value)
        label = "series" if value.ndim == 1 else "table"
        if sum(map(is_pandas, [*args, *kwargs.values()])) > 1:
            label += f"_{len(tables) + 1}"
        tables.append(f"where {label} is\n{indent(show_table(value), '  ')}")
        return label

    shown = [*map(argument, args), *(f"{key}={argument(value)}" for key, value in kwargs.items())]
    return "\n".join([f"{name}({', '.join(shown)})", *tables])


def _show_argument(value: Any) -> str:
    torch = sys.modules.get("torch")
    if is_tensor(value) or isinstance(value, StoredTensor):
        return f"torch.tensor({show(value.tolist())})"
    if torch is not None and isinstance(value, torch.optim.Optimizer):
        return f"{type(value).__name__}(lr={show(value.defaults['lr'])})"
    if is_drawn(value):
        return "axes"
    if isinstance(value, np.ndarray):
        return f"np.array({show(value)})"
    if isinstance(value, list):
        return f"[{', '.join(map(_show_argument, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_show_argument, value))}{',' * (len(value) == 1)})"
    if hasattr(value, "__name__"):
        return str(value.__name__)
    text = " ".join(show(value).split())
    # A default repr holds an address, which would differ between two builds.
    return f"<{type(value).__name__}>" if " at 0x" in text else text
