"""What a question and a unit are, and the one loader that finds a course's units."""

from autograder.units.question import Case, Kind, Mistake, Property, Question
from shared.feedback.compare import Tolerance
from shared.feedback.plot_data import BlankAxes

__all__ = ["BlankAxes", "Case", "Kind", "Mistake", "Property", "Question", "Tolerance"]
