"""Update a folder. `start.py update` runs, in the new kit: python -m shared.desk.update FOLDER"""

import sys
from pathlib import Path

from shared.desk.saved import Unusable
from shared.desk.update.folder import update_folder

try:
    update_folder(Path(sys.argv[1]), new_kit=Path.cwd())
except Unusable as problem:
    sys.exit(f"{problem} Nothing was changed.")
except OSError as error:
    sys.exit(f"The update stopped: {error}. Your work is kept. Mend that, and run it again.")
