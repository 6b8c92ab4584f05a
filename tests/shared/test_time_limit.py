"""The limit on CPU time in this process, with a timer and, as on Windows, without."""

import signal
import time
from contextlib import suppress

import pytest

from shared.time_limit import TooSlow, time_limit


@pytest.fixture(params=["timer", "thread"], autouse=True)
def system(request, monkeypatch):
    if request.param == "thread":
        monkeypatch.delattr(signal, "setitimer")


def spin():
    while True:
        with suppress(Exception):
            sum(range(100))


def test_an_endless_loop_is_stopped():
    with pytest.raises(TooSlow), time_limit(0.01):
        spin()


def test_sleep_does_not_count():
    with time_limit(0.2):
        time.sleep(0.3)
        woke = True
    assert woke


def test_an_outer_limit_outlives_an_inner_one():
    with pytest.raises(TooSlow), time_limit(0.05):
        with time_limit(60):
            pass
        spin()
