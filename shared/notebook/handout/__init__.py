"""The handout: the notebook as it was handed out, and which of a student's cells come from it.

Only the standard library is used here, since a folder can be updated before anything is installed.
"""

from shared.notebook.handout.document import SavedCell, saved_cells
from shared.notebook.handout.editions import Edition, Handout, Original
from shared.notebook.handout.marks import Role
from shared.notebook.handout.recognise import Match, recognise

__all__ = [
    "Edition",
    "Handout",
    "Match",
    "Original",
    "Role",
    "SavedCell",
    "recognise",
    "saved_cells",
]
