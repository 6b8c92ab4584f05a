"""Entries of results.json that show staff each written answer beside its rubric."""

import re
from collections.abc import Mapping
from html import escape
from typing import Any

from shared.feedback.suite import Item
from shared.notebook.written.record import WrittenAnswer

MAX_SHOWN_PICTURES_MB = 3  # in all entries together

_PICTURE = re.compile(r"!\[([^\[\]]{0,500})\]\(attachment:([\w.]+)\)")


def staff_entries(
    answers: Mapping[str, WrittenAnswer],
    items: Mapping[str, Item],
    rubrics: Mapping[str, Mapping[str, Any]],
) -> list[dict[str, Any]]:
    """They have no score, and are hidden because a rubric gives the answer away."""
    room = MAX_SHOWN_PICTURES_MB * 1_000_000
    entries = []
    for key, item in items.items():
        answer = answers.get(key) or WrittenAnswer(key)
        shown = {}
        for picture in answer.pictures:
            if len(picture.content) <= room:
                room -= len(picture.content)
                shown[picture.name] = f'<img src="{picture.data_url}" alt="" width="600">'
        worth = "optional" if item.optional else f"{item.points:g} point{'s' * (item.points != 1)}"
        entries.append(
            {
                "name": f"For staff: Written {item.number}. {item.title} ({worth})",
                "output": _answer_html(answer, shown) + _rubric_html(rubrics[key]),
                "output_format": "html",
                "visibility": "hidden",
                "extra_data": {"written": key},
            }
        )
    return entries


def _answer_html(answer: WrittenAnswer, shown: dict[str, str]) -> str:
    """Markdown stays as it was typed: nothing that a student wrote becomes markup."""

    def picture(name: str) -> str:
        return shown.pop(name, "<em>[A picture: see the notebook.]</em>")

    def quoted(markdown: str) -> str:
        text = _PICTURE.sub(lambda found: picture(found[2]) + found[1], _lines(markdown))
        return f"<blockquote>{text}</blockquote>"

    parts = [f"<p><strong>Open the notebook:</strong> {escape(d)}</p>" for d in answer.doubts]
    parts.append("<h4>The student's answer</h4>")
    if answer.answered:
        parts.append(quoted(answer.text))
    else:
        parts.append("<p><em>None was found.</em></p>")
    for cell in answer.cells:
        parts.append("<h4>A code cell that the student added</h4>")
        parts += [f"<pre>{escape(text)}</pre>" for text in (cell.code, cell.output) if text]
        parts += map(picture, cell.pictures)
    parts += [f"<h4>{escape(title)}</h4>{quoted(text)}" for title, text in answer.elsewhere]
    return "".join(parts)


def _rubric_html(rubric: Mapping[str, Any]) -> str:
    lines = (f"<li>({line['points']:g}) {escape(line['text'])}</li>" for line in rubric["rubric"])
    return (
        f"<h4>Rubric</h4><ul>{''.join(lines)}</ul>"
        f"<h4>Model answer</h4><p>{_lines(rubric['answer'].strip())}</p>"
    )


def _lines(text: str) -> str:
    return escape(text).replace("\n", "<br>")
