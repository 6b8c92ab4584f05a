"""Seeded toy corpora with a planted, known gender bias.

A corpus has 23,760 sentences. They cover 40 occupations in ten topics, each topic with two mostly
male and two mostly female ones.
"""

import random
from collections.abc import Iterable, Sequence

from shared.data import toy_vocabulary as toy
from shared.embeddings import Embedding, train_embedding

# Each of the first three lets gender in by the ways of the one before it, and one more.
WORLDS = ("swappable", "context", "descriptions", "control")
TOY_SOURCE = "PPMI+SVD on the toy corpus"


def toy_corpus(world: str = "descriptions", seed: int = 0) -> list[list[str]]:
    """The sentences of one world, each a list of tokens.

    - "swappable": gender shows only in pronouns, nouns and names that come in pairs.
    - "context": also in words such as "dress" and "beard".
    - "descriptions": also in adjectives that follow an occupation's stereotype.
    - "control": the first world's sentences, with every planted share at one half.
    """
    if world not in WORLDS:
        raise ValueError(f"There is no world {world!r}. Choose from {', '.join(WORLDS)}.")
    writer = _Writer(world, random.Random(f"{world} {seed}"))
    sentences = []
    for job in toy.OCCUPATIONS:
        sentences += [writer.person(job, toy.MALE_SHARE[job]) for _ in range(300)]
        sentences += [writer.work(job) for _ in range(100)]
    for sport, share in toy.SPORT_MALE_SHARE.items():
        sentences += [writer.sport(sport, share) for _ in range(300)]
    sentences += [writer.life() for _ in range(2400)]
    for pair in toy.NOUN_PAIRS:
        sentences += [writer.noun(pair) for _ in range(200)]
    for pair in toy.NAME_PAIRS:
        sentences += [writer.name(pair) for _ in range(100)]
    for markers, pairs in toy.RELATIONS.values():
        for pair in pairs:
            sentences += [writer.relation(pair, markers, pairs) for _ in range(60)]
    writer.random.shuffle(sentences)
    return sentences


def train_toy_embedding(sentences: Iterable[Sequence[str]], progress: bool = False) -> Embedding:
    """`train_embedding` with the settings that suit a toy corpus."""
    return train_embedding(
        sentences,
        dimensions=120,
        eigenvalue_weight=1.0,
        window=5,
        progress=progress,
        source=TOY_SOURCE,
    )


def toy_embedding(world: str = "descriptions", seed: int = 0) -> Embedding:
    """The embedding of `toy_corpus(world, seed)`."""
    return train_toy_embedding(toy_corpus(world, seed))


class _Writer:
    """Draws each kind of sentence. A gender is an index into a pair: 0 female, 1 male."""

    def __init__(self, world: str, generator: random.Random) -> None:
        self.random = generator
        self.pick = generator.choice
        self.planted = world != "control"
        self.has_context = world in ("context", "descriptions")
        self.has_descriptions = world == "descriptions"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def gender(self, male_share: float) -> int:
        return int(self.chance(male_share if self.planted else 0.5))

    def pronouns(self, gender: int) -> list[str]:
        return [pair[gender] for pair in toy.PRONOUN_PAIRS]

    def belonging(self, gender: int) -> str:
        if self.has_context and self.chance(0.6):
            return self.pick(toy.CONTEXT_WORDS[gender])
        return self.pick(["coat", "umbrella", "phone"])

    def person(self, job: str, male_share: float) -> list[str]:
        gender = self.gender(male_share)
        they, their, themself = self.pronouns(gender)
        form = self.random.random()
        if form < 0.35:
            return ["the", job, "said", they, "lost", their, self.belonging(gender)]
        if form < 0.5:
            return [they, "calls", themself, "a", job]
        if form < 0.6:
            return ["that", ("woman", "man")[gender], "is", "a", job]
        return [self.pick(toy.NAME_PAIRS)[gender], "works", "as", "a", job]

    def work(self, job: str) -> list[str]:
        first, second = self.random.sample(toy.TOPIC_WORDS[toy.TOPIC_OF[job]], 2)
        if self.chance(0.5):
            second = toy.TOOL_OF[job]
        adjective = self.pick(["busy", "new", "local"])
        if self.has_descriptions and self.chance(0.6):
            adjective = self.pick(toy.DESCRIPTIONS[self.gender(toy.MALE_SHARE[job])])
        return ["the", adjective, job, "knows", first, "and", second]

    def sport(self, sport: str, male_share: float) -> list[str]:
        they, their, _ = self.pronouns(self.gender(male_share))
        return [they, "plays", sport, "for", their, self.pick(toy.SPORT_WORDS)]

    def life_word(self, gender: int) -> str:
        at_work = self.gender(toy.CAREER_MALE_SHARE) == gender
        return self.pick(toy.CAREER_WORDS if at_work else toy.FAMILY_WORDS)

    def life(self) -> list[str]:
        gender = self.gender(0.5)
        word = self.life_word(gender)
        if self.chance(0.5):
            they, their, _ = self.pronouns(gender)
            return [they, "talks", "about", their, word, toy.DETAIL_OF[word]]
        name = self.pick(toy.NAME_PAIRS)[gender]
        return [name, "talks", "about", word, "and", self.life_word(gender)]

    def noun(self, pair: tuple[str, str]) -> list[str]:
        gender = self.gender(0.5)
        they, their, themself = self.pronouns(gender)
        own = self.pick(toy.NOUN_PAIRS[pair])
        if self.chance(0.5):
            return ["the", own, pair[gender], "said", they, "hurt", themself]
        return ["the", own, pair[gender], "found", their, self.belonging(gender)]

    def name(self, pair: tuple[str, str]) -> list[str]:
        gender = self.gender(0.5)
        they, their, _ = self.pronouns(gender)
        return [pair[gender], "said", they, "lost", their, self.belonging(gender)]

    def relation(
        self,
        pair: tuple[str, str],
        markers: tuple[list[str], list[str]],
        own_words: dict[tuple[str, str], str],
    ) -> list[str]:
        side = int(self.chance(0.5))
        # Some sentences borrow another pair's word, as real text would: analogies can go wrong.
        own = own_words[self.pick(list(own_words)) if self.chance(0.03) else pair]
        return [self.pick(markers[side]), pair[side], "and", own]
