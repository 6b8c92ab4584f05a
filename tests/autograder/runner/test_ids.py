"""Which typed ids count as the uploader's."""

import pytest

from autograder.runner.ids import is_one_of


@pytest.mark.parametrize(
    "typed", ["0042", "42", "Ann.Lee@Example.edu ", "ann.lee", "al7@example.edu"]
)
def test_an_id_an_email_or_its_username_counts(typed):
    assert is_one_of(typed, [42, "ann.lee@example.edu", "al7"])


@pytest.mark.parametrize("typed", ["", "0", "420", "ann", "ann.lee@elsewhere.org", "@example.edu"])
def test_nothing_else_does(typed):
    assert not is_one_of(typed, [42, "ann.lee@example.edu", "", None])
