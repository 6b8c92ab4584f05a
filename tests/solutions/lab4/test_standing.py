"""A contest's standing, with a referee that has nothing to do with lending."""

import math

import pytest

from shared.feedback import Unmet
from shared.feedback.contest import QUALIFIES, USABLE, Terms, standing
from shared.feedback.values import decode, encode, to_plain

RIVALS = {"cheap": {"hits": 1, "cost": 1}, "lavish": {"hits": 9, "cost": 9}}
TERMS = Terms(truth="abc", at_most={"cost": 4}, at_least={"hits": 2}, rivals=RIVALS)
STORED = decode(encode(to_plain(TERMS)))


def referee(letters, truth):
    if not isinstance(letters, str):
        raise Unmet("It must return letters.")
    return {"hits": len(set(letters) & set(truth)), "cost": len(letters) or math.nan}


def test_an_entry_that_meets_the_terms_is_ranked_among_the_rivals_within_the_limit():
    entry = standing(referee, STORED, "abxy")
    assert entry.fault is None
    assert entry.leaderboard == [
        {"name": "hits", "value": 2, "order": "desc"},
        {"name": "cost", "value": 4, "order": "asc"},
    ]
    assert entry.report.splitlines() == [
        "              hits    cost",
        "YOUR ENTRY  2.0000  4.0000",
        "cheap       1.0000  1.0000",
        "lavish      9.0000  9.0000  (past the limit)",
        "Your entry meets the contest's terms.",
    ]


def test_an_entry_short_of_the_target_fails_and_is_still_ranked():
    entry = standing(referee, STORED, "a")
    assert entry.fault == (QUALIFIES, "Its hits is 1.0000, and the target is 2.0000.")
    assert entry.leaderboard[0]["value"] == 1


def test_an_entry_past_the_limit_is_not_ranked():
    entry = standing(referee, STORED, "abcde")
    assert entry.fault == (QUALIFIES, "Its cost is 5.0000, and the limit is 4.0000.")
    assert entry.leaderboard == []


@pytest.mark.parametrize(
    ("result", "problem"), [(7, "It must return letters."), ("", "Its cost cannot be computed.")]
)
def test_a_result_that_cannot_be_measured_has_a_reason_and_no_rank(result, problem):
    entry = standing(referee, STORED, result)
    assert (entry.fault, entry.report, entry.leaderboard) == ((USABLE, problem), problem, [])
