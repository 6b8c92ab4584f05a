"""Replace a folder's provided files, after a backup, and carry the work into the new notebook."""

import json
import shutil
from filecmp import cmp
from itertools import count
from pathlib import Path

from shared.desk.kernel import say
from shared.desk.saved import Copies, Saved, Unusable
from shared.desk.update.merge import merge
from shared.notebook.handout import Handout
from shared.notebook.handout.editions import MANIFEST, stamps_in

# A module left over from an earlier zip could hide a new one, so these are replaced whole.
_OURS_ALONE = ("shared", "tests")
_BESIDE_THE_STUDENTS = ("data", "README.md", "requirements.txt", "start.py")


def update_folder(folder: Path, new_kit: Path) -> None:
    """If both are one folder, only its notebooks are brought up to date."""
    handout = _known_to_both(folder, new_kit)
    if not new_kit.samefile(folder) and any(
        saved.work for saved in Copies.in_folder(new_kit, handout).readable
    ):
        raise Unusable(
            f"{new_kit} has work in it. Run the update in the folder that has your work, and name "
            "the corrected zip."
        )
    copies = Copies.in_folder(folder, handout)
    outdated = [saved for saved in copies.readable if not _is_current(saved)]
    merged = {saved.path: merge(saved) for saved in outdated}
    new_files, old_files = _provided_files(new_kit), _provided_files(folder)
    changed = [
        n for n in new_files if n not in old_files or not cmp(folder / n, new_kit / n, False)
    ]
    gone = [n for n in old_files - new_files if n.parts[0] in _OURS_ALONE]
    stub = Path(f"{handout.unit}.ipynb")
    lacks_notebook = not (copies.readable or (folder / stub).exists()) and (new_kit / stub).exists()
    for problem in copies.problems.values():
        say(f"{problem} It is left as it is.")
    if not (merged or changed or gone or lacks_notebook):
        say("This folder is up to date.")
        return

    backup = next(path for n in count(1) if not (path := folder / f"backup-{n}").exists())
    for saved in outdated:
        _write(backup / f"{saved.path.stem}-before-update.ipynb", saved.content)
    for name in {*changed, *gone} & old_files:
        _write(backup / "files" / name, (folder / name).read_bytes())
    for path, (notebook, notes) in merged.items():
        _write(path, f"{json.dumps(notebook, indent=1)}\n".encode())
        say(f"{path.name} is updated, and has your work in it.")
        for note in notes:
            say(note, indent="  ")
    if lacks_notebook:
        shutil.copyfile(new_kit / stub, folder / stub)
    for name in gone:
        (folder / name).unlink()
    for name in changed:
        _write(folder / name, (new_kit / name).read_bytes())
    _remove_leftovers(folder)
    if changed or gone:
        say(f"{len(changed) + len(gone)} provided files are updated.")
    if backup.exists():
        say(f"All that was replaced is kept in {backup.name}/.")
    say("If the notebook is open, choose File, Reload Notebook from Disk. Then restart the kernel.")


def _known_to_both(folder: Path, new_kit: Path) -> Handout:
    """The new handout, with the one that the folder's notebook came from among its editions."""
    new = Handout.load(new_kit)
    if not (folder / MANIFEST).is_file():
        return new
    old = Handout.load(folder)
    if old.unit != new.unit:
        raise Unusable(f"That zip is {new.unit}'s, and {folder} is {old.unit}'s folder.")
    return Handout(new.unit, [*new.editions, *old.editions])


def _is_current(saved: Saved) -> bool:
    return saved.handout.current.stamp in stamps_in(cell.source for cell in saved.cells)


def _provided_files(kit: Path) -> set[Path]:
    tops = [kit / name for name in (*_OURS_ALONE, *_BESIDE_THE_STUDENTS)]
    paths = [path for top in tops for path in [top, *top.rglob("*")] if path.is_file()]
    return {path.relative_to(kit) for path in paths if "__pycache__" not in path.parts}


def _write(path: Path, content: bytes) -> None:
    """The file is whole at every moment."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def _remove_leftovers(folder: Path) -> None:
    """Compiled modules and emptied packages, which Python might still import."""
    for top in _OURS_ALONE:
        for path in sorted((folder / top).rglob("*"), reverse=True):
            if path.name == "__pycache__" or (path.is_dir() and not any(path.iterdir())):
                shutil.rmtree(path)
