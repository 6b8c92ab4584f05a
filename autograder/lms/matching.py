"""People as downloads and sheets name them, and finding the same person in two lists.

Two people are the same if they share an id that staff typed; else an email; else an id; else the
words of their name. Evidence that fits two people matches neither.

The ids must be of one kind: Canvas's ID 101 is not the SIS User ID 101. An id of unstated kind, or
Moodle's, counts only if the names share a word or one has no name. A name does not count between
people whose ids or emails differ.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from anyascii import anyascii

MAX_WORDS_IN_NAME = 12
_ANONYMOUS = ("anon", "participant")  # what Canvas and Moodle call a student in blind marking
# Other scripts stay as they are: spelt in Latin letters, two Chinese names may become one.
_LATIN = re.compile("[\u00c0-\u024f\u02b0-\u036f\u1e00-\u1eff\u2010-\u2019]+")
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa"})
_WORD = re.compile(r"[a-z0-9\x80-\U0010ffff]+")  # `\w` would cut a Hindi word at each vowel sign


class IdKind(StrEnum):
    """Who gave an id out. Two systems may give one number to different people."""

    CANVAS = "canvas"
    MOODLE = "moodle"
    BRIGHTSPACE = "brightspace"
    INSTITUTION = "institution"
    USERNAME = "username"
    EMAIL = "email"
    UNSTATED = "unstated"  # a file's name, or a column that is only called `id`
    TYPED = "typed"  # by staff, to say whose an upload is


class Id(NamedTuple):
    kind: IdKind
    value: str


@dataclass(frozen=True)
class Person:
    name: str
    student_id: str = ""  # the id to show. If `ids` lacks it, its kind is unstated
    email: str = ""
    ids: frozenset[Id] = frozenset()

    @property
    def label(self) -> str:
        """The name, with an id or an email that tells namesakes apart."""
        detail = self.student_id or self.email
        if self.name and detail not in ("", self.name):
            return f"{self.name} ({detail})"
        return self.name or detail

    @cached_property
    def kinds_by_id(self) -> dict[str, set[IdKind]]:
        """Every id and email, in the form in which two of them are compared."""
        ids = {*self.ids, Id(IdKind.EMAIL, self.email)}
        if all(value != self.student_id for _, value in self.ids):
            ids.add(Id(IdKind.UNSTATED, self.student_id))
        kinds = defaultdict(set)
        for kind, value in ids:
            # A spreadsheet drops an id's leading zeros.
            if value := value.strip().casefold().lstrip("0"):
                is_email = "@" in value and kind is not IdKind.TYPED
                kinds[value].add(IdKind.EMAIL if is_email else kind)
        return dict(kinds)

    def ids_of(self, kind: IdKind) -> set[str]:
        """Return their ids of one kind, as `kinds_by_id` has them."""
        return {value for value, kinds in self.kinds_by_id.items() if kind in kinds}

    @cached_property
    def mailboxes(self) -> set[str]:
        """What precedes the @ of each email, which is often a username."""
        return {email.partition("@")[0] for email in self.ids_of(IdKind.EMAIL)}


@dataclass(frozen=True)
class Matches:
    """Who is who, by their positions in the first list and in the second."""

    pairs: dict[int, int]
    by_name: frozenset[int]  # matched, though only the name agreed
    uncertain: dict[int, tuple[int, ...]]  # not matched, and perhaps one of these


Pair = tuple[int, int]


def match(first: Sequence[Person], second: Sequence[Person]) -> Matches:
    """Pair each person of `first` with the same person in `second`, by the surest evidence."""
    namesakes = {
        (i, j)
        for i, j in _sharing(first, second, _letters_of_name)
        if same_name(first[i].name, second[j].name)
    }
    sharing_id = {
        (i, j)
        for i, j in _sharing(first, second, lambda p: {*p.kinds_by_id, *p.mailboxes})
        if _have_comparable_id(first[i], second[j])
    }
    named_first, named_second = {i for i, _ in namesakes}, {j for _, j in namesakes}

    def is_same_by_id(i: int, j: int) -> bool:
        if may_be_one_name(first[i], second[j]):
            return True
        # Students mistype their ids, so one does not count against a name that is someone else's.
        has_namesake = i in named_first or j in named_second
        return _have_id_of_one_kind(first[i], second[j]) and not has_namesake

    pairs: dict[int, int] = {}
    for kind in (IdKind.TYPED, IdKind.EMAIL):
        found = ((i, j) for i, j in sharing_id if _share_id_of(kind, first[i], second[j]))
        pairs |= _unique(found, pairs)
    by_id = {(i, j) for i, j in sharing_id if is_same_by_id(i, j)}
    pairs |= _unique(by_id & namesakes, pairs)  # of two who claim one id, the name tells
    pairs |= _unique(by_id, pairs)
    by_name = {
        i: j for i, j in _unique(namesakes, pairs).items() if not _differ(first[i], second[j])
    }
    pairs |= by_name
    uncertain = defaultdict(list)
    for i, j in sorted(_unmatched(namesakes | sharing_id, pairs)):
        uncertain[i].append(j)
    return Matches(pairs, frozenset(by_name), {i: tuple(js) for i, js in uncertain.items()})


def same_name(one: str, other: str) -> bool:
    """Return True if two names have the same words, whatever their order, case and accents.

    A name of one word may be the other's words run together, as in Canvas's `leeann`.
    """
    for words, others in product(_spellings(one), _spellings(other)):
        words, others = sorted((words, others), key=len)
        joined = ("".join(others[start:] + others[:start]) for start in range(len(others)))
        if sorted(words) == sorted(others) or (len(words) == 1 and words[0] in joined):
            return True
    return False


def _sharing(
    first: Sequence[Person], second: Sequence[Person], keys: Callable[[Person], set[str]]
) -> set[Pair]:
    """Return the pairs who have a key in common, without comparing everyone with everyone."""
    holders = defaultdict(list)
    for j, person in enumerate(second):
        for key in keys(person):
            holders[key].append(j)
    return {(i, j) for i, person in enumerate(first) for key in keys(person) for j in holders[key]}


def _unmatched(candidates: Iterable[Pair], pairs: dict[int, int]) -> list[Pair]:
    taken = set(pairs.values())
    return [(i, j) for i, j in candidates if i not in pairs and j not in taken]


def _unique(candidates: Iterable[Pair], pairs: dict[int, int]) -> dict[int, int]:
    """Return the candidates, not yet in `pairs`, who are each other's only candidate."""
    found = _unmatched(candidates, pairs)
    lefts, rights = Counter(i for i, _ in found), Counter(j for _, j in found)
    return {i: j for i, j in found if lefts[i] == rights[j] == 1}


def _share_id_of(kind: IdKind, one: Person, other: Person) -> bool:
    """Return True if an id that either has as this kind is among the ids of both."""
    shared = one.kinds_by_id.keys() & other.kinds_by_id.keys()
    return any(kind in one.kinds_by_id[value] | other.kinds_by_id[value] for value in shared)


def _have_id_of_one_kind(one: Person, other: Person) -> bool:
    """Return True if they share an id that a single system gave out, to one person for good.

    Moodle numbers its groups, and each assignment's participants, anew.
    """
    return any(
        (kinds & other.kinds_by_id.get(value, set())) - {IdKind.MOODLE}
        for value, kinds in one.kinds_by_id.items()
    )


def _have_comparable_id(one: Person, other: Person) -> bool:
    """Return True if they share an id, other than a number that two systems gave out."""
    for value in one.kinds_by_id.keys() & other.kinds_by_id.keys():
        mine, theirs = one.kinds_by_id[value], other.kinds_by_id[value]
        if mine & theirs or IdKind.TYPED in mine | theirs or not value.isdecimal():
            return True
        if IdKind.UNSTATED in mine | theirs:
            # No sheet of Brightspace's has its own numbers, so only a bare id is taken for one.
            is_bare = _is_nameless(one) or _is_nameless(other)
            if is_bare or IdKind.BRIGHTSPACE not in mine | theirs:
                return True
    return bool(
        one.mailboxes & other.kinds_by_id.keys() or other.mailboxes & one.kinds_by_id.keys()
    )


def _differ(one: Person, other: Person) -> bool:
    """Return True if both have an email, or an id of one stated kind, and not the same one."""
    for kind in set(IdKind) - {IdKind.UNSTATED, IdKind.TYPED}:
        mine, theirs = one.ids_of(kind), other.ids_of(kind)
        if mine and theirs and mine.isdisjoint(theirs):
            return True
    return False


def may_be_one_name(one: Person, other: Person) -> bool:
    """Return True if their names share a word, or either has no name to compare."""
    if _is_nameless(one) or _is_nameless(other):
        return True
    for words, others in product(_spellings(one.name), _spellings(other.name)):
        words, others = sorted((words, others), key=len)
        for word in (word for word in others if len(word) > 1):
            if word in words or (len(words) == 1 and words[0].startswith(word)):
                return True
    return same_name(one.name, other.name)


def _is_nameless(person: Person) -> bool:
    name = person.name.casefold()
    return not _spellings(name) or name in _ANONYMOUS or name.lstrip("0") in person.kinds_by_id


def _letters_of_name(person: Person) -> set[str]:
    """Return keys that any two names share for which `same_name` holds."""
    if person.name.casefold() in _ANONYMOUS or person.name.isdecimal():
        return set()
    return {"".join(sorted("".join(words))) for words in _spellings(person.name)}


@lru_cache(maxsize=50_000)
def _spellings(name: str) -> frozenset[tuple[str, ...]]:
    """Return a name's words without accents: Müller both as `muller` and as `mueller`."""
    name = unicodedata.normalize("NFKC", name).casefold()
    spellings = set()
    for text in (name, name.translate(_SPELT_OUT)):
        text = _LATIN.sub(lambda letters: anyascii(letters[0]).lower(), text).replace("'", "")
        spellings.add(tuple(_WORD.findall(text)[:MAX_WORDS_IN_NAME]))
    return frozenset(spellings - {()})
