"""Tell whether a student has changed `shared`, which the grader takes from its own copy."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

FILE = "shared/checksums.json"


def checksums(files: Mapping[str, bytes]) -> dict[str, str]:
    """Return a digest of each module. Line ends do not count, since git may change those."""
    return {
        name: hashlib.sha256(b"\n".join(content.splitlines())).hexdigest()[:12]
        for name, content in sorted(files.items())
        if name.endswith(".py")
    }


def changed_modules(kit: Path) -> list[str]:
    """Return the modules of `shared` that were edited or added."""
    if not (kit / FILE).is_file():
        return []
    shipped = json.loads((kit / FILE).read_bytes())
    paths = (path.relative_to(kit) for path in (kit / "shared").rglob("*.py"))
    shown = (path for path in paths if not any(part.startswith(".") for part in path.parts))
    now = checksums({path.as_posix(): (kit / path).read_bytes() for path in shown})
    return [name for name, checksum in now.items() if shipped.get(name) != checksum]
