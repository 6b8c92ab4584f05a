"""Tell the statements that came with the notebook from the student's own."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from shared.execution.parse import Parsed, parse
from shared.feedback.suite import Suite

# Zips of format 1 list no digests, and their notebooks may be handed in to a later zip.
_OF_FORMAT_1 = Path(__file__).with_name("provided_in_format_1.txt")


def digest(statement: str) -> str:
    """It leaves out what a code formatter may change."""
    bare = re.sub(r"""[\s'",()]""", "", statement)
    return hashlib.sha256(bare.encode(errors="replace")).hexdigest()[:12]


def digests(cells: Iterable[str]) -> list[str]:
    """What unit.json lists as "provided", from the sources of the provided cells."""
    pieces = (piece for source in cells for piece in parse(source))
    return sorted({digest(piece.text) for piece in pieces if isinstance(piece, Parsed)})


def provided_digests(suite: Suite) -> frozenset[str]:
    listed = suite.read("unit.json").get("provided", [])
    imports = map(digest, suite.imports.values())
    return frozenset([*listed, *imports, *_OF_FORMAT_1.read_text(encoding="utf-8").split()])
