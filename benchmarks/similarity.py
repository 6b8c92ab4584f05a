"""Copies found, independent work flagged, and the cost of comparing 1,000 uploads."""

import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from autograder.similarity.answers import SOLUTION
from autograder.similarity.pairs import AnswerSet, WrongBehaviour, find_similar_pairs
from benchmarks.answer_pool import WRITTEN, Pool, pool_of
from benchmarks.disguises import rearranged, renamed, reworded
from benchmarks.measuring import in_fresh_process, report_targets

UNITS = ("hw3", "lab4", "lab5")
ROUNDS = 10
MOST_SECONDS, MOST_MEGABYTES = 60, 1000
Disguise = Callable[[str, random.Random], str]
# What is done to the code, and how many answers are taken; None is all of them.
COPIES: dict[str, tuple[Disguise, int | None]] = {
    "all code, renamed": (renamed, None),
    "all code, rearranged": (rearranged, None),
    "three answers, rearranged": (rearranged, 3),
    "one answer, rearranged": (rearranged, 1),
}


class Tally:
    def __init__(self) -> None:
        self.hits: Counter[str] = Counter()
        self.tries: Counter[str] = Counter()

    def add(self, what: str, hits: int, tries: int = 1) -> None:
        self.hits[what] += hits
        self.tries[what] += tries

    def share(self, what: str) -> float:
        return self.hits[what] / self.tries[what]


def independent_students(pool: Pool, size: int, rng: random.Random) -> list[AnswerSet]:
    """No two have the same answer. Where a question has too few, some leave it out."""
    code: list[dict[str, str]] = [{} for _ in range(size)]
    for name, answers in pool.code.items():
        for own, answer in zip(code, rng.sample(answers, len(answers)), strict=False):
            own[name] = answer
    return [AnswerSet(f"student {n}", own) for n, own in enumerate(code)]


def copy_of(source: AnswerSet, own: AnswerSet, how: str, rng: random.Random) -> AnswerSet:
    disguise, count = COPIES[how]
    taken = rng.sample(sorted(source.code), count or len(source.code))
    return replace(own, code={**own.code, **{n: disguise(source.code[n], rng) for n in taken}})


def pairs_among(uploads: list[AnswerSet], pool: Pool) -> set[tuple[str, str]]:
    return {
        (pair.first, pair.second) for pair in find_similar_pairs(uploads, pool.solution, pool.given)
    }


def small_classes(pool: Pool, tally: Tally, rng: random.Random) -> None:
    for _ in range(ROUNDS):
        students = independent_students(pool, 6, rng)
        tally.add("independent pairs, code", len(pairs_among(students, pool)), 21)
        first, second, third = students[:3]
        for how in COPIES:
            found = pairs_among([first, copy_of(first, second, how, rng), third], pool)
            tally.add(f"class of 3, from a classmate: {how}", (first.key, second.key) in found)
            found = pairs_among([first, copy_of(pool.solution, second, how, rng), third], pool)
            tally.add(f"class of 3, from the solution: {how}", (second.key, SOLUTION) in found)


def written_classes(pool: Pool, tally: Tally, rng: random.Random) -> None:
    models = [pool.solution.writing[name] for name in ("who_gets_the_lottery", "biased_labels")]
    pool = Pool(
        {}, AnswerSet(SOLUTION, writing=dict(zip(WRITTEN, models, strict=True))), AnswerSet("stub")
    )
    rows = enumerate(zip(*WRITTEN.values(), strict=True))
    students = [
        AnswerSet(f"student {n}", writing=dict(zip(WRITTEN, row, strict=True))) for n, row in rows
    ]
    tally.add("independent pairs, writing", len(pairs_among(students, pool)), 55)
    for source in students[:-1]:
        for name, text in source.writing.items():
            copy = replace(
                students[-1], writing={**students[-1].writing, name: reworded(text, rng)}
            )
            found = pairs_among([*students[:-1], copy], pool)
            tally.add("class of 10: one written answer, reworded", (source.key, copy.key) in found)


def crowd(pool: Pool, size: int, rng: random.Random) -> Iterator[AnswerSet]:
    """They draw on the same few answers and the same words, so any two are much alike."""
    words = {name: text.split() for name, text in pool.solution.writing.items()}
    for number in range(size):
        code = {n: renamed(rng.choice(answers), rng) for n, answers in pool.code.items() if answers}
        writing = {name: " ".join(rng.choices(some, k=120)) for name, some in words.items()}
        faults = {
            name: WrongBehaviour(str(rng.randrange(6)), False)
            for name in code
            if rng.random() < 0.15
        }
        yield AnswerSet(f"student {number}", code, writing, faults)


def large_class(pool: Pool, size: int) -> tuple[list[AnswerSet], dict[tuple[str, str], str]]:
    """The uploads, and how each planted pair was made. Those who are copied have own answers."""
    rng = random.Random(size)
    names = [name for name, answers in pool.code.items() if len(answers) > 3]
    own = {name: pool.code[name][-1] for name in names}
    common = {name: [a for a in some if a != own.get(name)] for name, some in pool.code.items()}
    uploads = list(crowd(replace(pool, code=common), size, rng))
    planted = {}
    for number in range(0, len(names) // 3 * 2, 2):
        source, copier = uploads[number : number + 2]
        taken = {name: own[name] for name in names[number // 2 * 3 :][:3]}
        uploads[number] = replace(source, code={**source.code, **taken}, faults={})
        uploads[number + 1] = copy_of(
            AnswerSet("", taken), copier, "three answers, rearranged", rng
        )
        planted[source.key, copier.key] = "from a classmate: three answers, rearranged"
    for number in range(size - size // 20, size):
        uploads[number] = copy_of(pool.solution, uploads[number], "all code, rearranged", rng)
        planted[uploads[number].key, SOLUTION] = "from the solution: all code, rearranged"
    return uploads, planted


def main() -> int:
    rng, tally, targets = random.Random(0), Tally(), {}
    pools = {name: pool_of(name) for name in UNITS}
    written_classes(pools["lab4"], tally, rng)
    for name, pool in pools.items():
        small_classes(pool, tally, rng)
        for size in (60, 1000):
            uploads, planted = large_class(pool, size)
            found, seconds, megabytes = in_fresh_process(pairs_among, uploads, pool)
            for pair, how in planted.items():
                tally.add(f"class of {size}, {how}", pair in found)
            involved = {key for pair in planted for key in pair} | {SOLUTION}
            flagged = {key for pair in found for key in pair} - involved
            tally.add(
                f"independent students, class of {size}", len(flagged), size + 1 - len(involved)
            )
        cost = f"{name}: 1,000 uploads take {seconds:.0f} s of CPU and {megabytes:.0f} MB"
        targets[cost] = seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES
    for what in sorted(tally.tries):
        print(f"{what:62} {tally.hits[what]:4} of {tally.tries[what]:4} are listed")
    whole = [what for what in tally.tries if "all code" in what]
    innocent = [what for what in tally.tries if what.startswith("independent")]
    targets["95% of whole copies are found"] = all(tally.share(what) >= 0.95 for what in whole)
    targets["under 2% of independent work is flagged"] = all(
        tally.share(w) < 0.02 for w in innocent
    )
    return report_targets(targets)


if __name__ == "__main__":
    sys.exit(main())
