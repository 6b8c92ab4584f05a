"""Keep rendered answers from one report to the next, since each change writes the report anew."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from markupsafe import Markup

from autograder.files import write_atomically
from autograder.site.rendering import written_answer
from shared.notebook.answers import WrittenAnswer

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

    def html(self, content: WrittenAnswer) -> Markup:
        """Return the HTML of an answer that has no pictures."""
        digest = self._renderer.copy()
        digest.update(ascii(content).encode())
        key = digest.hexdigest()[:24]
        self._used[key] = self._stored.get(key) or written_answer(content)
        return Markup(self._used[key])

    def save(self) -> None:
        """Store the answers that were asked for, and forget the rest."""
        if self._used.keys() != self._stored.keys():
            write_atomically(self._path, json.dumps(self._used).encode(), private=True)
