"""Render the templates, which the site and report.html share."""

import hashlib
import re
from datetime import datetime, timedelta
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from autograder.gradebook import wording
from autograder.gradebook.notices import notices
from autograder.site import held, rendering
from autograder.site.outcomes import mistake_title

FOLDER = Path(__file__).parent


def render(template: str, offline: bool = False, **values: Any) -> str:
    page = _environment(offline).get_template(template).render(values)
    return page.encode(errors="replace").decode()  # an upload can hold half of a surrogate pair


def stamp(shown: object) -> str:
    """Return a digest for a form to carry, so that it undoes no change that its user never saw."""
    return hashlib.sha256(ascii(shown).encode()).hexdigest()[:12]


@lru_cache(1_000)
def _number(value: float | None) -> str:
    return "\N{EN DASH}" if value is None else f"{round(value, 2) + 0:g}"


def _counted(count: float, noun: str, plural: str = "") -> str:
    return f"{count:,g} {noun if count == 1 else plural or noun + 's'}"


def _time(time: datetime | None) -> str:
    return f"{time.day} {time:%b %Y, %H:%M %Z}".strip() if time else "unknown"


def _length(time: timedelta) -> str:
    hours, minutes = divmod(-(-int(time.total_seconds()) // 60), 60)
    parts = ((hours // 24, "d"), (hours % 24, "h"), (minutes, "min"))
    return " ".join([f"{count} {unit}" for count, unit in parts if count][:2])


def _sentence(message: str) -> Markup:
    """Render a message's first line, in which backticks mark code and nothing else is markup."""
    line = str(escape(message.partition("\n")[0]))  # as Markup, it could escape the tags too
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", re.sub(":$", ".", line)))


def _without_heading(prompt: str) -> str:
    return prompt.partition("\n")[2] if prompt.startswith("#") else prompt


@cache
def _environment(offline: bool) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(offline=offline, defects=wording.DEFECTS)
    environment.filters.update(
        number=_number,
        counted=_counted,
        time=_time,
        length_of_time=_length,
        without_heading=_without_heading,
        sentence=_sentence,
        stamp=stamp,
        mistake_title=mistake_title,
        notices=lambda grade: [wording.notice_text(each) for each in notices(grade)],
        hold_reason=wording.hold_reason,
        hold_command=wording.hold_command,
        held_by_kind=held.held_by_kind,
        evidence_of=held.evidence_of,
        release_label=held.release_label,
        comment=lru_cache(1_000)(rendering.comment),  # many students have the same
        part=rendering.part,
        markdown=rendering.markdown,
        inline=lru_cache(1_000)(rendering.inline),
        code=rendering.code,
        written_answer=rendering.written_answer,
    )
    return environment
