"""Read the credible intervals by race and sex."""

from autograder.units import Choice, Value

question = Value(
    "highest_interval",
    Choice(["a", "b", "c", "d"]),
    answer="d",
    points=2,
    explanation=(
        "Black women get both the constant for women and that for Black applicants, which together "
        "overshoot. Black men are approved seldom enough to keep the race's average level."
    ),
)
