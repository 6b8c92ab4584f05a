"""Write the cells of a value question, for the stub and for the solution.

A value's cell gains a comment that states the form. Any other code in it is starter code, and
stays. The value is read at the end of the notebook, so no provided cell may set it. An
investigation also gets a paragraph on which id to type, a cell to work in, and the dict to fill in.
"""

from textwrap import wrap
from typing import Any

import numpy as np

from autograder.units.values import Value
from shared.feedback.tables import is_pandas
from shared.feedback.value_form import CODE, WHOLE, Form
from shared.feedback.value_parts import Part, as_typed

SOLUTION_ID = "instructor"
ABOUT_THE_ID = (
    "Type your student id in the next cell, or your email address if your course uses no ids. A "
    "group types one member's. It picks your own data set, and is compared with who hands the "
    "notebook in. Do this before you start: another id gives other data."
)
WORK_CELL = "# Investigate here. Add as many cells as you need."
_WIDTH = 96


def stub_cell(form: Form, source: str) -> str:
    """Return a value's cell for students. `NAME = ...` gains its form, and starter code stays."""
    name = form.question
    if source.strip() != f"{name} = ...":
        return source
    if WHOLE in form.parts:
        return _commented(f"{name} = ...", _comment(form.parts[WHOLE]), "")
    comments = (
        {CODE: "the code that the cell with your id printed, in quotes"} if form.has_bank else {}
    )
    comments |= {key: _comment(part) for key, part in form.parts.items()}
    lines = (_commented(f"{as_typed(key)}: ...,", text, "    ") for key, text in comments.items())
    return "\n".join([f"{name} = {{", *lines, "}"])


def solved_cell(question: Value) -> str:
    """Return a value's cell for the solution: one right answer, typed out."""
    parts = question.public.parts
    given = {WHOLE: question.answer} if WHOLE in parts else question.answer
    texts = {key: _source_of(part.right_answers(given[key])[0]) for key, part in parts.items()}
    entries = ", ".join(f"{as_typed(key)}: {text}" for key, text in texts.items())
    line = f"{question.name} = {texts.get(WHOLE, f'{{{entries}}}')}"
    imports = ["from math import inf, nan"] if "nan" in line or "inf" in line else []
    imports += ["import pandas as pd"] if "pd.DataFrame" in line else []
    return "\n".join([*imports, line])


def solved_findings(name: str, reference: str, data: str) -> str:
    """Return the solution's cell that states the findings, for whichever id stands above."""
    return (
        "from shared.feedback.datasets import code_of\n\n"
        f'{name} = {{"{CODE}": code_of({data}), **{reference}({data})}}'
    )


def _source_of(value: Any) -> str:
    if is_pandas(value) and value.ndim == 2:
        return f'pd.DataFrame.from_dict({value.to_dict("tight")!r}, "tight")'
    if is_pandas(value) or isinstance(value, np.ndarray | np.generic):
        return as_typed(value.tolist())
    if isinstance(value, list | tuple | set):
        items = map(_source_of, value)
        return f"[{', '.join(sorted(items) if isinstance(value, set) else items)}]"
    return as_typed(value)


def _comment(part: Part) -> str:
    return f"{part.wanted}: {part.about}" if part.about else part.wanted


def _commented(line: str, comment: str, indent: str) -> str:
    if len(beside := f"{indent}{line}  # {comment}") <= _WIDTH:
        return beside
    start = f"{indent}# "
    above = wrap(comment, _WIDTH, initial_indent=start, subsequent_indent=start)
    return "\n".join([*above, f"{indent}{line}"])
