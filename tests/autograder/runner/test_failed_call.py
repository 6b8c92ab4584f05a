"""A failing case names the answer, and the helper too where that changes the arguments."""

import pytest

from autograder.runner.scoring import _passes_arguments_on


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def call(f, a, b): return check(f(a, b))", True),
        ("def call(f, *rest, k=1, **more): return f(*rest, k=k, **more)", True),
        ("def call(f, a, b): return f(tensor(a), b)", False),
        ("def call(f, a): return f(*a)", False),
        ("def call(f, a):\n    a = tensor(a)\n    return f(a)", False),
        ("def call(*all): return all[0](*all[1:])", False),
    ],
)
def test_a_helper_that_passes_the_arguments_on_is_known(source, expected):
    assert _passes_arguments_on("call", source) == expected
