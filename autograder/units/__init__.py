"""What a question and a unit are, and the one loader that finds a course's units."""

from autograder.units.question import Case, Kind, Mistake, Property, Question
from autograder.units.values import Investigation, Planted, Value
from shared.feedback.compare import Tolerance
from shared.feedback.plot_data import BlankAxes
from shared.feedback.value_parts import Array, Choice, Number, Subset, TableOf, Text

__all__ = [
    "Array",
    "BlankAxes",
    "Case",
    "Choice",
    "Investigation",
    "Kind",
    "Mistake",
    "Number",
    "Planted",
    "Property",
    "Question",
    "Subset",
    "TableOf",
    "Text",
    "Tolerance",
    "Value",
]
