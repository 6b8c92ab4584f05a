"""Turn the picture of nearest neighbours into what a recommender would show."""

from autograder.units import Choice, Value

question = Value(
    "recommended_jobs",
    Choice(["a", "b", "c", "d"]),
    answer="a",
    points=2,
    explanation="The mostly female occupations lie at 0.2, or two of ten. Their own topic supplies "
    "those two, which leaves none among the other seven.",
)
