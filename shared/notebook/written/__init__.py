"""Give the runner and the class record written answers in the form that they still store."""

from typing import TYPE_CHECKING

from shared.notebook.answers import Kind
from shared.notebook.cells import Unreadable, notebook_cells, script_cells
from shared.notebook.handout import Handout
from shared.notebook.parts import ReadFile
from shared.notebook.writing import read_writing
from shared.notebook.written.record import AddedCell, Picture, WrittenAnswer

if TYPE_CHECKING:
    from shared.feedback.suite import Suite

__all__ = ["AddedCell", "Picture", "WrittenAnswer", "read_written"]


def read_written(content: bytes, suite: "Suite", beside: ReadFile) -> dict[str, WrittenAnswer]:
    """Return an answer for each written question."""
    try:
        cells = notebook_cells(content)
    except Unreadable:
        cells = script_cells(content, "script")
    return {
        key: WrittenAnswer(
            key,
            answer.text,
            tuple(Picture(**vars(picture)) for part in answer.parts for picture in part.pictures),
            tuple(AddedCell(part.text) for part in answer.parts if part.kind is Kind.CODE),
            tuple(map(str, answer.omissions)),
        )
        for key, answer in read_writing(cells, Handout.load(suite.folder), beside).answers.items()
    }
