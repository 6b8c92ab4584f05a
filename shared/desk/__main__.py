"""Do what the notebook's last cell does, from a terminal: python -m shared.desk [NOTEBOOK]"""

import argparse
import sys
from pathlib import Path

from shared.desk.export import export_from_terminal
from shared.feedback.suite import Suite, kit_folder

parser = argparse.ArgumentParser(description="Check a saved notebook, and write the zip to upload.")
parser.add_argument("notebook", nargs="?", type=Path)
chosen = parser.parse_args().notebook
try:
    suite = Suite(kit_folder())
except FileNotFoundError as error:
    sys.exit(str(error))
sys.exit(0 if export_from_terminal(suite, chosen) else 1)
