"""Turn cells into the parts that a marker reads, with their pictures and outputs."""

import base64
import hashlib
import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import groupby, islice
from urllib.parse import quote

from shared.notebook.answers import AnswerPart, Omission, PartKind, Picture, Reason
from shared.notebook.cells import Cell, Json, as_dict, as_dicts, as_text
from shared.notebook.markup import Contents, html_contents, markdown_contents
from shared.notebook.pictures import media_type

# For one answer, and again for all the other text of a notebook.
MAX_PROSE_CHARACTERS = 200_000
MAX_CODE_CHARACTERS = 500_000  # of code and outputs together
MAX_PICTURES = 40
MAX_PICTURES_MB = 20
MAX_OMISSIONS = 10
# For one code cell.
MAX_OUTPUTS = 100
MAX_PRINTED_CHARACTERS = 10_000  # in one output of plain text
MAX_HTML_CHARACTERS = 200_000  # a longer output is shown as plain text

CUT = "\n\n[The rest is only in the notebook.]"

ReadFile = Callable[[str], bytes | None]
"""From a path in the notebook's folder to that file's content, or None."""

_INLINE_PICTURE = re.compile(r"data:image/[\w+.-]{1,20};base64,([A-Za-z0-9+/]+=*)")
_DOCUMENT = re.compile(r"(?i)\.(?:pdf|docx?|odt|rtf|txt|md|xlsx?|csv|pptx?|heic|png|jpe?g|svg)$")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_BARE_OBJECT = re.compile(r"(?:<[^<>\n]*>)?")  # as in <IPython.core.display.HTML object>


class PartReader:
    """Reads the cells of one answer within its limits, and lists what it must leave out."""

    def __init__(self, read_file: ReadFile) -> None:
        self.omissions: list[Omission] = []
        self._read_file = read_file
        self._room = {"prose": MAX_PROSE_CHARACTERS, "code": MAX_CODE_CHARACTERS}
        self._picture_sizes: list[int] = []

    def markdown(self, cell: Cell, text: str) -> AnswerPart | None:
        """Return `text`, which comes from `cell`, as a part. Return None past the limit."""
        if self._room["prose"] < 0:
            return None
        attached = {}
        for name, bundle in as_dict(cell.stored.get("attachments")).items():
            # Older Jupyters leave spaces in the link, where Markdown allows none.
            text = text.replace(f"attachment:{name}", f"attachment:{quote(name, errors='replace')}")
            attached[f"attachment:{name}"] = _picture_in(as_dict(bundle)) or b""
        text, inline = without_inline_pictures(text)
        text = self._within_limit(cell, text, "prose")
        contents = markdown_contents(text)
        for target in contents.links:
            if "://" not in target and _DOCUMENT.search(target):
                self._omit(Reason.LINKED_DOCUMENT, cell, target)
        pictures = self._linked_pictures(cell, contents.pictures, attached | inline)
        return AnswerPart(PartKind.MARKDOWN, text, pictures)

    def code(self, cell: Cell) -> AnswerPart | None:
        """Return a code cell with what it last showed. Return None past the limit."""
        if self._room["code"] < 0:
            return None
        source = self._within_limit(cell, cell.source.strip("\n"), "code")
        outputs = list(islice(self._outputs(cell), MAX_OUTPUTS + 1))
        if len(outputs) > MAX_OUTPUTS:
            self._omit(Reason.PAST_LIMIT, cell, "outputs")
        return AnswerPart(PartKind.CODE, source, outputs=tuple(outputs[:MAX_OUTPUTS]))

    def _outputs(self, cell: Cell) -> Iterator[AnswerPart]:
        stored = as_dicts(cell.stored.get("outputs"))
        # A kernel cuts one stream into as many outputs as it likes.
        for is_stream, run in groupby(stored, key=lambda output: "text" in output):
            if is_stream:
                parts = [self._printed(cell, "".join(as_text(output["text"]) for output in run))]
                yield from filter(None, parts)
            else:
                yield from filter(None, (self._displayed(cell, output) for output in run))

    def _printed(self, cell: Cell, text: str) -> AnswerPart | None:
        text = _COLOUR.sub("", text).strip("\n")
        if not text or self._room["code"] < 0:
            return None
        if len(text) > MAX_PRINTED_CHARACTERS:
            self._omit(Reason.PAST_LIMIT, cell, "printed text")
            text = text[:MAX_PRINTED_CHARACTERS] + CUT
        return AnswerPart(PartKind.TEXT, self._within_limit(cell, text, "code"))

    def _displayed(self, cell: Cell, output: Json) -> AnswerPart | None:
        """Return the richest form of an output that can be shown without running a script."""
        data = as_dict(output.get("data"))
        if "ename" in output:
            error = f"{as_text(output['ename'])}: {as_text(output.get('evalue'))}"
            return self._printed(cell, error)
        if not data or self._room["code"] < 0:
            return None
        if (content := _picture_in(data)) is not None:
            picture = self._picture(cell, "output", content)
            return AnswerPart(PartKind.PICTURE, pictures=(picture,)) if picture else None
        for kind, read in ((PartKind.HTML, html_contents), (PartKind.MARKDOWN, markdown_contents)):
            text, inline = without_inline_pictures(as_text(data.get(f"text/{kind.value}")))
            contents = read(text) if len(text) <= MAX_HTML_CHARACTERS else Contents()
            if contents.text or contents.pictures:
                pictures = self._linked_pictures(cell, contents.pictures, inline)
                return AnswerPart(kind, self._within_limit(cell, text, "code"), pictures)
        if latex := as_text(data.get("text/latex")):
            return AnswerPart(PartKind.LATEX, self._within_limit(cell, latex, "code"))
        plain = as_text(data.get("text/plain"))
        has_another_form = any(name != "text/plain" for name in data)
        is_widget = any("widget" in name for name in data)
        if is_widget or (has_another_form and _BARE_OBJECT.fullmatch(plain.strip())):
            self._omit(Reason.UNKNOWN_OUTPUT, cell)
        return self._printed(cell, plain)

    def _linked_pictures(
        self, cell: Cell, links: list[str], embedded: dict[str, bytes]
    ) -> tuple[Picture, ...]:
        pictures = []
        for link in dict.fromkeys(links):
            if link.startswith("data:"):  # it stays in the text, as an SVG may
                continue
            content = embedded[link] if link in embedded else self._linked_file(link)
            if content is None:
                self._omit(Reason.MISSING_PICTURE, cell, link)
            elif picture := self._picture(cell, link, content):
                pictures.append(picture)
        return tuple(pictures)

    def _linked_file(self, link: str) -> bytes | None:
        """Read a file at its path, or else by its name: loose uploads lose their folders."""
        path = posixpath.normpath(link.replace("\\", "/"))
        name = posixpath.basename(path)
        if "\0" in path or name in ("", ".", "..") or link.startswith(("http:", "https:")):
            return None
        is_inside = not path.startswith(("/", "..")) and ":" not in path
        return (self._read_file(path) if is_inside else None) or self._read_file(name)

    def _picture(self, cell: Cell, name: str, content: bytes) -> Picture | None:
        sizes = [*self._picture_sizes, len(content)]
        if len(sizes) > MAX_PICTURES or sum(sizes) > MAX_PICTURES_MB * 1_000_000:
            self._omit(Reason.PAST_LIMIT, cell, "pictures")
            return None
        if not (its_type := media_type(content)):
            self._omit(Reason.DAMAGED_PICTURE, cell, name)
            return None
        self._picture_sizes = sizes
        return Picture(name, its_type, content)

    def _within_limit(self, cell: Cell, text: str, limit: str) -> str:
        room = self._room[limit]
        self._room[limit] -= len(text)
        if len(text) <= room:
            return text
        self._omit(Reason.PAST_LIMIT, cell, limit)
        return text[:room] + CUT

    def _omit(self, reason: Reason, cell: Cell, name: str = "") -> None:
        omission = Omission(reason, cell.number, name[:80])
        if omission not in self.omissions and len(self.omissions) < MAX_OMISSIONS:
            self.omissions.append(omission)


def without_inline_pictures(text: str) -> tuple[str, dict[str, bytes]]:
    """Return the text with a short link in place of each base64 picture, and their contents."""
    contents = {}

    def link_to(inline: re.Match[str]) -> str:
        content = _decoded(inline[1])
        link = f"attachment:{hashlib.sha256(content).hexdigest()[:16]}"
        contents[link] = content
        return link

    return _INLINE_PICTURE.sub(link_to, text), contents


def _picture_in(bundle: Json) -> bytes | None:
    """Return the picture among the forms of an output or an attachment, if there is one."""
    for name, stored in bundle.items():
        if name.startswith("image/"):
            text = as_text(stored)
            return text.encode() if text.lstrip().startswith("<") else _decoded(text)
    return None


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(f"{text}==")
    except ValueError:
        return b""
