"""Render the stub as a handout, and the solution with its outputs.

Hints, and the code of experiments, are folded. A printed page has the hints, and not that code.
Formulas use the reader's own maths font.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup
from nbformat import NotebookNode

from autograder.site import rendering
from autograder.site.rendering import maths
from autograder.site.rendering.formulas import set_formulas_aside
from autograder.site.rendering.pictures import picture
from autograder.site.rendering.prose import as_typed, html, latex
from shared.notebook import tags
from shared.notebook.tags import Role

MAX_SHORT_FORMULA = 20  # symbols, which fit on a line of any phone

_FOLDER = Path(__file__).parent
_HEADING = re.compile(r"<h([23])>(.*?)</h\1>")
_MAY_BE_WIDE = re.compile(r"<table\b.*?</table>|<math\b.*?</math>", re.DOTALL)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class _Heading:
    id: str
    level: int
    text: str


def handout_page(stub: NotebookNode, unit: str, title: str) -> bytes:
    """Return the page that students read."""
    return _page(stub, unit, title, is_solution=False)


def solution_page(solution: NotebookNode, unit: str, title: str) -> bytes:
    """Return the page for staff, from a solution that has been run."""
    return _page(solution, unit, title, is_solution=True)


def undrawn_formulas(notebook: NotebookNode) -> list[str]:
    """Return each formula of a notebook's prose that a page can show only as it was typed."""
    prose = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    formulas = (formula for text in prose for formula in set_formulas_aside(text)[1])
    return [formula.typed for formula in formulas if not maths.draw(formula).startswith("<math")]


def _page(notebook: NotebookNode, unit: str, title: str, is_solution: bool) -> bytes:
    # The cells that set up and hand in are of no use on a page.
    cells = [cell for cell in notebook.cells[:-1] if not tags.stamps_in([cell.source])]
    body, headings = _with_anchors("\n".join(piece for cell in cells for piece in _cell(cell)))
    body = body.replace('<details open="">', "<details>")  # the renderer opens hints for markers
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = environment.from_string((_FOLDER / "page.html").read_text(encoding="utf-8"))
    page = template.render(
        unit=unit,
        title=title,
        is_solution=is_solution,
        policy=rendering.OFFLINE_POLICY,
        style=rendering.STYLE + Markup((_FOLDER / "page.css").read_text(encoding="utf-8")),
        headings=headings,
        body=Markup(_MAY_BE_WIDE.sub(_scrolling, body)),
    )
    return page.encode()


def _cell(cell: NotebookNode) -> Iterator[str]:
    is_answer = cell.id.startswith((f"{Role.ANSWER.value}-", f"{Role.WRITTEN.value}-"))
    yield f'<div class="cell {cell.cell_type}-cell{" answer" * is_answer}">'
    if cell.cell_type == "code":
        yield _code(cell)
        for output in cell.outputs:
            yield f'<div class="output">{_output(output)}</div>'
    else:
        yield rendering.markdown(cell.source)
    yield "</div>"


def _code(cell: NotebookNode) -> str:
    """Render a code cell. An experiment's is folded: it is long, and may state what it finds."""
    is_experiment = "otter_ignore" in cell.metadata.get("tags", []) and "\n" in cell.source
    if is_experiment and cell.id.startswith(f"{Role.PROVIDED.value}-"):
        summary = "<summary>A provided cell runs here</summary>"
        return f'<details class="provided">{summary}{rendering.code(cell.source)}</details>'
    return rendering.code(cell.source)


def _output(output: NotebookNode) -> str:
    """Render an output's richest form. HTML comes first, since it has a figure's description."""
    data = output.get("data", {})
    plain = _COLOUR.sub("", output.get("text") or data.get("text/plain", "")).strip("\n")
    if "text/html" in data:
        return html(data["text/html"])
    if "image/png" in data:
        return picture(f"data:image/png;base64,{data['image/png']}", plain)
    if "text/markdown" in data:
        return rendering.markdown(data["text/markdown"])
    if "text/latex" in data:
        return latex(data["text/latex"])
    return as_typed(plain) if plain else ""


def _with_anchors(body: str) -> tuple[str, list[_Heading]]:
    """Return `body` with an id on each heading of a part or a question, and those headings."""
    headings: list[_Heading] = []

    def anchored(found: re.Match[str]) -> str:
        id = f"section-{len(headings) + 1}"
        headings.append(_Heading(id, int(found[1]), Markup(found[2]).striptags()))
        return f'<h{found[1]} id="{id}">{found[2]}</h{found[1]}>'

    return _HEADING.sub(anchored, body), headings


def _scrolling(found: re.Match[str]) -> str:
    """Put a table or a formula in a box that scrolls by itself, also from the keyboard."""
    if found[0].startswith("<table"):
        return f'<div class="wide" tabindex="0">{found[0]}</div>'
    if found[0].startswith('<math display="block"'):
        return f'<span class="wide" tabindex="0">{found[0]}</span>'
    if len(Markup(found[0]).striptags()) > MAX_SHORT_FORMULA:  # browsers break no formula's line
        return f'<span class="wide in-line" tabindex="0">{found[0]}</span>'
    return found[0]
