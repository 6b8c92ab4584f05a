"""Write a file whole or not at all, and make safe names for files."""

import os
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

MAX_NAME_BYTES = 150


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """Replace the file at `path` in one step. A `private` file is readable by its owner alone."""
    mode = 0o600 if private else 0o666
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with open(draft, "wb", opener=partial(os.open, mode=mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def file_name(text: str) -> str:
    """Return the letters, digits and hyphens of `text`, with underscores between its words."""
    name = "_".join(re.findall(r"[\w-]+", text))
    return name.encode()[:MAX_NAME_BYTES].decode(errors="ignore") or "_"


def distinct(names: Iterable[str], reserved: Iterable[str] = ()) -> list[str]:
    """Return `names`, adding underscores to each that is already taken in any letter case."""
    taken, found = set(reserved), []
    for name in names:
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        found.append(name)
    return found
