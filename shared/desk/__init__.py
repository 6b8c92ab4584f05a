"""The student's desk: checks in the notebook, and the zip to hand in."""

from shared.desk.checker import Checker

__all__ = ["Checker"]
