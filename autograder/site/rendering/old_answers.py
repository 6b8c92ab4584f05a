"""A whole written answer: its text, then the cells that the student added."""

from markupsafe import Markup

from autograder.site.rendering.code import code
from autograder.site.rendering.pictures import LEFT_OUT, picture
from autograder.site.rendering.prose import html, markdown
from shared.notebook.written import WrittenAnswer


def written_answer(answer: WrittenAnswer, with_pictures: bool = True) -> Markup:
    pictures = {each.name: each.data_url if with_pictures else LEFT_OUT for each in answer.pictures}
    parts = [markdown(answer.text, pictures)] if answer.text else []
    for cell in answer.cells:
        parts.append(code(cell.code))
        if cell.html:
            parts.append(html(cell.html, pictures))
        if cell.output:
            plain = Markup("<pre><samp>{}</samp></pre>").format(cell.output)
            folded = Markup("<details><summary>All output, as text</summary>{}</details>")
            parts.append(html(folded.format(plain) if cell.html else plain))
        drawn = (picture(pictures.get(name, name), "The cell's picture") for name in cell.pictures)
        parts += [Markup('<div class="rendered">{}</div>').format(each) for each in drawn]
    return Markup("\n").join(parts)
