"""Make the files of a unit's value questions: their public forms, their truths, and the bank."""

import json
from pathlib import Path
from typing import Any

from autograder.build import bank
from autograder.build.assets import inputs_of
from autograder.build.cache import CacheEntry
from autograder.build.fingerprints import OtherFiles, digest_of
from autograder.build.json_text import json_bytes
from autograder.build.output import Files
from autograder.units.unit import Unit
from autograder.units.values import Investigation, Value
from shared.feedback.datasets import BANK_FILE
from shared.feedback.suite import CASES_FOLDER
from shared.feedback.value_form import Form
from shared.feedback.values import encode, to_plain

BANK = f"data/{BANK_FILE}"


def form_files(unit: Unit) -> Files:
    """Return each value's form, which depends on neither its answer nor the seed."""
    return {
        f"{CASES_FOLDER}/{name}.public.json": json_bytes(question.public.to_json(), 2)
        for name, question in unit.kept_values.items()
    }


def seeded_files(unit: Unit, other_files: OtherFiles) -> Files:
    """Return the truths, which are for the grader alone, and the file BANK if there is one."""
    files: Files = {}
    for name, question in unit.kept_values.items():
        if isinstance(question, Value):
            files |= _truths_file(name, [_truth(to_plain(question.answer), question.explanation)])
        else:
            files |= bank_files(unit, question, other_files)
    return files


def truths_name(question: str) -> str:
    """Return the path of a value's truths in the autograder zip."""
    return f"{CASES_FOLDER}/{question}.hidden.json"


def bank_files(unit: Unit, question: Investigation, other_files: OtherFiles) -> Files:
    """Return the bank and its truths, from the cache if no code that makes them has changed."""
    modules = [f"autograder.questions.{unit.name}.{question.name}", Form.__module__]
    ours = {Path(path).name: Path(path).read_bytes() for path in (__file__, bank.__file__)}
    key = digest_of(inputs_of(unit, modules) | ours, unit.course.settings.seed)
    entry = CacheEntry(unit.name, "bank", key, other_files)
    if (files := entry.load()) is None:
        with other_files.watching():
            files = _drawn_files(unit, question)
        entry.store(files)
    return files


def _drawn_files(unit: Unit, question: Investigation) -> Files:
    drawn = bank.draw_bank(question, unit.name, unit.course.settings.seed)
    truths = map(_truth, drawn.truths, drawn.sentences, drawn.codes)
    return {BANK: drawn.to_bytes(), **_truths_file(question.name, list(truths))}


def _truth(value: Any, sentence: str, code: str | None = None) -> dict[str, Any]:
    return {"value": encode(value), "sentence": sentence, "code": code}


def _truths_file(name: str, truths: list[dict[str, Any]]) -> Files:
    return {truths_name(name): json.dumps(truths).encode()}
