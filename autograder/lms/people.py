"""People as downloads and sheets name them, and finding the same person in two lists."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product

# The kinds of id. Two systems may give one number to different people.
CANVAS, MOODLE, BRIGHTSPACE, INSTITUTION = "canvas", "moodle", "brightspace", "institution"
TYPED = "typed"  # by staff, to say whose an upload is
_WITH_KIND = re.compile(rf"({CANVAS}|{MOODLE}|{BRIGHTSPACE}|{INSTITUTION}|{TYPED}):(.+)")
_ANONYMOUS = ("anon", "participant")
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "\u0131": "i"})
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa"})


@dataclass(frozen=True)
class Person:
    name: str
    student_id: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()  # other ids and emails, and what `with_kind` says of any id
    upload: str = ""  # the key of their upload

    @property
    def label(self) -> str:
        """Tells namesakes apart."""
        detail = self.student_id or self.email
        is_new = self.name and detail not in ("", self.name)
        return f"{self.name} ({detail})" if is_new else self.name or detail

    @cached_property
    def ids(self) -> frozenset[str]:
        """With their emails, since some systems use one as an id."""
        known = (self.student_id, self.email, *self.aliases)
        return frozenset(text.casefold() for text in known if text and not _WITH_KIND.match(text))

    @cached_property
    def kinds(self) -> dict[str, set[str]]:
        """Of each id whose kind is known, without its leading zeros."""
        kinds = defaultdict(set)
        for found in filter(None, map(_WITH_KIND.match, self.aliases)):
            kinds[_bare(found[2])].add(found[1])
        return dict(kinds)

    @property
    def all_ids(self) -> frozenset[str]:
        """With their kinds, to be kept as aliases."""
        return self.ids.union(filter(_WITH_KIND.match, self.aliases))

    @cached_property
    def emails(self) -> frozenset[str]:
        return frozenset(text for text in self.ids if "@" in text)

    @cached_property
    def names(self) -> frozenset[str]:
        return spellings(self.name)


@dataclass(frozen=True)
class Matches:
    pairs: dict[int, int]  # from a position in the first list to one in the second
    by_name: list[int]  # those of the first list for whom only the name agreed
    by_id: list[int]  # those whose id agreed, and whose name gives cause for doubt


def with_kind(kind: str, text: str) -> tuple[str, ...]:
    """The alias that says what kind of id this is, if that is a known kind."""
    alias = f"{kind}:{text}"
    return (alias,) if _WITH_KIND.match(alias) else ()


def plain(text: str) -> str:
    """Without case and accents."""
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_LIGATURES)
    return letters if letters.isascii() else "".join(map(_base_letter, letters))


def spellings(name: str) -> frozenset[str]:
    """Shared by "Zoë Müller" and "MUELLER, Zoe", and it holds Canvas's "mullerzoe"."""
    spelt_out = unicodedata.normalize("NFC", name).casefold().translate(_SPELT_OUT)
    return frozenset(
        "".join(words[start:] + words[:start])
        for words in (_words(name), _words(spelt_out))
        for start in range(len(words))
    )


def match(
    first: Sequence[Person], second: Sequence[Person], ids_only: Collection[int] = ()
) -> Matches:
    """By the surest evidence first. Evidence that fits two people matches neither.

    A name is not enough for the people of `second` at the positions `ids_only`.
    """
    pairs: dict[int, int] = {}

    def candidates(
        keys: Callable[[Person], Iterable[Hashable]], by_id: bool = False
    ) -> list[tuple[int, int]]:
        """Those not yet matched who share a key with each other, and with nobody else."""
        taken, index = set(pairs.values()), defaultdict(list)
        for j, person in enumerate(second):
            for key in () if j in taken else keys(person):
                index[key].append(j)
        waiting = (i for i in range(len(first)) if i not in pairs)
        found = {(i, j) for i in waiting for key in keys(first[i]) for j in index.get(key, ())}
        if by_id:
            found = {(i, j) for i, j in found if _shared_kinds(first[i], second[j])}
        lefts, rights = Counter(i for i, _ in found), Counter(j for _, j in found)
        return [(i, j) for i, j in found if lefts[i] == rights[j] == 1]

    pairs.update(candidates(lambda p: [(p.name, p.email, p.upload)] if p.upload else []))
    pairs.update(candidates(lambda p: p.emails))
    pairs.update(candidates(lambda p: product(p.ids, p.names)))
    pairs.update(candidates(lambda p: product(p.ids, [p.upload]) if p.upload else [], by_id=True))
    by_id = []
    for ids in (lambda p: p.ids, _bare_ids):
        # Students mistype their ids, so a namesake or another email counts against one.
        namesakes = dict(candidates(lambda p: p.names))
        named = set(namesakes.values())
        support = sum(_vote(first[i], second[j]) for i, j in (pairs | namesakes).items())
        for i, j in candidates(ids, by_id=True):
            one, other = first[i], second[j]
            is_doubtful = i in namesakes or j in named or (one.emails and other.emails)
            if one.names & other.names:
                pairs[i] = j
            elif not is_doubtful and _is_id_enough(one, other, support):
                pairs[i] = j
                by_id += [i] * _deserves_a_look(one, other)
    # If an upload's id was found in the other list, a namesake with another id is someone else.
    ids_compare = any(
        first[i].student_id == second[j].student_id != "" and (first[i].upload or second[j].upload)
        for i, j in pairs.items()
    )
    by_name = [
        (i, j)
        for i, j in candidates(lambda p: p.names)
        if j not in ids_only
        and not (first[i].emails and second[j].emails)
        and not (ids_compare and first[i].student_id and second[j].student_id)
    ]
    return Matches(pairs | dict(by_name), sorted(i for i, _ in by_name), sorted(by_id))


def _shared_kinds(one: Person, other: Person) -> set[str]:
    """Of the ids that both have, with "" for an unknown kind. Empty if the kinds differ."""
    kinds = set()
    for text in _bare_ids(one) & _bare_ids(other):
        mine, theirs = one.kinds.get(text, set()), other.kinds.get(text, set())
        if TYPED in mine | theirs:
            kinds.add(TYPED)
        elif not text.isdigit():
            kinds.add("username")
        else:
            kinds |= mine & theirs if mine and theirs else {""}
    return kinds


def _vote(one: Person, other: Person) -> int:
    """What one person says of whether two lists number people alike."""
    if not (one.student_id and other.student_id):
        return 0
    return 1 if _bare(one.student_id) == _bare(other.student_id) else -1


def _is_id_enough(one: Person, other: Person, support: int) -> bool:
    """For two whose names differ. `support` is the sum of the other people's votes."""
    if _is_nameless(one) or _is_nameless(other):
        return True
    kinds, vote = _shared_kinds(one, other), _vote(one, other)
    if not _are_strangers(one, other):
        return kinds != {""} or vote * support >= 0
    if kinds - {"", MOODLE}:
        return True
    # Moodle numbers each assignment's participants anew, and its groups too.
    # Canvas gives a group's name with a member's id, so there no name may agree.
    own = {kind for p in (one, other) for kind in p.kinds.get(_bare(p.student_id), ())}
    return MOODLE not in own and vote > 0 and support + (CANVAS in own) > 0


def _deserves_a_look(one: Person, other: Person) -> bool:
    kinds = _shared_kinds(one, other)
    if TYPED in kinds or _is_nameless(one) or _is_nameless(other):
        return False
    return kinds == {""} or _are_strangers(one, other)


def _are_strangers(one: Person, other: Person) -> bool:
    """Their names have no word in common. Canvas runs a name's words together."""
    for words, others in permutations((_words(one.name), _words(other.name))):
        joined = others[0] if len(others) == 1 else ""
        for word in words:
            if len(word) > 1 and (word in others or joined.startswith(word)):
                return False
    return True


def _is_nameless(person: Person) -> bool:
    return not person.names or person.name.casefold() in (*person.ids, *_ANONYMOUS)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(name))[:12]


def _base_letter(letter: str) -> str:
    """Unicode does not take apart a letter with a stroke, such as ø or ł, but its name does."""
    found = re.match(r"LATIN SMALL LETTER (\w) WITH", unicodedata.name(letter, ""))
    return found[1].lower() if found else "" if unicodedata.combining(letter) else letter


def _bare_ids(person: Person) -> set[str]:
    return set(map(_bare, person.ids)) - {""}


def _bare(text: str) -> str:
    """A spreadsheet drops an id's leading zeros, and a username is often the start of an email."""
    return text.casefold().partition("@")[0].lstrip("0")
