"""Seeded runs of keys, delays and outages, against a simple model of what the marker meant."""

import random
from dataclasses import dataclass, replace

import pytest
from playwright.sync_api import expect

from tests.autograder.site.small_class import marks_of
from tests.support.browser import needs_chromium

pytestmark = [needs_chromium, pytest.mark.slow]
STEPS = 45
MOVES = ["n", "n", "ArrowRight", "ArrowLeft"]

# While the network is "down" nothing reaches the server. While it is "deaf", no reply comes back.
NETWORK = """(seed) => {
  const real = window.fetch;
  const draw = () => (seed = (seed * 48271) % 2147483647);
  const delay = () => new Promise((done) => setTimeout(done, draw() % 40));
  window.network = "up";
  window.fetch = async (address, options) => {
    if (address.endsWith("/claim")) return real(address, options);
    const state = window.network;
    await delay();
    if (state === "down") throw new TypeError("Failed to fetch");
    const response = await real(address, options);
    await delay();
    if (state === "deaf") throw new TypeError("Failed to fetch");
    return response;
  };
}"""
SETTLED = """() => {
  dispatchEvent(new Event("online"));
  return !/Saving|Loading|Not saved/.test(document.getElementById("status").textContent);
}"""


@dataclass(frozen=True)
class Meant:
    marked: bool = False
    ticks: frozenset = frozenset()  # places in the rubric, from 1
    adjustment: float = 0
    words: tuple = ()
    flagged: bool = False

    def ticking(self, ticks):
        return replace(self, ticks=frozenset(ticks), marked=bool(ticks or self.adjustment))


class Model:
    """A marker at a desk, with a pile of answers and no network."""

    def __init__(self, size):
        self.marks, self.place, self.is_open, self.earlier = [Meant()] * size, 0, True, []

    def press(self, key):
        mark = self.marks[self.place]
        if key in MOVES:
            self.move(key)
        elif key == "u" and self.earlier:
            place, self.marks[place] = self.earlier.pop()
        elif key in "12":
            self.give(mark.ticking(mark.ticks ^ {int(key)}))
        elif key == "a":
            self.give(mark.ticking({1, 2}))
        elif key in "0x":
            self.give(replace(mark, marked=key == "0", ticks=frozenset(), adjustment=0))
        elif key == "f":
            self.give(replace(mark, flagged=not mark.flagged))

    def fill(self, key, text):
        mark = self.marks[self.place]
        if key == "c":
            self.give(replace(mark, words=(*mark.words, text.strip())))
        else:
            self.give(replace(mark, marked=True, adjustment=float(text)))

    def give(self, mark):
        if self.is_open and mark != self.marks[self.place]:
            self.earlier.append((self.place, self.marks[self.place]))
            self.marks[self.place] = mark

    def move(self, key):
        size = len(self.marks)
        onward = [(self.place + distance) % size for distance in range(1, size)]
        places = {
            "n": [place for place in onward if not self.marks[place].marked],
            "ArrowRight": onward,
            "ArrowLeft": onward[::-1] if self.is_open else [self.place],
        }[key]
        self.place, self.is_open = (places or [self.place])[0], bool(places)


def stored(folder, pile):
    """Return the record's mark for each place in the pile. Answers marked together must agree."""
    marks = {
        answer: Meant(m.marked, m.items, m.adjustment, tuple(m.comment.split()), m.flagged)
        for answer, m in marks_of(folder).items()
    }
    return [mark for answers in pile for mark in {marks[answer] for answer in answers}]


@pytest.mark.parametrize("seed", range(1, 4))
def test_the_record_gets_what_the_marker_meant(page, folder, ann, seed):
    rng, pile = random.Random(seed), ann.pile()
    model, network, is_stuck = Model(len(pile)), "up", False
    page.evaluate(NETWORK, seed)
    for step in range(STEPS):
        roll = rng.random()
        if roll < (0.08 if network == "up" else 0.25):
            expect(page.locator("#work")).to_have_attribute("aria-busy", str(is_stuck).lower())
            network = rng.choice(["down", "deaf"]) if network == "up" else "up"
            page.evaluate("(state) => (window.network = state)", network)
            if network == "up":
                page.wait_for_function(SETTLED, polling=20)
                is_stuck = False
        elif roll > 0.96 and model.is_open and not is_stuck:
            expect(page.locator("#work")).to_have_attribute("aria-busy", "false")
            page.reload()
            page.evaluate(NETWORK, seed)
            model.earlier, network = [], "up"
        elif roll > 0.75:
            key, text = rng.choice([("c", f" word{step}"), ("p", rng.choice(["1", "2", "-1"]))])
            page.keyboard.press(key)
            page.keyboard.press("Control+End" if key == "c" else "Control+a")
            rng.choice(
                [page.keyboard.type, page.keyboard.insert_text]
                if key == "c"
                else [page.keyboard.insert_text]
            )(text)
            page.keyboard.press("Escape")
            if not is_stuck:
                model.fill(key, text)
        else:
            key = rng.choice([*"1122a0xfuu", *MOVES])
            page.keyboard.press(key)
            if not is_stuck:
                model.press(key)
            if key in MOVES and network != "up":
                expect(page.locator("#trouble")).to_be_visible()
                is_stuck = True
        if "✓ Saved" in page.inner_text("#status"):
            assert stored(folder, pile) == model.marks, f"at step {step}"
    page.evaluate("window.network = 'up'")
    page.wait_for_function(SETTLED, polling=20)
    assert stored(folder, pile) == model.marks
