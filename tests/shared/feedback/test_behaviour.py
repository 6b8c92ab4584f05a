"""Objects are judged by what each step gave at the time."""

import numpy as np

from shared.feedback.behaviour import Step
from tests.support.asking import question, told, verdict_of

STEPS = (Step("move", (np.array([1.0, 2.0]),)), Step("move", (np.array([10.0, 20.0]),)))


class InPlace:
    def __init__(self, start):
        self.place = np.full(2, start)

    def move(self, by):
        self.place += by
        return self.place


class Anew(InPlace):
    def move(self, by):
        self.place = self.place + by
        return self.place


class Spoiling(InPlace):
    def move(self, by):
        by += self.place
        self.place = by
        return by


def test_a_later_step_does_not_rewrite_an_earlier_result():
    for reference, answer in ((InPlace, Anew), (Anew, InPlace)):
        cases = question(reference, (0.5,), steps=STEPS)
        assert cases.cases[0].expected["move (step 1)"].tolist() == [1.5, 2.5]
        assert verdict_of(cases, answer).passed


def test_the_class_in_place_of_an_object_is_said_to_be_one():
    cases = question(lambda start: Anew(start), (0.5,), steps=STEPS)
    assert "the class `Anew` itself" in told(cases, lambda start: Anew)


def test_a_typo_in_a_property_is_not_called_a_missing_property():
    class Mistyped(InPlace):
        @property
        def move(self):
            return self.plaice

    text = told(question(Anew, (0.5,), steps=STEPS), Mistyped)
    assert "plaice" in text and "does not have" not in text


def test_a_step_that_changes_its_argument_is_named():
    cases = question(Anew, (0.5,), steps=STEPS)
    assert "changes the argument of move." in told(cases, Spoiling)


def test_returning_the_object_itself_is_required_only_where_it_is_asked_for():
    class Chained(InPlace):
        def move(self, by):
            super().move(by)
            return self

    for asks in (False, True):
        steps = (Step("move", (1.0,), {"returns_self": asks}, is_compared=False), Step("place"))
        cases = question(Chained, (0.5,), steps=steps)
        assert verdict_of(cases, Chained).passed
        assert ("Is `return self` missing?" in told(cases, InPlace)) == asks
