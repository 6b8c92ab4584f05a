"""The zip to upload: the notebook without what we drew in it, and the files that it needs."""

import hashlib
import json
import os
import zipfile
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from shared.desk.saved import Saved
from shared.notebook.handout import Role
from shared.notebook.handout.document import Json, table, tables, text_of
from shared.notebook.written.pictures import MAX_PICTURES_MB, kind_of, linked_files

MAX_PROVIDED_OUTPUT = 10_000  # characters in one output of a provided cell
LEFT_OUT = "[Left out of the upload, to keep it small. Run the cell to see it.]"


def upload_files(saved: Saved, own_files: Iterable[Path]) -> dict[str, bytes]:
    """By name in the zip. The notebook comes first, under the unit's name."""
    folder = saved.path.parent
    files = {path.as_posix(): (folder / path).read_bytes() for path in sorted(own_files)}
    cells = []
    for cell, match in saved.matched:
        stored = dict(cell.stored)
        is_prose = cell.kind != "code" or cell.source.lstrip().startswith("%%markdown")
        if match and match.untouched and match.role is Role.PROVIDED and "outputs" in stored:
            stored["outputs"] = [_slimmed(output) for output in tables(stored["outputs"])]
        elif is_prose or (match and match.role is Role.WRITTEN):
            stored["source"] = _take_pictures(cell.source, folder, files).splitlines(keepends=True)
        cells.append(stored)
    metadata = {k: v for k, v in table(saved.notebook.get("metadata")).items() if k != "widgets"}
    notebook = json.dumps({**saved.notebook, "cells": cells, "metadata": metadata}, indent=1)
    name = f"{saved.handout.unit}.ipynb"
    return {name: notebook.encode()} | {n: content for n, content in files.items() if n != name}


def write_zip(path: Path, files: dict[str, bytes]) -> None:
    """An earlier zip stays until the new one is whole."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _slimmed(output: Json) -> Json:
    is_text = all(kind.startswith("text/") for kind in table(output.get("data")))
    if is_text and len(json.dumps(output)) <= MAX_PROVIDED_OUTPUT:
        return output
    plain = text_of(table(output.get("data")).get("text/plain"))
    is_table = is_text and 0 < len(plain) <= MAX_PROVIDED_OUTPUT
    data = {"text/plain": plain if is_table else LEFT_OUT}
    return {"output_type": "display_data", "metadata": {}, "data": data}


def _take_pictures(text: str, folder: Path, files: dict[str, bytes]) -> str:
    """Add the linked pictures to `files`. One from another folder gets a link within the zip."""
    for link in linked_files(text):
        for spelling in (link, unquote(link)):
            path = Path(os.path.normpath(spelling.replace("\\", "/")))
            if content := _picture(folder / path):
                name = path.as_posix()
                if path.anchor or any(part.startswith(".") for part in path.parts):
                    name = f"linked/{hashlib.sha256(content).hexdigest()[:16]}{path.suffix}"
                    text = text.replace(link, name)
                files[name] = content
                break
    return text


def _picture(path: Path) -> bytes | None:
    try:
        if not path.is_file() or path.stat().st_size > MAX_PICTURES_MB * 1_000_000:
            return None
        content = path.read_bytes()
    except OSError:
        return None
    return content if kind_of(content) else None
