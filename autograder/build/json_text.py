"""Write JSON that reads well in a diff."""

import json
from typing import Any


def json_bytes(data: Any, levels: int = 1) -> bytes:
    return f"{_spread(data, levels, '')}\n".encode()


def _spread(data: Any, levels: int, indent: str) -> str:
    """Return JSON with a line for each item of the top `levels`, so a diff shows a case a line."""
    if not levels or not data or not isinstance(data, dict | list):
        return json.dumps(data)
    keys = [f"{json.dumps(key)}: " if isinstance(data, dict) else "" for key in data]
    items = data.values() if isinstance(data, dict) else data
    inner = indent + " "
    lines = [inner + k + _spread(v, levels - 1, inner) for k, v in zip(keys, items, strict=True)]
    opener, closer = "{}" if isinstance(data, dict) else "[]"
    return f"{opener}\n" + ",\n".join(lines) + f"\n{indent}{closer}"
