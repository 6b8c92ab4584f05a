"""Run a unit's solution notebook in its unzipped student zip, as Run All would."""

import io
import os
import subprocess
import tempfile
import zipfile

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from autograder.build.command import BuiltUnit
from autograder.errors import FairlabError

MAX_CELL_SECONDS = 900
QUOTED_LINES = 8


def run_solution(unit: BuiltUnit) -> NotebookNode:
    """Return the solution with its outputs. Raise FairlabError at the first cell that fails."""
    notebook: NotebookNode = nbformat.reads(unit.solution.decode(), 4)
    with tempfile.TemporaryDirectory(prefix="fairlab-") as folder:
        zipfile.ZipFile(io.BytesIO(unit.student_zip)).extractall(folder)
        client = NotebookClient(
            notebook, timeout=MAX_CELL_SECONDS, allow_errors=True, coalesce_streams=True
        )
        client.km = client.create_kernel_manager()
        # With no folder to look in, "python3" is this Python, whatever kernels the user has.
        client.km.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
        variables = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with client.setup_kernel(cwd=folder, env=variables, cleanup_kc=True, **quiet):
            for index, cell in enumerate(notebook.cells[:-1]):  # the last cell hands in
                if failure := _run_cell(client, cell, index):
                    quoted = "\n".join(f"    {x}" for x in cell.source.split("\n")[:QUOTED_LINES])
                    raise FairlabError(
                        f"The solution of {unit.name} fails at cell {index + 1}, so nothing was "
                        f"written. {failure}\nThe cell begins:\n{quoted}"
                    )
    return notebook


def _run_cell(client: NotebookClient, cell: NotebookNode, index: int) -> str | None:
    """Run one cell, and return why it failed, if it did."""
    try:
        client.execute_cell(cell, index)
    except CellTimeoutError:
        return f"It ran for over {MAX_CELL_SECONDS} seconds."
    except DeadKernelError:
        return "Python stopped, perhaps for lack of memory."
    # The kernel's reply would not tell: the desk keeps a provided cell from stopping Run All.
    errors = (output for output in cell.get("outputs", []) if output.output_type == "error")
    return next((f"{error.ename}: {error.evalue}" for error in errors), None)
