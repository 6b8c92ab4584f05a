"""Read how much of WEAT with names survives hard debiasing in a toy world."""

from autograder.units import Choice, Value

question = Value(
    "left_with_names",
    Choice(["a", "b", "c", "d"]),
    answer="d",
    points=2,
    explanation="S with names keeps over three quarters of its value. Hard debiasing removes only "
    "what lies along g, and the toy names differ mostly in other directions.",
)
