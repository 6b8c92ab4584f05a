"""A module here, named after a library, does the one-time work that each fork would do again."""

from pathlib import Path


def warm_ups(libraries: list[str]) -> list[str]:
    """Return the modules to import for these libraries."""
    folder = Path(__file__).parent
    return [f"{__name__}.{name}" for name in libraries if (folder / f"{name}.py").is_file()]
