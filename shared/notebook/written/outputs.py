"""A code cell under a question, with what it last showed."""

import html
import re

from shared.notebook.handout import SavedCell
from shared.notebook.handout.document import Json, table, tables, text_of
from shared.notebook.written.pictures import Album
from shared.notebook.written.record import AddedCell

MAX_CELL_CHARACTERS = 10_000  # of its code, and of its output
MAX_HTML_CHARACTERS = 50_000

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_BARE_OBJECT = re.compile(r"(?:<[^<>\n]*>)?")  # as in <IPython.core.display.Latex object>
_UNSEEN_HTML = re.compile(r"<(style|script)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_LINE_END = re.compile(r"</(?:tr|p|div|li|h\d)>|<br ?/?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def added_cell(cell: SavedCell, album: Album) -> AddedCell:
    texts, pictures, page = [], [], ""
    for output in tables(cell.stored.get("outputs")):
        data = table(output.get("data"))
        if picture := album.take_from_output(data):
            pictures.append(picture)
        elif "ename" in output:
            texts.append(f"{text_of(output['ename'])}: {text_of(output.get('evalue'))}\n")
        elif data:
            text, its_html = _as_text(data), text_of(data.get("text/html"))
            shown = album.take_from_markup(text_of(data.get("text/markdown")) or its_html)
            if not text and not shown:
                album.problems.append(f"An output of cell {cell.number} cannot be shown here.")
            texts.append(f"{text}\n")
            pictures += shown
            page += its_html
        else:
            texts.append(text_of(output.get("text")))
    return AddedCell(
        code=_shortened(cell.source),
        output=_shortened(_COLOUR.sub("", "".join(texts))),
        pictures=tuple(pictures),
        html=page if len(page) <= MAX_HTML_CHARACTERS else "",
    )


def _as_text(data: Json) -> str:
    """The most readable form of one output; empty if it has none."""
    markdown, plain, latex, page = (
        text_of(data.get(f"text/{kind}")) for kind in ("markdown", "plain", "latex", "html")
    )
    if len(data) > 1 and _BARE_OBJECT.fullmatch(plain.strip()):
        plain = ""
    return markdown or plain or latex or _words_of(page)


def _words_of(page: str) -> str:
    lines = _LINE_END.split(_UNSEEN_HTML.sub("", page))
    words = (html.unescape(_TAG.sub(" ", line)).split() for line in lines)
    return "\n".join(" ".join(line) for line in words if line)


def _shortened(text: str) -> str:
    text = text.strip("\n")
    if (extra := len(text) - MAX_CELL_CHARACTERS) > 0:
        return f"{text[:MAX_CELL_CHARACTERS]}\n[{extra:,} more characters are in the notebook]"
    return text
