"""Write the zip to upload: the notebook without what we drew in it, and the files that it needs."""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from shared.desk.files import write_whole
from shared.desk.saved import SavedNotebook
from shared.notebook.cells import Json, as_dict, as_dicts, as_text
from shared.notebook.markup import markdown_contents
from shared.notebook.parts import MAX_PICTURES_MB, without_inline_pictures
from shared.notebook.pictures import media_type
from shared.notebook.tags import Role

# Gradescope's viewer hides a notebook of more than about 1 MB.
MAX_PROVIDED_OUTPUT = 10_000  # characters in one output of a provided cell
LEFT_OUT = "[Left out of the upload, to keep it small. Run the cell to see it.]"


def upload_files(saved: SavedNotebook, own_files: Iterable[Path]) -> dict[str, bytes]:
    """Return the zip's files by name. The notebook comes first, under the unit's name."""
    folder = saved.path.parent
    files = {path.as_posix(): (folder / path).read_bytes() for path in sorted(own_files)}
    provided = {m.cell.number for m in saved.matched if m.untouched and m.role is Role.PROVIDED}
    answers = {m.cell.number for m in saved.matched if m.role is Role.WRITTEN}
    cells = []
    for cell in saved.cells:
        stored = dict(cell.stored)
        is_prose = cell.kind != "code" or cell.source.lstrip().startswith("%%markdown")
        if cell.number in provided and "outputs" in stored:
            stored["outputs"] = [_slimmed(output) for output in as_dicts(stored["outputs"])]
        elif is_prose or cell.number in answers:
            stored["source"] = _take_pictures(cell.source, folder, files).splitlines(keepends=True)
        cells.append(stored)
    metadata = {k: v for k, v in as_dict(saved.stored.get("metadata")).items() if k != "widgets"}
    notebook = json.dumps({**saved.stored, "cells": cells, "metadata": metadata}, indent=1)
    name = f"{saved.handout.unit}.ipynb"
    return {name: notebook.encode()} | {n: content for n, content in files.items() if n != name}


def write_zip(path: Path, files: dict[str, bytes]) -> None:
    """Write the files as a zip. An earlier zip stays until the new one is whole."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    write_whole(path, content.getvalue())


def _slimmed(output: Json) -> Json:
    data = as_dict(output.get("data"))
    is_text = all(kind.startswith("text/") for kind in data)
    if is_text and len(json.dumps(output)) <= MAX_PROVIDED_OUTPUT:
        return output
    plain = as_text(data.get("text/plain"))
    is_table = is_text and 0 < len(plain) <= MAX_PROVIDED_OUTPUT
    slim = {"text/plain": plain if is_table else LEFT_OUT}
    return {"output_type": "display_data", "metadata": {}, "data": slim}


def _take_pictures(text: str, folder: Path, files: dict[str, bytes]) -> str:
    """Add the pictures that some Markdown links to to `files`, and return that Markdown.

    A picture from outside the notebook's folder gets a place, and a link, within the zip.
    """
    for link in markdown_contents(without_inline_pictures(text)[0]).pictures:
        path = Path(os.path.normpath(link.replace("\\", "/")))
        if content := _picture(folder / path):
            name = path.as_posix()
            if path.anchor or any(part.startswith(".") for part in path.parts):
                name = f"linked/{hashlib.sha256(content).hexdigest()[:16]}{path.suffix}"
                for spelling in (link, link.replace(" ", "%20"), quote(link)):
                    text = text.replace(spelling, name)
            files[name] = content
    return text


def _picture(path: Path) -> bytes | None:
    try:
        if not path.is_file() or path.stat().st_size > MAX_PICTURES_MB * 1_000_000:
            return None
        content = path.read_bytes()
    except OSError:
        return None
    return content if media_type(content) else None
