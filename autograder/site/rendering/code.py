"""Render Python source in colour."""

from collections.abc import Collection

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

MAX_COLOURED = 20_000  # characters; longer source is shown plain


def code(source: str, marked: Collection[int] = ()) -> Markup:
    """Render `source`, and highlight the lines whose numbers, from 1, are in `marked`."""
    source = source.rstrip()
    if len(source) > MAX_COLOURED:
        lines = [Markup.escape(line) for line in source.split("\n")]
    else:
        coloured = highlight(source, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
        lines = [Markup(line) for line in coloured.removesuffix("\n").split("\n")]
    shown = (
        Markup("<mark>{}</mark>").format(line) if number in marked else line
        for number, line in enumerate(lines, 1)
    )
    return Markup('<pre class="code" tabindex="0"><code>{}</code></pre>').format(
        Markup("\n").join(shown)
    )
