"""A question's recorded cases, as the build writes them and every grader reads them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from shared.feedback.compare import Tolerance
from shared.feedback.observe import Function, Outcome, observe
from shared.feedback.values import decode, encode, to_plain

UNCHANGED = "leaves its arguments unchanged"


@dataclass(frozen=True)
class RecordedCase:
    """One call, and what the reference gave for it."""

    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    expected: Any
    shown: str = ""  # the call as text
    radius: float | None = None  # of a band around `expected`


@dataclass(frozen=True)
class RecordedMistake:
    """What a wrong implementation gave on each case. Its code is not here."""

    name: str
    feedback: str
    outcomes: list[Outcome]


@dataclass(frozen=True)
class CaseSet:
    """The public or the hidden cases of one question, and how to judge them."""

    question: str
    cases: list[RecordedCase]
    mistakes: list[RecordedMistake] = field(default_factory=list)
    properties: dict[str, Function] = field(default_factory=dict)
    call: Function | None = None
    view: Function | None = None
    free_shape: bool = False
    trains: bool = False
    tolerance: Tolerance = field(default_factory=Tolerance)
    hint: str = ""

    @property
    def checks(self) -> list[str]:
        """The names of the checks that share the question's points."""
        return [*dict.fromkeys([*self.properties, *(case.name for case in self.cases)]), UNCHANGED]

    def run(self, function: Function) -> list[Outcome]:
        return [observe(function, c.args, c.kwargs, self.call, self.trains) for c in self.cases]

    def to_json(self, decimals: int | None = None) -> dict[str, Any]:
        return {
            "question": self.question,
            "call": self.call and self.call.__name__,
            "view": self.view and self.view.__name__,
            "properties": {name: measure.__name__ for name, measure in self.properties.items()},
            "free_shape": self.free_shape,
            "trains": self.trains,
            "tolerance": vars(self.tolerance),
            "hint": self.hint,
            "cases": [
                {
                    **vars(case),
                    "args": encode(case.args),
                    "kwargs": encode(case.kwargs),
                    "expected": encode(case.expected, decimals),
                    "radius": encode(case.radius, decimals),
                }
                for case in self.cases
            ],
            "mistakes": [
                {**vars(mistake), "outcomes": [o.to_json(decimals) for o in mistake.outcomes]}
                for mistake in self.mistakes
            ],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any], checks: Mapping[str, Function]) -> "CaseSet":
        """`checks` holds the functions of the unit's checks.py, by name."""
        return cls(
            question=data["question"],
            call=data["call"] and checks[data["call"]],
            view=data["view"] and checks[data["view"]],
            properties={name: checks[measure] for name, measure in data["properties"].items()},
            free_shape=data["free_shape"],
            trains=data["trains"],
            tolerance=Tolerance(**data["tolerance"]),
            hint=data["hint"],
            cases=[
                RecordedCase(
                    case["name"],
                    decode(case["args"], strings=True),
                    decode(case["kwargs"], strings=True),
                    to_plain(decode(case["expected"])),
                    case["shown"],
                    case["radius"],
                )
                for case in data["cases"]
            ],
            mistakes=[
                RecordedMistake(m["name"], m["feedback"], [*map(Outcome.from_json, m["outcomes"])])
                for m in data["mistakes"]
            ],
        )
