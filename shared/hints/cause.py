"""The one type in which every kind of hint is given."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cause:
    """One reason for a wrong answer, and what the student is told of it."""

    name: str  # a known mistake's, or a general one's
    statement: str  # what was checked
    question: str = ""  # a guess at where the slip is, which is left out once that is known
    # For hidden cases, where `statement` quotes the answer's result, which could be a hidden input.
    hidden_statement: str | None = None
    is_symptom: bool = False  # it says what goes wrong, and leaves open where

    @property
    def message(self) -> str:
        """Return what a student reads after the public cases."""
        return f"{self.statement} {self.question}".strip()

    @property
    def hidden_message(self) -> str:
        """Return what a student reads after the hidden cases."""
        statement = self.statement if self.hidden_statement is None else self.hidden_statement
        return f"{statement} {self.question}".strip()
