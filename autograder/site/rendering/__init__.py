"""Render what people wrote as HTML in which nothing runs, and nothing loads from outside."""

from pathlib import Path

from markupsafe import Markup

from autograder.site.rendering.answers import part, source, written_answer
from autograder.site.rendering.code import code
from autograder.site.rendering.prose import comment, inline, markdown

# For a page that is one file. It is a second guard, behind the cleaning.
OFFLINE_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; "
    "form-action 'none'"
)
STYLE = Markup(Path(__file__).with_name("rendered.css").read_text(encoding="utf-8"))

__all__ = [
    "OFFLINE_POLICY",
    "STYLE",
    "code",
    "comment",
    "inline",
    "markdown",
    "part",
    "source",
    "written_answer",
]
