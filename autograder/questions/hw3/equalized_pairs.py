"""What equalizing does to a pair along the gender direction."""

from autograder.units import Choice, Value

question = Value(
    "equalized_pairs",
    Choice(["a", "b", "c", "d"]),
    answer="d",
    points=1,
    explanation="Equalizing removes the pair's differences outside the subspace. To keep unit "
    "length, each word then moves further out along the gender direction, on its own side of zero.",
)
