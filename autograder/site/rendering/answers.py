"""Render a written answer: its Markdown, its added cells and their outputs, in their order."""

from markupsafe import Markup

from autograder.site.rendering.code import code
from autograder.site.rendering.pictures import LEFT_OUT, picture
from autograder.site.rendering.prose import as_typed, html, latex, markdown
from shared.notebook.answers import AnswerPart, PartKind, WrittenAnswer


def written_answer(answer: WrittenAnswer, with_pictures: bool = True) -> Markup:
    """Render a whole answer as Jupyter showed it."""
    return Markup("\n").join(part(each, with_pictures) for each in answer.parts)


def part(cell: AnswerPart, with_pictures: bool = True) -> Markup:
    """Render one cell of a notebook, followed by its outputs."""
    return Markup("\n").join(_render(each, with_pictures) for each in cell.with_outputs())


def source(answer: WrittenAnswer) -> Markup:
    """Show every character of an answer's cells and outputs, as the notebook stores them."""
    parts = [each for cell in answer.parts for each in cell.with_outputs()]
    return Markup("\n").join(as_typed(each.text) for each in parts if each.text)


def _render(shown: AnswerPart, with_pictures: bool) -> Markup:
    pictures = {each.name: each.data_url if with_pictures else LEFT_OUT for each in shown.pictures}
    match shown.kind:
        case PartKind.MARKDOWN:
            return markdown(shown.text, pictures)
        case PartKind.CODE:
            return code(shown.text)
        case PartKind.TEXT:
            return as_typed(shown.text, is_output=True)
        case PartKind.HTML:
            return html(shown.text, pictures)
        case PartKind.LATEX:
            return latex(shown.text)
        case PartKind.PICTURE:
            drawn = (picture(address, "The cell's picture") for address in pictures.values())
            return Markup('<div class="rendered">{}</div>').format(Markup("").join(drawn))
