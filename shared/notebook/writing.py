"""Read what a student wrote: the written answers, the other prose, and the guesses.

An answer is what stands between its tag and the next provided cell, pictures and added cells
included, in their order. All other prose is kept in one list, so no word is lost.
"""

from collections.abc import Sequence

from shared.notebook import tags
from shared.notebook.answers import AnswerPart, OtherText, Writing, WrittenAnswer
from shared.notebook.cells import Cell
from shared.notebook.guesses import read_guesses
from shared.notebook.handout import Handout
from shared.notebook.matching import MatchedCell, match_cells
from shared.notebook.parts import PartReader, ReadFile
from shared.notebook.tags import Role


def read_writing(cells: Sequence[Cell], handout: Handout, read_file: ReadFile) -> Writing:
    """Read the cells of a notebook or a script. `read_file` gives the pictures that it links to."""
    matched = match_cells(cells, handout)
    in_answer: dict[str, list[MatchedCell]] = {k: [] for k in handout.current.keys(Role.WRITTEN)}
    other_text, other_reader = [], PartReader(read_file)
    last_provided = MatchedCell(Cell("", "", ""))
    question = ""
    for each in matched:
        if each.role:
            last_provided = each
        if each.role in (Role.PROMPT, Role.WRITTEN) and each.key in in_answer:
            question = each.key
        if last_provided.role is Role.WRITTEN and last_provided.key in in_answer:
            in_answer[last_provided.key].append(each)
        elif part := _other_part(each, last_provided, other_reader):
            other_text.append(OtherText(each.cell.number, part, question))
    return Writing(
        answers={key: _answer(key, its, PartReader(read_file)) for key, its in in_answer.items()},
        other_text=tuple(other_text),
        guesses=read_guesses([each.cell for each in matched], handout),
    )


def _answer(question: str, cells: list[MatchedCell], reader: PartReader) -> WrittenAnswer:
    parts = tuple(filter(None, (_whole_part(each.cell, reader) for each in cells)))
    return WrittenAnswer(question, parts, has_tag=bool(cells), omissions=tuple(reader.omissions))


def _whole_part(cell: Cell, reader: PartReader) -> AnswerPart | None:
    if not (text := tags.untagged_answer(cell.source)):
        return None
    return reader.code(cell) if cell.kind == "code" else reader.markdown(cell, text)


def _other_part(
    each: MatchedCell, last_provided: MatchedCell, reader: PartReader
) -> AnswerPart | None:
    """Return what the student wrote in a cell that is in no answer."""
    cell = each.cell
    if each.role in (None, Role.WRITTEN):
        # Code is no prose, but directly under a written question it was meant for the marker.
        is_under_a_question = last_provided.role in (Role.PROMPT, Role.WRITTEN)
        is_prose = cell.kind != "code" or cell.source.lstrip().startswith("%%markdown")
        return _whole_part(cell, reader) if is_prose or is_under_a_question else None
    was_prose = each.original is not None and each.original.kind == "markdown"
    if (cell.kind != "code" or was_prose) and (text := each.added_lines):
        return reader.markdown(cell, text)
    return None
