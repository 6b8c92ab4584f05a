"""Print what the class commands have to say, with long lists cut short."""

import re
from collections.abc import Iterable, Mapping

MAX_NAMED = 20


def tell(notes: Iterable[str]) -> None:
    """Print each note without control characters, which a student's text could steer with."""
    for note in notes:
        print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", note), flush=True)


def listing(lines: list[str], limit: int | None = MAX_NAMED) -> str:
    """Return `lines` indented, each after a line break, and the count of any past `limit`."""
    shown = lines[:limit]
    if len(lines) > len(shown):
        shown.append(f"and {len(lines) - len(shown)} more")
    return "".join("\n  " + re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) for line in shown)


def titled(lists: Mapping[str, list[str]], limit: int | None = MAX_NAMED) -> list[str]:
    """Return each list that is not empty, under its title."""
    return [
        f"{title} ({len(lines)}):{listing(lines, limit)}" for title, lines in lists.items() if lines
    ]
