"""Remember who has which answers open, so that two markers are not given the same one."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from autograder.files import write_atomically

FILE = ".open-answers.json"
CLAIM_SECONDS = 180  # an open page renews its claim several times in this


class Claim(BaseModel):
    answers: frozenset[int]
    name: str
    until: float


_BY_TAB = TypeAdapter(dict[str, Claim])


class Claims:
    """One claim for each browser tab. A file in the class folder keeps them over a restart.

    Without the file, two markers may at worst meet in a conflict, which loses nothing.
    """

    def __init__(self, folder: Path, clock: Callable[[], float] = time.time) -> None:
        self._path = folder / FILE
        self._clock = clock
        self._by_tab: dict[str, Claim] = {}
        self.lock = threading.RLock()
        with suppress(OSError, ValidationError):
            self._by_tab = _BY_TAB.validate_json(self._path.read_bytes())

    def claim(self, tab: str, answers: Iterable[int], name: str) -> None:
        """Replace the claim of `tab` by one on these answers."""
        now = self._clock()
        claim = Claim(answers=frozenset(answers), name=name, until=now + CLAIM_SECONDS)
        with self.lock, suppress(OSError):
            claims = (self._by_tab | {tab: claim}).items()
            self._by_tab = {key: each for key, each in claims if each.answers and each.until > now}
            write_atomically(self._path, _BY_TAB.dump_json(self._by_tab))

    def others(self, tab: str, answers: Iterable[int]) -> list[str]:
        """Return the names of those who have one of these answers open in another tab."""
        wanted, now = set(answers), self._clock()
        claims = [claim for key, claim in self._by_tab.items() if key != tab and claim.until > now]
        return sorted({claim.name for claim in claims if claim.answers & wanted})
