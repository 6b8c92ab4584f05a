"""The student's desk: checks in the notebook, the zip to hand in, and updates of the folder."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from shared.desk.checker import Checker

__all__ = ["Checker"]


def __getattr__(name: str) -> Any:
    """Import the checker late: it needs NumPy, and an update runs before that is installed."""
    if name != "Checker":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from shared.desk.checker import Checker

    return Checker
