"""Render the text files of the zips, and the cells that every notebook has."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_ENVIRONMENT = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    undefined=StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
    comment_start_string="{##",
)
_ENVIRONMENT.filters |= {"number": "{:g}".format, "literal": repr}


def render(name: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(f"{name}.jinja").render(values)
