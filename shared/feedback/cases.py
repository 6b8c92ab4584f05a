"""A question's recorded cases, as the build writes them and every grader reads them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from shared.feedback.behaviour import Step
from shared.feedback.compare import Tolerance
from shared.feedback.effects import EFFECTS
from shared.feedback.observe import Function, Outcome, observe
from shared.feedback.tables import Order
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
    steps: tuple[Step, ...] = ()  # what is done with the object that the call returns

    @property
    def size(self) -> int:
        """Return the length of the arguments as text, by which the simplest case is chosen."""
        return len(str(encode([self.args, self.kwargs])))

    def to_json(self, decimals: int | None) -> dict[str, Any]:
        """Return the case for `json.dumps`, with its expected value rounded to `decimals`."""
        data = {
            "name": self.name,
            "args": encode(self.args),
            "kwargs": encode(self.kwargs),
            "expected": encode(self.expected, decimals),
            "shown": self.shown,
            "radius": encode(self.radius, decimals),
        }
        steps = [encode(list(vars(step).values())) for step in self.steps]
        return {**data, "steps": steps} if steps else data

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "RecordedCase":
        """Read a case from one of our own files."""
        return cls(
            data["name"],
            decode(data["args"], trusted=True),
            decode(data["kwargs"], trusted=True),
            to_plain(decode(data["expected"])),
            data["shown"],
            data["radius"],
            tuple(Step(*decode(step, trusted=True)) for step in data.get("steps", [])),
        )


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
    order: Order = field(default_factory=Order)
    draws: bool = False  # the result is the figure that the answer draws
    referee: Function | None = None  # of a contest, which has no expected result
    needed: tuple[int, ...] = ()  # the positions of the parameters that every right answer uses
    weights: dict[str, int] = field(default_factory=dict)  # of the kinds that count more than once

    @property
    def checks(self) -> list[str]:
        """Return the names of the checks that share the question's points."""
        return [*dict.fromkeys([*self.properties, *(case.name for case in self.cases)]), UNCHANGED]

    def shares(self, points: float) -> dict[str, float]:
        """Return each check's points, in whole cents, so that every grader adds up the same."""
        slots = [check for check in self.checks for _ in range(self.weights.get(check, 1))]
        each, extra = divmod(round(points * 100), len(slots))
        cents: Counter[str] = Counter()
        for index, check in enumerate(slots):
            cents[check] += each + (index >= len(slots) - extra)
        return {check: amount / 100 for check, amount in cents.items()}

    def observe(self, function: Function, case: RecordedCase) -> Outcome:
        """Call `function` on one case, in the way that this question asks."""
        return observe(
            function, case.args, case.kwargs, self.call, self.trains, case.steps, self.draws
        )

    def run(self, function: Function) -> list[Outcome]:
        """Call `function` on every case, in order."""
        return [self.observe(function, case) for case in self.cases]

    def tolerance_of(self, case: RecordedCase) -> Tolerance:
        """Return the question's tolerance, or the band of a case that has one."""
        return self.tolerance if case.radius is None else Tolerance(0.0, case.radius)

    def inputs_only(self) -> "CaseSet":
        """Return what it takes to run the cases, with no expected value in it."""
        calls = [replace(case, expected=None, shown="", radius=None) for case in self.cases]
        return CaseSet(self.question, calls, call=self.call, trains=self.trains, draws=self.draws)

    def to_json(self, decimals: int | None = None) -> dict[str, Any]:
        """Return the set for `json.dumps`. Calls, views and measures are stored by name."""
        optional = {
            "order": self.order != Order() and vars(self.order),
            "draws": self.draws,
            "referee": self.referee and self.referee.__name__,
            "needed": list(self.needed),
            "weights": self.weights,
        }
        return {
            "question": self.question,
            "call": self.call and self.call.__name__,
            "view": self.view and self.view.__name__,
            "properties": {name: measure.__name__ for name, measure in self.properties.items()},
            "free_shape": self.free_shape,
            "trains": self.trains,
            "tolerance": vars(self.tolerance),
            "hint": self.hint,
            **{key: value for key, value in optional.items() if value},
            "cases": [case.to_json(decimals) for case in self.cases],
            "mistakes": [
                {**vars(mistake), "outcomes": [o.to_json(decimals) for o in mistake.outcomes]}
                for mistake in self.mistakes
            ],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any], checks: Mapping[str, Function]) -> "CaseSet":
        """Read a set from one of our own files. `checks` has the names of checks.py."""
        return cls(
            question=data["question"],
            call=data["call"] and {**EFFECTS, **checks}[data["call"]],
            view=data["view"] and checks[data["view"]],
            properties={name: checks[measure] for name, measure in data["properties"].items()},
            free_shape=data["free_shape"],
            trains=data["trains"],
            tolerance=Tolerance(**data["tolerance"]),
            hint=data["hint"],
            order=Order(**data.get("order", {})),
            draws=data.get("draws", False),
            referee=checks[data["referee"]] if "referee" in data else None,
            needed=tuple(data.get("needed", ())),
            weights=data.get("weights", {}),
            cases=[RecordedCase.from_json(case) for case in data["cases"]],
            mistakes=[
                RecordedMistake(m["name"], m["feedback"], [*map(Outcome.from_json, m["outcomes"])])
                for m in data["mistakes"]
            ],
        )
