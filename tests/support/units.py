"""The bundled units, loaded once in each test process."""

from functools import cache

from autograder.course import BUNDLED, open_course
from autograder.units.load import load_unit


@cache
def bundled(name):
    return load_unit(open_course(BUNDLED).with_seed("the-same-seed-in-every-clone"), name)
