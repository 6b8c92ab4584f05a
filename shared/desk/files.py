"""Write a file in a student's folder."""

from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that it is whole at every moment: first the old one, and then the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
