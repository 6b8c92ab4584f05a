"""Values as short text, the same under every version of NumPy and torch."""

import sys
from typing import Any

import numpy as np

from shared.feedback.values import Opaque

MAX_SHOWN_ITEMS = 40


def cut(text: str, limit: int) -> str:
    """`text`, with its middle left out if it is longer than `limit`."""
    if len(text) <= limit:
        return text
    return (
        f"{text[: limit // 2]} [... {len(text) - limit} characters cut ...] {text[-limit // 2 :]}"
    )


def show(value: Any, digits: int = 6) -> str:
    """A plain value, with arrays written as lists."""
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
        return "{" + ", ".join(map(show, sorted(value))) + "}" if value else "set()"
    return value.description if isinstance(value, Opaque) else repr(value)


def show_call(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    """A call, as a student could type it."""
    named = [f"{key}={_show_argument(value)}" for key, value in kwargs.items()]
    return f"{name}({', '.join([*map(_show_argument, args), *named])})"


def _show_argument(value: Any) -> str:
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(value, torch.Tensor):
        return f"torch.tensor({show(value.tolist())})"
    if torch is not None and isinstance(value, torch.optim.Optimizer):
        return f"{type(value).__name__}(lr={show(value.defaults['lr'])})"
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
