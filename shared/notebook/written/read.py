"""From a notebook's file to its written answers."""

import json
from importlib.util import decode_source

from shared.notebook.handout import Handout, Role, saved_cells
from shared.notebook.handout.document import table
from shared.notebook.handout.marks import opening
from shared.notebook.written.outputs import added_cell
from shared.notebook.written.pictures import Album, ReadFile, without_pictures
from shared.notebook.written.pieces import script_prose
from shared.notebook.written.places import Place, find_places
from shared.notebook.written.record import Stray, WrittenAnswer
from shared.notebook.written.strays import Prose

MAX_CHARACTERS = 50_000  # of an answer's words
MAX_ADDED_CELLS = 30  # under one question
MAX_STRAY_CHARACTERS = 20_000  # of the text from elsewhere, and again of the notes
MAX_DOUBTS = 10


def answers_in(content: bytes, handout: Handout, beside: ReadFile) -> dict[str, WrittenAnswer]:
    """`content` is a notebook or a script that is known to be readable."""
    try:
        cells = saved_cells(table(json.loads(content)))
    except ValueError:
        cells = script_prose(decode_source(content))
    prompts = {cell.key: cell.source for cell in handout.current.cells if cell.role is Role.PROMPT}
    optional = [key for key, prompt in prompts.items() if "(optional" in opening(prompt)]
    places = find_places(cells, handout.edition_of(cells), handout.unit, list(prompts), optional)
    for key, place in places.items():
        if not place.is_found and not place.texts and key not in optional:
            place.doubts.append("The notebook has neither this question nor a cell for its answer.")
    return {key: _answer(place, Album(beside)) for key, place in places.items()}


def _answer(place: Place, album: Album) -> WrittenAnswer:
    doubts = list(place.doubts)
    text = "\n\n".join(
        album.take_from_text(text, table(cell.stored.get("attachments")))
        for cell, text in place.texts
    )
    if len(text) > MAX_CHARACTERS:
        doubts.append(f"It is cut after {MAX_CHARACTERS:,} of its {len(text):,} characters.")
    if len(place.code) > MAX_ADDED_CELLS:
        doubts.append(f"Only {MAX_ADDED_CELLS} of its {len(place.code)} code cells are shown.")
    cells = tuple(added_cell(cell, album) for cell in place.code[:MAX_ADDED_CELLS])
    strays, notes = _strays(place.strays, album), _strays(place.notes, None)
    return WrittenAnswer(
        question=place.key,
        text=text[:MAX_CHARACTERS],
        pictures=tuple(album.pictures.values()),
        cells=cells,
        strays=strays,
        notes=notes,
        doubts=tuple(dict.fromkeys([*doubts, *album.problems]))[:MAX_DOUBTS],
    )


def _strays(found: list[Prose], album: Album | None) -> tuple[Stray, ...]:
    """With no album, pictures are left in the notebook."""
    strays: list[Stray] = []
    room = MAX_STRAY_CHARACTERS
    for prose in found:
        attachments = table(prose.cell.stored.get("attachments"))
        text = (
            album.take_from_text(prose.text, attachments) if album else without_pictures(prose.text)
        )
        if len(text) > room:
            rest = "[This and any further text from elsewhere goes on in the notebook]"
            return (*strays, Stray(prose.cell.number, f"{text[: max(room, 0)]}\n\n{rest}"))
        strays.append(Stray(prose.cell.number, text))
        room -= len(text) + 100  # so that a flood of tiny cells ends too
    return tuple(strays)
