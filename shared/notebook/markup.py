"""Find the links and the words in Markdown and HTML."""

from dataclasses import dataclass, field
from functools import cache
from html.parser import HTMLParser
from typing import TYPE_CHECKING
from urllib.parse import unquote

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LINE_ENDS = ("tr", "p", "div", "li", "br")


@dataclass
class Contents:
    """What some Markdown or HTML shows. Links have no %-escapes."""

    pictures: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    lines: list[list[str]] = field(default_factory=lambda: [[]])  # each is a list of words

    @property
    def text(self) -> str:
        return "\n".join(" ".join(words) for words in self.lines if words)


def markdown_contents(text: str) -> Contents:
    """Return the contents of the page that Jupyter makes of this Markdown."""
    if "[" not in text and "<" not in text:  # no link, so the parser need not be imported
        return Contents(lines=[text.split()])
    return html_contents(_markdown().render(text))


def html_contents(page: str) -> Contents:
    """Return the pictures, links and words of some HTML, without its scripts and styles."""
    parser = _Parser()
    try:
        parser.feed(page)
        parser.close()
    except AssertionError:  # how html.parser refuses a `<![` that starts no known section
        parser.contents.lines = [page.split()]
    return parser.contents


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table")


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.contents = Contents()
        self._is_unseen = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_unseen = tag in ("script", "style")
        attributes = dict(attrs)
        if tag == "img" and (source := attributes.get("src")):
            self.contents.pictures.append(unquote(source))
        elif tag == "a" and (target := attributes.get("href")):
            self.contents.links.append(unquote(target))
        elif tag in _LINE_ENDS:
            self.contents.lines.append([])

    def handle_endtag(self, tag: str) -> None:
        self._is_unseen = False

    def handle_data(self, data: str) -> None:
        if not self._is_unseen:
            self.contents.lines[-1] += data.split()
