"""The late rule. Gradescope and the class record both use it, so it needs no library."""

import math
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)


@dataclass(frozen=True)
class LatePolicy:
    """When work is due, and what each late day costs."""

    due: datetime | None = None  # with its offset from UTC
    grace_minutes: float = 0
    percent_per_day: float = 0  # of the points earned
    max_days: int | None = None  # later work earns nothing
    on_gradescope: bool = False
    timezone: str = ""  # of the course's clock; without one, the due time's offset serves
    slip_days: int = 0  # for the whole term, which only `fairlab term` can see

    @property
    def costs_points(self) -> bool:
        return self.percent_per_day > 0 or self.max_days is not None

    def on_course_clock(self, time: datetime) -> datetime:
        """Return `time` in the course's zone. One with no offset is taken to be in it already.

        Adding a day to the result keeps its clock time, also when summer time begins or ends.
        """
        zone = ZoneInfo(self.timezone) if self.timezone else getattr(self.due, "tzinfo", None)
        if time.tzinfo or zone is None:
            return time.astimezone(zone)
        return time.replace(tzinfo=zone)

    def time_late(self, due: datetime, submitted: datetime) -> timedelta:
        """Return how far the course's clock moved from `due` to `submitted`, or else zero."""
        moved = self.on_course_clock(submitted) - self.on_course_clock(due)
        return max(moved, timedelta())

    def days_late(self, due: datetime, submitted: datetime) -> int:
        """Return how many late days have begun. Each ends at the due time's clock time.

        Seconds do not count, so the due minute is on time. So is the grace period.
        """
        due, submitted = (
            self.on_course_clock(time).replace(second=0, microsecond=0) for time in (due, submitted)
        )
        elapsed = submitted.astimezone(UTC) - due.astimezone(UTC)
        if elapsed <= timedelta(minutes=self.grace_minutes):
            return 0
        return max(1, math.ceil(self.time_late(due, submitted) / DAY))

    def percent_lost(self, days: int) -> float:
        if self.max_days is not None and days > self.max_days:
            return 100
        return min(100, days * self.percent_per_day)

    def penalty(self, points: float, days: int) -> float:
        return round(points * self.percent_lost(days) / 100, 2)

    def explain(self, days: int) -> str:
        """Return the sentence that tells a student what `days` late days cost."""
        late = "1 day late" if days == 1 else f"{days} days late"
        if self.max_days is not None and days > self.max_days:
            return f"Handed in {late}, which is past the limit of {self.max_days}."
        return f"Handed in {late}, which costs {self.percent_lost(days):g}% of the points earned."

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"due": self.due and self.due.isoformat()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "LatePolicy":
        return replace(
            cls(**data), due=datetime.fromisoformat(data["due"]) if data.get("due") else None
        )


def with_late_penalty(
    results: dict[str, Any], policy: LatePolicy, metadata: dict[str, Any]
) -> dict[str, Any]:
    """Return results.json less the penalty. On Gradescope its `score` overrides the tests' sum."""
    if not policy.on_gradescope or results["extra_data"]["status"] != "graded":
        return results
    days = _days_late(policy, metadata)
    if not policy.percent_lost(days):
        return results
    penalty = policy.penalty(results["score"], days)
    return results | {
        "score": round(results["score"] - penalty, 2),
        "output": f"{policy.explain(days)}\n{results['output']}",
        "extra_data": results["extra_data"] | {"days_late": days, "late_penalty": penalty},
    }


def _days_late(policy: LatePolicy, metadata: dict[str, Any]) -> int:
    """Return the days late by submission_metadata.json, where an extension moves a user's date.

    A group has one score on Gradescope, so the latest of its members' dates counts.
    """
    assignments = [user.get("assignment") or {} for user in metadata.get("users") or []]
    dates = [own["due_date"] for own in assignments if own.get("due_date")]
    dates = dates or [(metadata.get("assignment") or {}).get("due_date")]
    due = max(map(datetime.fromisoformat, filter(None, dates)), default=policy.due)
    if due is None or not metadata.get("created_at"):
        return 0
    return replace(policy, due=due).days_late(due, datetime.fromisoformat(metadata["created_at"]))
