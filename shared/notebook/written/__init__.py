"""The answers to the written questions, with their pictures and the cells added under them."""

from typing import TYPE_CHECKING

from shared.notebook.handout import Handout
from shared.notebook.written.pictures import ReadFile
from shared.notebook.written.read import answers_in
from shared.notebook.written.record import AddedCell, Picture, WrittenAnswer

if TYPE_CHECKING:  # it needs NumPy, which an update of a student's folder does without
    from shared.feedback.suite import Suite

__all__ = ["AddedCell", "Picture", "WrittenAnswer", "read_written"]


def read_written(content: bytes, suite: "Suite", beside: ReadFile) -> dict[str, WrittenAnswer]:
    """An answer for each written question. `beside` reads a file in the notebook's folder."""
    return answers_in(content, Handout.load(suite.folder), beside)
