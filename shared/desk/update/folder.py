"""Replace a folder's provided files, after a backup, and carry the work into the new notebook."""

import hashlib
import json
import shutil
from itertools import count
from pathlib import Path

from shared.desk import checksums
from shared.desk.files import write_whole
from shared.desk.kernel import say
from shared.desk.saved import Copies, SavedNotebook, Unusable
from shared.desk.update.merge import merge
from shared.notebook import released, tags
from shared.notebook.handout import MANIFEST, Handout
from shared.notebook.tags import Role

# A module left over from an earlier zip could hide a new one, so these are replaced whole.
REPLACED_WHOLE = ("shared", "tests")
_BESIDE_THE_STUDENTS = ("data", "README.md", "requirements.txt", "start.py")
# A zip has no date, so that builds can be reproduced. The folder lists those that it has left.
_REPLACED_ZIPS = ".replaced-zips"
# On a hub, a pull replaces the manifest before an update can read it. Those it replaced are here.
EARLIER_VERSIONS = ".earlier-versions"


def update_folder(folder: Path, new_kit: Path) -> None:
    """Update `folder` from an unzipped student zip. If they are one, update only its notebooks."""
    handout = _known_to_both(folder, new_kit)
    if not new_kit.samefile(folder):
        _check_is_a_correction(folder, new_kit, handout)
    copies = Copies.in_folder(folder, handout)
    merged = {saved: merge(saved) for saved in copies.readable if not _is_current(saved)}
    new_files, old_files = _provided_files(new_kit), _provided_files(folder)
    changed = [name for name, digest in new_files.items() if old_files.get(name) != digest]
    gone = [name for name in old_files.keys() - new_files.keys() if name.parts[0] in REPLACED_WHOLE]
    stub = Path(f"{handout.unit}.ipynb")
    lacks_notebook = not (copies.readable or (folder / stub).exists()) and (new_kit / stub).exists()
    for problem in copies.problems:
        say(f"{problem} It is left as it is.")
    if not (merged or changed or gone or lacks_notebook):
        say("This folder is up to date.")
        return

    backup = next(path for n in count(1) if not (path := folder / f"backup-{n}").exists())
    for saved in merged:
        write_whole(backup / f"{saved.path.stem}-before-update.ipynb", saved.content)
    for name in {*changed, *gone} & old_files.keys():
        write_whole(backup / "files" / name, (folder / name).read_bytes())
    replaced = {*_replaced_zips(folder), _zip_digest(folder)} - {_zip_digest(new_kit)}
    write_whole(folder / _REPLACED_ZIPS, "\n".join(sorted(replaced)).encode())
    for saved, (notebook, changes) in merged.items():
        write_whole(saved.path, f"{json.dumps(notebook, indent=1)}\n".encode())
        say(f"{saved.path.name} is updated, and has your work in it.")
        for change in changes:
            say(str(change), indent="  ")
    if lacks_notebook:
        shutil.copyfile(new_kit / stub, folder / stub)
    for name in gone:
        (folder / name).unlink()
    for name in changed:
        write_whole(folder / name, (new_kit / name).read_bytes())
    _remove_leftovers(folder)
    if changed or gone:
        say(f"{len(changed) + len(gone)} provided files are updated.")
    if backup.exists():
        say(f"All that was replaced is kept in {backup.name}/.")
    say("If the notebook is open, choose File, Reload Notebook from Disk. Then restart the kernel.")


def _known_to_both(folder: Path, new_kit: Path) -> Handout:
    """Return the new handout, with the version that the folder's notebook came from added."""
    new = Handout.load(new_kit)
    if not (folder / MANIFEST).is_file():
        return new
    old = Handout.load(folder)
    if old.unit != new.unit:
        raise Unusable(f"That zip is {new.unit}'s, and {folder} is {old.unit}'s folder.")
    manifests = sorted((folder / EARLIER_VERSIONS).glob("*.json"))
    earlier = (released.version_in(json.loads(path.read_bytes())) for path in manifests)
    return Handout(new.unit, [*new.versions, old.current, *earlier])


def _check_is_a_correction(folder: Path, new_kit: Path, handout: Handout) -> None:
    if any(saved.answer_count for saved in Copies.in_folder(new_kit, handout).readable):
        raise Unusable(
            f"{new_kit} has work in it. Run the update in the folder that has your work, and name "
            "the corrected zip."
        )
    if _zip_digest(new_kit) in _replaced_zips(folder) - {_zip_digest(folder)}:
        raise Unusable(
            "That zip is older than this folder, which was updated from it before. If your course "
            f"has gone back to it, delete the file {_REPLACED_ZIPS} and run the update again."
        )


def _is_current(saved: SavedNotebook) -> bool:
    """Return True if a notebook has the current questions, and states the current due time."""
    current = saved.handout.current
    if saved.handout.is_outdated(cell.source for cell in saved.cells):
        return False
    # An id holds the digest of the cell as it was handed out.
    kept = {text for c in saved.cells for text in (tags.digest(c.source), c.id.rpartition("-")[2])}
    prose = (
        cell for cell in current.cells if cell.kind != "code" and cell.role is not Role.WRITTEN
    )
    return all(cell.digest in kept for cell in prose)


def _provided_files(kit: Path) -> dict[Path, str]:
    """Return the digest of each file that a student zip brings, but for the notebook."""
    tops = [kit / name for name in (*REPLACED_WHOLE, *_BESIDE_THE_STUDENTS)]
    paths = [path for top in tops for path in [top, *top.rglob("*")] if path.is_file()]
    return {
        path.relative_to(kit): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in paths
        if "__pycache__" not in path.parts
    }


def _zip_digest(kit: Path) -> str:
    """Return a digest of the notebook, cases and library of the zip that a folder came from."""
    paths = [*sorted(kit.glob("tests/cases/*.*")), *kit.glob(checksums.FILE)]
    ours = (path for path in paths if not path.name.startswith("."))
    return hashlib.sha256(b"".join(path.read_bytes() for path in ours)).hexdigest()


def _replaced_zips(folder: Path) -> set[str]:
    path = folder / _REPLACED_ZIPS
    return set(path.read_text(errors="replace").split()) if path.is_file() else set()


def _remove_leftovers(folder: Path) -> None:
    """Remove compiled modules and emptied packages, which Python might still import."""
    for top in REPLACED_WHOLE:
        for path in sorted((folder / top).rglob("*"), reverse=True):
            if path.name == "__pycache__" or (path.is_dir() and not any(path.iterdir())):
                shutil.rmtree(path)
