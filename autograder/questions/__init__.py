"""Each unit's questions: points, cases, known mistakes and other right answers."""

# A unit that keeps a `QUESTIONS` list imports these from here.
from autograder.units import Case, Kind, Mistake, Property, Question, Tolerance
from autograder.units.by_name import Answers

__all__ = ["Answers", "Case", "Kind", "Mistake", "Property", "Question", "Tolerance"]
