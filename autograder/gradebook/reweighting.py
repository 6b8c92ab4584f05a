"""What students had for the questions whose worth has changed, which `--never-lower` keeps.

Such questions are held together, not one by one, so points that move between two count once.
"""

from dataclasses import asdict, dataclass, field

from autograder.gradebook.database import Record

Points = dict[str, float]  # by question


@dataclass(frozen=True)
class Earlier:
    upload: str = ""  # the digest of the upload that earned them
    regrade: str = ""  # the fingerprint of the tests that followed `latest`
    latest: Points = field(default_factory=dict)
    held: Points = field(default_factory=dict)  # these questions add up to no less
    written: list[str] = field(default_factory=list)  # the written ones among all these


def earlier_points(record: Record) -> dict[int, Earlier]:
    """By student."""
    stored = record.setting("earlier_points", {})
    return {int(student): Earlier(**earlier) for student, earlier in stored.items()}


def set_earlier_points(record: Record, by_student: dict[int, Earlier]) -> None:
    record.set("earlier_points", {student: asdict(each) for student, each in by_student.items()})
