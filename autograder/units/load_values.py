"""Find a unit's value questions, and check them against the cells of its notebook."""

import re
from pathlib import Path
from types import ModuleType

from nbformat import NotebookNode

from autograder.errors import FairlabError
from autograder.units.source import UnitSource
from autograder.units.values import Investigation, Value, ValueQuestion
from shared.execution.statements import split_cell
from shared.feedback.datasets import ID_NAME

_ID_CELL = re.compile(rf'{ID_NAME} = ""\n(\w+) = grader\.dataset\({ID_NAME}\)')


def load_values(modules: list[ModuleType], source: UnitSource) -> dict[str, ValueQuestion]:
    """Return the value questions that these modules define, in the notebook's order."""
    found: dict[str, ValueQuestion] = {}
    for module in modules:
        if isinstance(question := getattr(module, "question", None), Value | Investigation):
            if Path(str(module.__file__)).stem != question.name:
                raise FairlabError(f"{question.place}: name this file {question.name}.py.")
            found[question.name] = question
    cells = {cell.metadata["value"]: cell for cell in source.cells if "value" in cell.metadata}
    for name in cells.keys() - found.keys():
        raise FairlabError(
            f"{source.place_of(cells[name])}: `{name}` has no question. Write {name}.py among the "
            f'unit\'s questions, with `question = Value("{name}", ...)`.'
        )
    for name, question in found.items():
        if name not in cells:
            raise FairlabError(
                f'{source.path} has no cell for `{name}`. Add `# %% value="{name}"`, and below it '
                f"`{name} = ...`."
            )
        _require_unbound_elsewhere(source, name, cells[name])
        if isinstance(question, Investigation):
            _require_unshipped(question)
            source.add_reference(name, question.reference)
            cell, data_name = id_cell(source)
            _require_unbound_elsewhere(source, data_name, cell)
    return {name: found[name] for name in cells}


def is_id_cell(cell: NotebookNode) -> bool:
    """Return True for the cell in which a student types their id."""
    return cell.cell_type == "code" and bool(_ID_CELL.fullmatch(cell.source.strip()))


def id_cell(source: UnitSource) -> tuple[NotebookNode, str]:
    """Return the cell for the student's id, and the name that it gives their data set."""
    cells = list(filter(is_id_cell, source.cells))
    if len(cells) != 1:
        raise FairlabError(
            f'{source.path} needs one cell that holds only the lines `{ID_NAME} = ""` and '
            f"`NAME = grader.dataset({ID_NAME})`."
        )
    return cells[0], _ID_CELL.findall(cells[0].source)[0]


def _require_unshipped(question: Investigation) -> None:
    if {"shared", "demos"} & set(str(getattr(question.draw, "__module__", "")).split(".")):
        raise FairlabError(
            f"{question.place}: students can read the module that `draw` is in, and so how the "
            "truths are planted. Move it into this file."
        )


def _require_unbound_elsewhere(source: UnitSource, name: str, own: NotebookNode) -> None:
    for cell in source.cells:
        may_bind = cell is not own and cell.cell_type == "code" and name in cell.source
        if may_bind and any(name in statement.binds for statement in split_cell(cell.source)):
            raise FairlabError(
                f"{source.place_of(cell)}: this cell sets `{name}`, which is the student's to set. "
                "Use another name."
            )
