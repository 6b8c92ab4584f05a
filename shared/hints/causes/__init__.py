"""Why an answer is wrong, as far as its outcomes tell. `shared.hints.slips` reads its code."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Cause:
    """One reason for a wrong answer, and what the student is told of it."""

    name: str  # a known mistake's, or a general one's
    message: str
    # For hidden cases, where `message` quotes what the answer gave, which could be a hidden input.
    discreet: str | None = None
    is_symptom: bool = False  # it says what goes wrong, and leaves open where

    def without_its_question(self) -> "Cause":
        """Once the slip is located, a guess at where it is could only mislead."""
        statement, _, last = self.message.rpartition(". ")
        return replace(self, message=f"{statement}.") if statement and last[-1:] == "?" else self

    @property
    def hidden_message(self) -> str:
        return self.message if self.discreet is None else self.discreet
