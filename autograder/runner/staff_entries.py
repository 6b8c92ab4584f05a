"""Make the entries of results.json that show staff each written answer beside its rubric.

Markdown and outputs stay as they were typed, so nothing that a student wrote becomes markup.
"""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import Any

from autograder.runner.notes import HOLDING, Note, NoteKind
from autograder.runner.result import OwnDataset
from shared.feedback.suite import Item
from shared.notebook.answers import AnswerPart, Flag, PartKind, Writing, WrittenAnswer
from shared.notebook.markup import html_contents

MAX_SHOWN_PICTURES_MB = 3  # in all entries together

_FLAGS = {
    Flag.BLANK: "The answer's cell is blank.",
    Flag.NO_TAG: "The notebook has no cell for this answer.",
}


def staff_entries(
    writing: Writing,
    items: Mapping[str, Item],
    rubrics: Mapping[str, Mapping[str, Any]],
    dataset: OwnDataset | None = None,
) -> list[dict[str, Any]]:
    """Return an entry for each written question, and one for the other text if there is any.

    They have no score. A rubric gives the answer away, so students must not see them.
    """
    writer = _PartWriter()

    def entry(name: str, html: str, question: str) -> dict[str, Any]:
        return {
            "name": f"For staff: {name}",
            "output": html,
            "output_format": "html",
            "visibility": "hidden",
            "extra_data": {"written": question},
        }

    entries = []
    for key, item in items.items():
        answer = writing.answers.get(key) or WrittenAnswer(key, has_tag=False)
        worth = "optional" if item.optional else f"{item.points:g} point{'s' * (item.points != 1)}"
        html = "".join(_answer_html(answer, bool(writing.other_text), writer))
        if dataset and rubrics[key].get("shows_truth"):
            html += f"<h4>This student's data set</h4><p>{_lines(dataset.for_marker)}</p>"
        name = f"Written {item.number}. {item.title} ({worth})"
        entries.append(entry(name, html + _rubric_html(rubrics[key]), key))
    if writing.other_text:
        texts = (f"<h4>Cell {t.cell}</h4>{writer.html(t.part)}" for t in writing.other_text)
        entries.append(entry("other text in the notebook", "".join(texts), ""))
    return entries


def doubt_entries(notes: Iterable[Note]) -> list[dict[str, Any]]:
    """Return an entry for each note that would hold a total, which Gradescope cannot do."""
    return [
        {
            "name": "For staff: look before this score stands",
            "status": "failed",
            "output": str(note),
            "output_format": "text",
            "visibility": "hidden",
            "extra_data": {"note": note.kind.value},
        }
        for note in notes
        if note.kind in {*HOLDING, NoteKind.OTHER_ID}
    ]


class _PartWriter:
    """Writes parts as HTML, with their pictures for as long as there is room."""

    def __init__(self) -> None:
        self._room = MAX_SHOWN_PICTURES_MB * 1_000_000

    def html(self, part: AnswerPart) -> str:
        if part.kind is PartKind.MARKDOWN:
            pieces = [f"<blockquote>{_lines(part.text)}</blockquote>"]
        elif part.kind is PartKind.HTML:
            pieces = [f"<pre>{escape(html_contents(part.text).text)}</pre>"]
        else:
            pieces = [f"<pre>{escape(part.text)}</pre>"] if part.text else []
        for picture in part.pictures:
            if len(picture.content) > self._room:
                pieces.append("<p><em>[A picture: see the notebook.]</em></p>")
                continue
            self._room -= len(picture.content)
            pieces.append(f'<img src="{picture.data_url}" alt="A student\'s picture" width="600">')
        return "".join([*pieces, *map(self.html, part.outputs)])


def _answer_html(answer: WrittenAnswer, has_other_text: bool, writer: _PartWriter) -> Iterator[str]:
    for omission in answer.omissions:
        yield f"<p><strong>Open the notebook:</strong> {escape(str(omission))}</p>"
    yield "<h4>The student's answer</h4>"
    if answer.flag:
        where = " Look in the last entry, which has the notebook's other text."
        yield f"<p><em>{_FLAGS[answer.flag]}{where if has_other_text else ''}</em></p>"
    yield from map(writer.html, answer.parts)


def _rubric_html(rubric: Mapping[str, Any]) -> str:
    lines = (f"<li>({line['points']:g}) {escape(line['text'])}</li>" for line in rubric["rubric"])
    return (
        f"<h4>Rubric</h4><ul>{''.join(lines)}</ul>"
        f"<h4>Model answer</h4><p>{_lines(rubric['answer'].strip())}</p>"
    )


def _lines(text: str) -> str:
    return escape(text).replace("\n", "<br>")
