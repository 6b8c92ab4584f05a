"""Type ids and values into a notebook, and look up the truths in an autograder zip."""

import json
import re
import zipfile

import numpy as np

from shared.feedback.datasets import dataset_number
from shared.feedback.value_form import Form
from shared.feedback.values import decode


def with_id(notebook, student_id):
    """The notebook, with this id typed in. That of a unit with no investigation stays as it is."""
    for cell in notebook.cells:
        typed = f"student_id = {json.dumps(student_id)}"
        cell["source"] = re.sub(r"(?m)^student_id = .*", lambda _, t=typed: t, cell["source"])
    return notebook


def stating(notebook, name, source):
    """The notebook, with `source` in place of the cell that sets a value."""
    cell = next(c for c in notebook.cells if c["id"].startswith(f"answer-{name}-"))
    cell["source"] = source
    return notebook


def truths_in(autograder_zip):
    """Each data set's code, truth and sentence."""
    with zipfile.ZipFile(autograder_zip) as archive:
        truths = json.loads(archive.read("tests/cases/findings.hidden.json"))
    return [(each["code"], decode(each["value"]), each["sentence"]) for each in truths]


def truth_of(autograder_zip, student_id, unit="mini"):
    """The right findings for an id, with their code, and the sentence on what was planted."""
    truths = truths_in(autograder_zip)
    code, truth, sentence = truths[dataset_number(unit, student_id, len(truths))]
    with zipfile.ZipFile(autograder_zip) as archive:
        parts = Form.from_json(json.loads(archive.read("tests/cases/findings.public.json"))).parts
    right = {key: part.right_answers(truth[key])[0] for key, part in parts.items()}
    typed = {k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in right.items()}
    return {"code": code, **typed}, sentence
