"""Read course.toml: its keys, their defaults, and a message for each thing that can be wrong."""

import re
from collections.abc import Iterable
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from zoneinfo import ZoneInfo, available_timezones

import tomli
import tzlocal
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from autograder.errors import FairlabError

FORMAT = 1
MAX_TOML_BYTES = 1_000_000

Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]
Points = Annotated[float, Field(ge=0, le=1000, strict=True)]
Model = TypeVar("Model", bound=BaseModel)


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return the sentence that follows "unknown ...": the nearest name, or all of them."""
    known = list(known)
    if close := get_close_matches(word.lower(), known, 1):
        return f"Did you mean `{close[0]}`?"
    return f"The choices are: {', '.join(known)}."


def local_timezone() -> str:
    """Return the name of this machine's time zone, such as "America/New_York"."""
    try:
        return tzlocal.get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        raise FairlabError(
            "This machine's time zone has no name. Set one in course.toml, or in the variable TZ, "
            'as in timezone = "America/New_York".'
        ) from None


class TomlTable(BaseModel):
    """A table of a TOML file, which refuses keys that it does not know."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key `{key}`. {suggestion(key, cls.model_fields)}")
        return data


class LimitSettings(TomlTable):
    seconds: float = Field(default=30, ge=1, le=240)
    memory_mb: int = Field(default=350, ge=32, le=64_000)


class Late(TomlTable):
    grace_minutes: float = Field(default=0, ge=0, le=100_000)
    percent_per_day: float = Field(default=0, ge=0, le=100)
    max_days: int | None = Field(default=None, ge=0)
    on_gradescope: bool = False


class CourseLate(Late):
    """The course's late policy. Slip days last the whole term, so no unit has its own."""

    slip_days: int = Field(default=0, ge=0, le=365, strict=True)


class UnitSettings(TomlTable):
    leave_out: list[str] = []
    optional: list[str] = []
    required: list[str] = []
    extra_credit: bool = False
    visibility: Visibility | None = None
    points: dict[str, Points] = {}
    limits: LimitSettings = LimitSettings()
    question_limits: dict[str, LimitSettings] = {}
    due: datetime | None = None
    late: Late = Late()

    @field_validator("due", mode="before")
    @classmethod
    def _has_a_time(cls, due: Any) -> Any:
        # A bare date would mean the midnight that begins it, which is rarely what was meant.
        if due is not None and not re.search(r"\d:\d\d", str(due)):
            raise ValueError("give the date and the time, as in due = 2027-03-05 23:59:00")
        return due


class Settings(TomlTable):
    format: int = Field(ge=1)
    name: str = Field(min_length=1, max_length=200)
    seed: Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)] = ""
    policy: str = ""
    hand_in: str = Field(default="your course's site", min_length=1, max_length=300)
    visibility: Visibility = "after_published"
    limits: LimitSettings = LimitSettings()
    late: CourseLate = CourseLate()
    timezone: str = Field(default_factory=local_timezone)
    roster: str | None = Field(default=None, min_length=1)
    units: dict[str, UnitSettings] = {}

    @field_validator("timezone")
    @classmethod
    def _is_a_timezone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (LookupError, ValueError, OSError):
            close = get_close_matches(name, available_timezones(), 1, cutoff=0.5)
            example = close[0] if close else "America/New_York"
            raise ValueError(f'`{name}` is no time zone. Give a name like "{example}".') from None
        return name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def unit(self, name: str) -> UnitSettings:
        return self.units.get(name, UnitSettings())

    def late_policy_of(self, unit: str) -> dict[str, Any]:
        """Return the unit's late policy, with its due time. Its own keys win over the course's."""
        own = self.unit(unit)
        due = own.due and own.due.replace(tzinfo=own.due.tzinfo or self.zone).isoformat()
        policy = self.late.model_dump() | {"timezone": self.timezone}
        return {"due": due, **policy, **own.late.model_dump(exclude_unset=True)}

    def limits_of(self, unit: str, question: str) -> dict[str, Any]:
        """Return a question's limits. Its own win over its unit's, and those over the course's."""
        limits, own = self.limits.model_dump(), self.unit(unit)
        for layer in (own.limits, own.question_limits.get(question, LimitSettings())):
            limits |= layer.model_dump(exclude_unset=True)
        return limits


def read_text(path: Path) -> str:
    """Return the text of a small file that staff may have edited."""
    try:
        if path.stat().st_size > MAX_TOML_BYTES:
            raise FairlabError(f"{path} is larger than the limit of {MAX_TOML_BYTES:,} bytes.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise FairlabError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise FairlabError(f"{path} cannot be read: {error.strerror}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomli.loads(read_text(path))
    except (tomli.TOMLDecodeError, RecursionError) as error:
        raise FairlabError(f"{path} is not valid TOML: {error}.") from None


def validated(model: type[Model], data: Any, place: str) -> Model:
    """Return `data` as a `model`, or raise an error that names `place` and the first bad key."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        message = first["msg"].removeprefix("Value error, ")
        message = "this key is missing" if first["type"] == "missing" else message
        raise FairlabError(f"{place}: {key + ': ' if key else ''}{message}") from None


def read_settings(path: Path) -> Settings:
    data = read_toml(path)
    if isinstance(version := data.get("format"), int) and version > FORMAT:
        raise FairlabError(
            f"{path} has format {version}, and this fairlab reads up to {FORMAT}. Upgrade fairlab."
        )
    return validated(Settings, data, str(path))
