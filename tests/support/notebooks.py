"""Edit a notebook as a student would."""

import io
import json
import zipfile
from textwrap import dedent, indent


class Notebook:
    def __init__(self, content):
        self.data = json.loads(content)
        self.cells = self.data["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])

    def __bytes__(self):
        return json.dumps(self.data, indent=1).encode()

    def cell(self, text):
        return next(cell for cell in self.cells if text in cell["source"])

    def answer(self, name):
        return self.cell(f"def {name}(")

    def number(self, cell):
        return self.cells.index(cell) + 1

    def add(self, source, at=None, kind="code"):
        cell = {"cell_type": kind, "metadata": {}, "source": dedent(source).strip("\n")}
        cell |= {"outputs": [], "execution_count": None} if kind == "code" else {}
        cell["id"] = f"added-{len(self.cells)}"
        self.cells.insert(len(self.cells) if at is None else at, cell)
        return self

    def rewrite(self, name, source):
        """Put `source` in place of the function, and keep the helpers above it."""
        cell = self.answer(name)
        cell["source"] = cell["source"].partition(f"def {name}(")[0] + dedent(source).strip("\n")
        return self

    def start_with(self, name, statements):
        """Run `statements` in the answer, before its right code."""
        cell = self.answer(name)
        head, marker, body = cell["source"].partition(f"def {name}(")
        signature, docstring, rest = body.split('"""', 2)
        added = indent(dedent(statements).strip("\n"), "    ")
        cell["source"] = f'{head}{marker}{signature}"""{docstring}"""\n{added}{rest}'
        return self

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(self))
        return path


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else bytes(content))
    return buffer.getvalue()
