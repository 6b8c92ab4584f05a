"""Give a student their data set, and check the form of their values in the kernel."""

from collections.abc import Mapping
from typing import Any

from shared.desk.kernel import say
from shared.feedback.datasets import BANK_FILE, Dataset, code_for, code_of, load_dataset
from shared.feedback.suite import Suite
from shared.feedback.value_form import FormCheck, Stated, check_form


def own_dataset(suite: Suite, student_id: object) -> Dataset | None:
    """Return an id's data set and print its code, or say why there is none."""
    if not suite.bank.is_file():
        say(f"There is no data/{BANK_FILE} here. It comes in your course's student zip.")
        return None
    if (dataset := load_dataset(suite.bank, suite.unit, student_id)) is None:
        say("Type your id between the quotes, and run this cell again.")
        return None
    print(f"The data set for {student_id} has the code {code_of(dataset)}. Its parts:\n{dataset}")
    return dataset


def check_value(suite: Suite, question: str, names: Mapping[str, Any]) -> FormCheck:
    """Check the form of a value among the notebook's `names`."""
    stated = Stated.read(question, names)
    code = code_for(suite.bank, suite.unit, stated.student_id)
    return check_form(suite.values[question], stated, code)
