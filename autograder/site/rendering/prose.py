"""Markdown and HTML outputs. All of it leaves through one sanitiser."""

import re
from collections.abc import Sequence
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.site.rendering import maths
from autograder.site.rendering.pictures import LEFT_OUT, Pictures, safe_address

# Past these, text is shown as it was typed.
MAX_MARKDOWN, MAX_HTML = 60_000, 2_000_000  # characters
MAX_TAGS = 20_000
MAX_PICTURE_CHARACTERS = 30_000_000  # a text can show one large picture many times

_TAGS = (nh3.ALLOWED_TAGS | maths.TAGS | {"tfoot", "font"}) - {"area", "map", "nav", "mark"}
_ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    **dict.fromkeys(maths.TAGS, maths.ATTRIBUTES),
}
_TAG = re.compile(r"</?([a-zA-Z][\w-]*)([^<>]*)>?")


def markdown(text: str, pictures: Pictures | None = None) -> Markup:
    """Markdown as Jupyter reads it, with tables, maths and some HTML."""
    if len(text) > MAX_MARKDOWN:
        return _as_typed(text)
    rendered = _parser.render(_encodable(text))
    return _as_typed(text) if _is_too_large(rendered) else html(rendered, pictures)


def inline(text: str) -> Markup:
    """One line of Markdown, such as a rubric item, with no paragraph around it."""
    return _clean(_parser.renderInline(_encodable(text)), {})


def html(source: str, pictures: Pictures | None = None) -> Markup:
    """An HTML output, such as a pandas table."""
    if _is_too_large(source):
        return _as_typed(source)
    cleaned = _clean(_encodable(source), pictures or {})
    return Markup('<div class="rendered">{}</div>').format(cleaned)


def _is_too_large(source: str) -> bool:
    return len(source) > MAX_HTML or source.count("<") > MAX_TAGS


def _as_typed(text: str) -> Markup:
    return Markup('<div class="rendered"><pre>{}</pre></div>').format(_encodable(text))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair


def _clean(source: str, pictures: Pictures) -> Markup:
    room = MAX_PICTURE_CHARACTERS

    def checked(tag: str, attribute: str, value: str) -> str | None:
        nonlocal room
        if attribute == "src":
            address = safe_address(value, pictures) if room > 0 else LEFT_OUT
            room -= len(address)
            return address
        if attribute == "href":
            return value if value.lower().startswith(("http://", "https://")) else None
        return value

    cleaned = nh3.clean(
        source,
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=checked,
        url_schemes={"http", "https", "data", "attachment", "file"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
    return Markup(cleaned)


def _typed_html(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """What only looks like a tag, as in "a<b and c>d", stays text: no word may be lost."""

    def kept(tag: re.Match[str]) -> str:
        has_bare_words = tag[2].strip(" /") not in ("", "open") and "=" not in tag[2]
        return tag[0] if tag[1].lower() in _TAGS and not has_bare_words else escape(tag[0])

    return _TAG.sub(kept, tokens[index].content.replace("<!--", "&lt;!--"))


def _make_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_digits=False,  # "$5 or $10" is money
        double_inline=True,
        renderer=lambda tex, options: maths.mathml(tex, options["display_mode"]),
    )
    parser.use(amsmath_plugin, renderer=lambda tex: maths.mathml(tex, True))
    parser.add_render_rule("html_inline", _typed_html)
    parser.add_render_rule("html_block", _typed_html)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # `_clean` decides
    return parser


_parser = _make_parser()
