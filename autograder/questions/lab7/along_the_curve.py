"""Read the outcome curve between two policies."""

from autograder.units import Choice, Value

question = Value(
    "along_the_curve",
    Choice(["a", "b", "c", "d"]),
    answer="c",
    points=2,
    explanation=(
        "The curve peaks between the two approval rates, and equal opportunity lies far enough "
        "past the peak to end a little below greatest profit."
    ),
)
