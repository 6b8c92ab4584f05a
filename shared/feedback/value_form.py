"""Check the form of an answer that is a value, and score its parts against a truth."""

from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np

from shared.feedback.compare import describe
from shared.feedback.datasets import ID_NAME, plain_id
from shared.feedback.display import cut
from shared.feedback.value_parts import Part, as_typed
from shared.feedback.values import Opaque, to_plain

WHOLE = ""  # the key of the only part of a value that is not a dict
CODE = "code"
MAX_ID_CHARACTERS = 200
_WIDTH = 96
_MAX_SHOWN = 200  # characters of one part
_BLANK = to_plain(...)


@dataclass(frozen=True)
class Stated:
    """What a notebook holds for a value question."""

    value: Any = _BLANK  # plain
    is_defined: bool = False
    student_id: str = ""

    @classmethod
    def read(cls, question: str, names: Mapping[str, Any]) -> "Stated":
        """Return the answer among a notebook's variables."""
        typed = names.get(ID_NAME)
        student_id = str(typed).strip()[:MAX_ID_CHARACTERS] if plain_id(typed) else ""
        return cls(to_plain(names.get(question, ...)), question in names, student_id)


@dataclass(frozen=True)
class Form:
    """All that is public of a value question."""

    question: str
    parts: Mapping[str, Part]
    has_bank: bool = False  # it is an investigation, so an answer also has its data set's code

    def to_json(self) -> dict[str, Any]:
        parts = {key: part.to_json() for key, part in self.parts.items()}
        return {"question": self.question, "parts": parts, "has_bank": self.has_bank}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Form":
        parts = {key: Part.from_json(part) for key, part in data["parts"].items()}
        return cls(data["question"], parts, data["has_bank"])

    def by_part(self, value: Any) -> dict[str, Any]:
        """Return the parts that a plain value has filled in."""
        given = {WHOLE: value} if WHOLE in self.parts else value if isinstance(value, dict) else {}
        return {key: given[key] for key in self.parts if key in given and not _is_blank(given[key])}

    def is_blank(self, value: Any) -> bool:
        """Return True if a value is as the stub left it, but perhaps for the code."""
        if isinstance(value, dict) and WHOLE not in self.parts:
            return all(_is_blank(item) for key, item in value.items() if key != CODE)
        return _is_blank(value)

    def has_code(self, value: Any, code: str | None) -> bool:
        """Return True if these findings bear this data set's code."""
        return bool(code and isinstance(value, dict)) and plain_id(value.get(CODE)) == plain_id(
            code
        )

    def faults(self, value: Any) -> list[str]:
        """Return a sentence for each part that lacks its form."""
        if WHOLE not in self.parts and not isinstance(value, dict):
            return [f"`{self.question}` must be a dict, but is {shown(value)}."]
        given, faults = self.by_part(value), []
        for key, part in self.parts.items():
            if key not in given:
                faults.append(f"{self.label(key)} is not filled in. It must be {part.wanted}.")
            elif not part.fits(given[key]):
                faults.append(f"{self.label(key)} must be {part.wanted}, not {shown(given[key])}.")
        return faults

    def credits(self, value: Any, truth: Any) -> dict[str, float]:
        """Return 1, 0.5 or 0 for each part. One that lacks its form costs no other its credit."""
        given, true, credits = self.by_part(value), self.by_part(truth), dict[str, float]()
        for key, part in self.parts.items():
            counts = key in given and all(credits[other] == 1 for other in part.needed)
            fits = counts and part.fits(given[key])
            credits[key] = part.credit(given[key], true[key]) if fits else 0.0
        return credits

    def shares(self, points: float) -> dict[str, float]:
        """Return what each part is worth."""
        total = sum(part.weight for part in self.parts.values())
        return {key: points * part.weight / total for key, part in self.parts.items()}

    def score(self, credits: Mapping[str, float], points: float) -> float:
        """Return what these credits earn of a question that is worth `points`."""
        return round(sum(credits[key] * share for key, share in self.shares(points).items()), 2)

    def label(self, key: str) -> str:
        """Return how a message names a part."""
        return f"`{self.question}`" if key == WHOLE else as_typed(key)


@dataclass(frozen=True)
class FormCheck:
    """The result of a value's public check."""

    passed: bool
    unanswered: bool
    report: str


def check_form(form: Form, stated: Stated, code: str | None) -> FormCheck:
    """Check a value's form. `code` is that of the data set which the student's id picks."""
    name = form.question
    if not stated.is_defined:
        return FormCheck(False, False, f"{name}: it is not defined. Its cell must run, and set it.")
    if form.is_blank(stated.value):
        return FormCheck(False, True, f"{name}: still to do.")
    faults = form.faults(stated.value)
    if form.has_bank and isinstance(stated.value, dict) and not form.has_code(stated.value, code):
        faults.insert(0, _code_fault(stated))
    if faults:
        lines = (
            fill(fault, _WIDTH, initial_indent="  ", subsequent_indent="    ") for fault in faults
        )
        return FormCheck(False, False, "\n".join([f"{name}: its form is not right yet.", *lines]))
    report = f"{name}: the form is right. This check does not say whether the answer is."
    return FormCheck(True, False, report)


def _code_fault(stated: Stated) -> str:
    # The right code is not named: copying it in would put old findings on another data set.
    if not stated.student_id:
        return f"`{ID_NAME}` is blank, so these findings belong to no data set and earn nothing."
    if _is_blank(stated.value.get(CODE, _BLANK)):
        return '"code" is not filled in. Without the code of your data set, findings earn nothing.'
    return (
        f'"code" is not that of the data set for {as_typed(stated.student_id)}, so these findings '
        "earn nothing. Run the cell with your id, and compare. If the code is new, your id or the "
        "student zip has changed, and so has your data: investigate it again."
    )


def _is_blank(value: Any) -> bool:
    return isinstance(value, Opaque) and value == _BLANK


def shown(value: Any) -> str:
    """Return a short text for a plain value: itself if it is simple, or else its type and size."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, np.ndarray) and value.ndim == 1:
        value = value.tolist()
    if isinstance(value, list | set):
        items = map(shown, list(value)[:_MAX_SHOWN])
        return cut(f"[{', '.join(sorted(items) if isinstance(value, set) else items)}]", _MAX_SHOWN)
    is_simple = value is None or isinstance(value, str | int)
    return cut(as_typed(value), _MAX_SHOWN) if is_simple else describe(value)
