"""Whose false positive rate moves under equalized odds."""

from autograder.units import Choice, Value

question = Value(
    "closing_the_fpr_gap",
    Choice(["a", "b", "c", "d"]),
    answer="a",
    points=1,
    explanation="The women's FPR rises from about 0.02 to over 0.06, and the men's moves far less. "
    "A criterion asks for equal rates, and does not say at which level they meet.",
)
