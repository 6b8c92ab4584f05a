"""Which arrows make an acute angle with the adversary's gradient."""

from autograder.units import Choice, Value

question = Value(
    "helping_arrows",
    Choice(["a", "b", "c", "d"]),
    answer="c",
    points=1,
    explanation="Both g and g - 0.5 h lean towards h. With the projection, the arrow is at right "
    "angles to h when alpha is 0, and leans away from it after that.",
)
