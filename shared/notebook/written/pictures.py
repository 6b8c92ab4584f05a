"""The pictures of a written answer: attached to a cell, inline, linked, or drawn by code."""

import base64
import hashlib
import html
import posixpath
import re
from collections.abc import Callable
from urllib.parse import unquote, unquote_to_bytes

from shared.notebook.handout.document import Json, table, text_of
from shared.notebook.written.record import Picture

MAX_PICTURES = 40  # in one answer
MAX_PICTURES_MB = 20  # in one answer, together

ReadFile = Callable[[str], bytes | None]

_KINDS = {
    "png": re.compile(rb"\x89PNG"),
    "jpeg": re.compile(rb"\xff\xd8\xff"),
    "gif": re.compile(rb"GIF8"),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "bmp": re.compile(rb"BM"),
    "svg+xml": re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!].{0,2000}?)?<svg", re.DOTALL),
}
_MARKDOWN = re.compile(
    r"!\[((?:[^\[\]]|\[[^\[\]]{0,50}\]){0,500})\]\(([^()]*(?:\([^()]*\)[^()]*)*)\)"
)
_EMBEDDED = re.compile(r"\]\(<?(?:attachment:|data:image/)")
_TAG = re.compile(r"<img\b[^<>]*>", re.IGNORECASE)
_SOURCE = re.compile(r"""\ssrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_REFERENCE = re.compile(r"!\[([^\[\]]{0,500})\](?:\[([^\[\]]{0,500})\])?(?!\()")
# A plain link to a file of the student's. Only its ending tells it from `a[i](x)` in a formula.
_FILE_LINK = r"(?i)(?<!!)\[[^\[\]]{{0,500}}\]\((?!https?:)([^()\n]{{1,300}}\.(?:{}))\)"
_PICTURE_LINK = re.compile(_FILE_LINK.format("png|jpe?g|gif|webp|bmp|svg"))
_DOCUMENT_LINK = re.compile(_FILE_LINK.format("pdf|docx?|odt|rtf|txt|md|xlsx?|csv|pptx?|heic"))
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]]{1,500})\]: *(\S.*)$", re.MULTILINE)


class Album:
    """Collects one answer's pictures. `problems` tells of each that could not be kept."""

    def __init__(self, beside: ReadFile) -> None:
        self.beside = beside
        self.pictures: dict[str, Picture] = {}
        self.problems: list[str] = []

    def take_from_text(self, text: str, attachments: Json) -> str:
        """The Markdown, with every picture written as `![...](attachment:NAME)`."""

        def keep(found: re.Match[str]) -> str:
            label, target = re.sub(r"[\[\]\\]", "", found[1]), _without_title(found[2])
            if re.match("https?://", target):
                return f"[{label or 'picture'}]({target})"
            name = self._keep(self._read(target, attachments), target[:60])
            return f"![{label}](attachment:{name})" if name else f"[missing picture: {label}]"

        text = _in_one_syntax(text)
        if _EMBEDDED.search(_MARKDOWN.sub("", text)):
            self.problems.append("The link to a picture could not be read.")
        for name in _DOCUMENT_LINK.findall(text):
            self.problems.append(
                f"It links to {name[:60]}, but a marker sees only text and pictures."
            )
        return _MARKDOWN.sub(keep, text)

    def take_from_markup(self, text: str) -> list[str]:
        """The names of the pictures in Markdown or HTML that a code cell showed."""
        names = (self._keep(self._read(target, {}), target[:60]) for target in _targets(text))
        return [name for name in names if name]

    def take_from_output(self, bundle: Json) -> str | None:
        """The name of the picture in one output of a code cell, if it has one."""
        content = _from_bundle(bundle)
        return None if content is None else self._keep(content, "that a cell drew")

    def _read(self, target: str, attachments: Json) -> bytes | None:
        if target.startswith("data:"):
            header, _, data = target.partition(",")
            return _decoded(unquote(data)) if "base64" in header else unquote_to_bytes(data)
        for spelling in (target, unquote(target)):
            if target.startswith("attachment:"):
                content = _from_bundle(table(attachments.get(spelling.partition(":")[2])))
            else:
                content = self._read_file(posixpath.normpath(spelling.replace("\\", "/")))
            if content is not None:
                return content
        return None

    def _read_file(self, path: str) -> bytes | None:
        """A student who uploads loose files leaves their folders behind."""
        is_inside = not path.startswith(("/", "..")) and ":" not in path
        name = posixpath.basename(path)
        if "\0" in path or name in ("", ".", ".."):
            return None
        return (self.beside(path) if is_inside else None) or self.beside(name)

    def _keep(self, content: bytes | None, described: str) -> str | None:
        if content is None:
            problem = "is not there"
        elif not (kind := kind_of(content)):
            problem = "is damaged, or is not a PNG, JPEG, GIF, WebP, BMP or SVG file"
        else:
            name = f"{hashlib.sha256(content).hexdigest()[:16]}.{kind.removesuffix('+xml')}"
            pictures = self.pictures | {name: Picture(name, f"image/{kind}", content)}
            size = sum(len(picture.content) for picture in pictures.values())
            if len(pictures) <= MAX_PICTURES and size <= MAX_PICTURES_MB * 1_000_000:
                self.pictures = pictures
                return name
            problem = (
                f"is past an answer's limit of {MAX_PICTURES} pictures or {MAX_PICTURES_MB} MB"
            )
        self.problems.append(f"The picture {described} {problem}.")
        return None


def without_pictures(text: str) -> str:
    return _MARKDOWN.sub("[A picture: see the notebook.]", _in_one_syntax(text))


def has_picture(text: str) -> bool:
    return bool(_MARKDOWN.search(_in_one_syntax(text)) or _EMBEDDED.search(text))


def kind_of(content: bytes) -> str:
    """What follows "image/" in a picture's media type; empty if it is no picture."""
    return next((kind for kind, start in _KINDS.items() if start.match(content)), "")


def linked_files(text: str) -> list[str]:
    """The paths of the pictures that some Markdown takes from files."""
    return [target for target in _targets(text) if not target.startswith(("data:", "attachment:"))]


def _targets(text: str) -> list[str]:
    """Where its pictures are, but for those on the web."""
    targets = (_without_title(target) for _, target in _MARKDOWN.findall(_in_one_syntax(text)))
    return [target for target in targets if not re.match("https?://", target)]


def _in_one_syntax(text: str) -> str:
    """With `<img>` tags, references and plain links rewritten as `![label](target)`."""
    targets = {name.lower(): target for name, target in _DEFINITION.findall(text)}
    used: list[str] = []

    def inline(found: re.Match[str]) -> str:
        name = (found[2] or found[1]).lower()
        if name not in targets or len(used) > MAX_PICTURES:
            return found[0]
        used.append(name)
        return f"![{found[1]}]({targets[name]})"

    text = _REFERENCE.sub(inline, _PICTURE_LINK.sub(r"!\g<0>", text))
    text = _DEFINITION.sub(lambda found: "" if found[1].lower() in used else found[0], text)
    return _TAG.sub(_as_markdown, text)


def _as_markdown(tag: re.Match[str]) -> str:
    source = _SOURCE.search(tag[0])
    return f"![]({html.unescape(''.join(source.groups('')))})" if source else tag[0]


def _without_title(target: str) -> str:
    return re.sub(r"""\s(?:"[^"]*"|'[^']*')$""", "", target.strip()).strip().strip("<>")


def _from_bundle(bundle: Json) -> bytes | None:
    for media_type, stored in bundle.items():
        if media_type.startswith("image/"):
            text = text_of(stored)
            return text.encode() if text.lstrip().startswith("<") else _decoded(text)
    return None


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(f"{text}==")
    except ValueError:
        return b""
