"""Render Markdown and HTML as Jupyter does. What cannot be drawn whole is shown as typed."""

import re
from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

from autograder.site.rendering import maths
from autograder.site.rendering.cleaning import HTML_TAGS, clean
from autograder.site.rendering.formulas import PLACEHOLDER, Formula, set_formulas_aside
from autograder.site.rendering.pictures import Pictures

# Past these, text is shown as it was typed.
MAX_MARKDOWN, MAX_HTML = 60_000, 2_000_000  # characters
MAX_TAGS = 20_000

_MARKUP = re.compile(
    r"""
      (?:<!--|<(?P<unseen>style|script)\b) .*?
      (?: (?(unseen)</(?P=unseen)\s*>|-->) | (?P<unclosed>\Z) )
    | (?P<tag> <(?P<slash>/?) (?P<name>[a-z][\w-]*) (?P<attributes>[^<>]*) >? )
    | @@(?P<formula>\d{1,6})@@
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_VALUED_ATTRIBUTE = re.compile(r"""(?<![\w:-])[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"']+)""")
_ATTRIBUTES_WITHOUT_VALUE = {"/", "open", "nowrap", "border", "hidden", "reversed", "noshade"}
_TIMES_OR_POWER = re.compile(r"(?<=[\w)\]])\*+(?=[\w(\[])")


class _Unclosed(Exception):
    """An HTML comment, style or script never ends, so it would hide the rest of the text."""


def markdown(text: str, pictures: Pictures | None = None) -> Markup:
    """Render a Markdown cell, with its tables, formulas, pictures and HTML."""
    return _in_a_box(_render(text, _as_in_jupyter.render, pictures or {}))


def comment(text: str) -> Markup:
    """Render a marker's comment: Markdown that keeps its line breaks, and `x**2` as it is."""
    return _in_a_box(_render(text, _for_comments.render, {}))


def inline(text: str) -> Markup:
    """Render one line of Markdown, such as a rubric item, with no paragraph around it."""
    return _render(text, _for_comments.renderInline, {})


def html(source: str, pictures: Pictures | None = None) -> Markup:
    """Render a cell's HTML output, such as a pandas table."""
    if _is_too_large(source):
        return as_typed(source)
    return _in_a_box(clean(_encodable(source), pictures or {}))


def latex(text: str) -> Markup:
    """Render a cell's LaTeX output: formulas between their signs, and plain text around them."""
    return _in_a_box(_render(text, escape, {}))


def as_typed(text: str, is_output: bool = False) -> Markup:
    """Show every character of `text` in a fixed width. An output's lines are not wrapped."""
    if is_output:
        return _in_a_box(Markup("<pre><samp>{}</samp></pre>").format(_encodable(text)))
    return _in_a_box(_preformatted(text))


def _render(text: str, to_html: Callable[[str], str], pictures: Pictures) -> Markup:
    if len(text) > MAX_MARKDOWN:
        return _preformatted(text)
    without_formulas, formulas = set_formulas_aside(re.sub(r"\r\n?", "\n", _encodable(text)))
    try:
        source = _finish(to_html(without_formulas), formulas)
    except _Unclosed:
        return _preformatted(text)
    return _preformatted(text) if _is_too_large(source) else clean(source, pictures)


def _finish(source: str, formulas: list[Formula]) -> str:
    """Draw the formulas, drop comments and styles, and keep as text what only looks like a tag."""
    open_code_tags = 0

    def typed_formula(placeholder: re.Match[str]) -> str:
        number = int(placeholder[1])
        return escape(formulas[number].typed) if number < len(formulas) else placeholder[0]

    def replace(found: re.Match[str]) -> str:
        nonlocal open_code_tags
        if found["unclosed"] is not None:
            raise _Unclosed
        if found["formula"]:
            number = int(found["formula"])
            if open_code_tags == 0 and number < len(formulas):
                return maths.draw(formulas[number])
            return PLACEHOLDER.sub(typed_formula, found[0])
        if not found["tag"]:
            return ""
        if not _is_a_tag(found):
            return PLACEHOLDER.sub(typed_formula, found[0].replace("<", "&lt;"))
        if found["name"].lower() in ("code", "pre"):
            open_code_tags = max(0, open_code_tags + (-1 if found["slash"] else 1))
        return PLACEHOLDER.sub(typed_formula, found[0])

    return _MARKUP.sub(replace, source)


def _is_a_tag(found: re.Match[str]) -> bool:
    """Return False for words between angle brackets, as in "a<b and c>d" or "a <group> of"."""
    bare_words = _VALUED_ATTRIBUTE.sub(" ", found["attributes"]).lower().replace("/", " / ").split()
    return (
        found[0].endswith(">")
        and found["name"].lower() in HTML_TAGS
        and _ATTRIBUTES_WITHOUT_VALUE.issuperset(bare_words)
    )


def _is_too_large(source: str) -> bool:
    return len(source) > MAX_HTML or source.count("<") > MAX_TAGS


def _in_a_box(content: Markup) -> Markup:
    return Markup('<div class="rendered">{}</div>').format(content)


def _preformatted(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(_encodable(text))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair


def _keep_arithmetic(state: StateInline, silent: bool) -> bool:
    """Read asterisks between two operands as text. It is a rule for markdown-it."""
    asterisks = _TIMES_OR_POWER.match(state.src, state.pos, state.posMax)
    if not asterisks:
        return False
    if not silent:
        state.pending += asterisks[0]
    state.pos = asterisks.end()
    return True


def _parser(breaks: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"breaks": breaks}).enable(["table", "strikethrough"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # `clean` decides
    return parser


_as_in_jupyter = _parser(breaks=False)
_for_comments = _parser(breaks=True)
_for_comments.inline.ruler.before("emphasis", "arithmetic", _keep_arithmetic)
