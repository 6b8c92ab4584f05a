"""Put a unit's due time and late policy in words, for the top of its notebook."""

from collections.abc import Iterator
from datetime import datetime

from autograder.runner.lateness import LatePolicy
from autograder.settings import Settings


def deadline_text(settings: Settings, unit: str) -> str:
    """Return a paragraph of Markdown, or "" if the course has no due time and no late policy."""
    policy = LatePolicy.from_json(settings.late_policy_of(unit))
    sentences = []
    if policy.due:
        sentences.append(f"**Due** {_time_text(policy.due.astimezone(settings.zone))}.")
    if policy.costs_points:
        sentences += ["**Late work.**", *_late_rules(policy, settings.late.slip_days)]
    return " ".join(sentences)


def _time_text(time: datetime) -> str:
    return f"{time:%A} {time.day} {time:%B %Y} at {time:%H:%M}, {time.tzinfo} time"


def _late_rules(policy: LatePolicy, slip_days: int) -> Iterator[str]:
    if policy.grace_minutes:
        yield f"Up to {_count(policy.grace_minutes, 'minute')} late counts as on time."
    if policy.percent_per_day and policy.max_days != 0:
        yield (
            f"Each day or part of a day after the due time costs {policy.percent_per_day:g}% of "
            "the points that you earn."
        )
    if policy.max_days == 0:
        yield "Late work earns nothing."
    elif policy.max_days:
        yield f"Work that is more than {_count(policy.max_days, 'day')} late earns nothing."
    if slip_days:
        yield (
            f"You have {_count(slip_days, 'slip day')} for the whole term. Each cancels one late "
            "day, and they are spent in the order of the due times."
        )


def _count(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'s' * (number != 1)}"
