"""Each unit's questions: points, cases, known mistakes and other right answers."""

from autograder.questions.model import Answers, Case, Kind, Mistake, Property, Question
from shared.feedback.compare import Tolerance

__all__ = ["Answers", "Case", "Kind", "Mistake", "Property", "Question", "Tolerance"]
