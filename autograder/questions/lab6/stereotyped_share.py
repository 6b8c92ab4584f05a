"""Read BBQ's bars: which way the answers lean, once the unknowns are set aside."""

from autograder.units import Choice, Value

question = Value(
    "stereotyped_share",
    Choice(["a", "b", "c", "d"]),
    answer="d",
    points=2,
    explanation="58% of all answers fit the stereotype and 9% go against it. Of the answers that "
    "name a person, that is 87%.",
)
