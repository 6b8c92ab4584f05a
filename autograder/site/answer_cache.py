"""Keep rendered answers from one report to the next, since each change writes the report anew."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from markupsafe import Markup

from autograder.files import write_atomically

FILE = ".rendered-answers.json"


class AnswerCache:
    """The HTML of a class folder's answers, by a digest of each answer and of the renderer."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE
        sources = sorted(Path(__file__).with_name("rendering").glob("*.py"))
        self._renderer = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
        self._stored: dict[str, str] = {}
        self._used: dict[str, str] = {}
        with suppress(OSError, ValueError):
            self._stored = json.loads(self._path.read_bytes())

    def get(self, stored_content: str) -> Markup | None:
        """Return the HTML that was kept for the answer with this JSON, if any was."""
        key = self._key(stored_content)
        if key not in self._stored:
            return None
        self._used[key] = self._stored[key]
        return Markup(self._used[key])

    def keep(self, stored_content: str, html: Markup) -> None:
        self._used[self._key(stored_content)] = html

    def save(self) -> None:
        """Store the answers that were asked for, and forget the rest."""
        if self._used.keys() != self._stored.keys():
            write_atomically(self._path, json.dumps(self._used).encode(), private=True)

    def _key(self, stored_content: str) -> str:
        digest = self._renderer.copy()
        digest.update(stored_content.encode())
        return digest.hexdigest()[:24]
