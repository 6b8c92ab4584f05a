"""Find the notebook's kernel, and print lines for the student to read."""

import sys
from textwrap import fill
from typing import Any

WIDTH = 96  # JupyterLab breaks a longer line in the middle of a word


def running_shell() -> Any:
    """Return IPython's shell, or None. Outside a notebook IPython is not imported for this."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def say(text: str, indent: str = "") -> None:
    """Print a paragraph, with no file's name broken in two."""
    wrapped = fill(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent * 2,
        break_long_words=False,
        break_on_hyphens=False,
    )
    print(wrapped, flush=True)
