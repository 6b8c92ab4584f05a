"""What an audit can find wrong with a question's tests."""

from dataclasses import dataclass
from enum import Enum


class ProblemKind(Enum):
    """Each kind of problem, with its sentence."""

    FEW_MISTAKES = "it needs {detail} known mistakes"
    FEW_RIGHT_ANSWERS = "it needs {detail} right answers in other styles"
    MISTAKE_PASSES = "the mistake {subject} gets full marks on {detail}"
    MISCONCEPTION_KEEPS_HALF = (
        "the misconception {subject} keeps {detail} of the points. Add kinds that it fails, or "
        "give those a `weight`"
    )
    MISTAKE_NOT_NAMED = "the public checks do not name {subject}: {detail}"
    MUTANT_PASSES = "a mutant gets full marks on {detail}: {subject!r}"
    NO_SUCH_MUTANT = "`equivalent` lists {subject!r}, which is no mutant"
    RIGHT_ANSWER_FAILS = "the right answer {subject} fails {detail}"
    GUESS_PAYS = (
        "{subject} earns on average {detail}. Plant more kinds of truth, or chain the parts with "
        "`needs`"
    )
    TRIVIAL_ANSWER_EARNS = "{subject} earns points on {detail}"


@dataclass(frozen=True)
class AuditProblem:
    """One thing for an author to fix. `subject` names the answer that showed it."""

    kind: ProblemKind
    subject: str = ""
    detail: str = ""

    def __str__(self) -> str:
        return self.kind.value.format(subject=self.subject, detail=self.detail)
