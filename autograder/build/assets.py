"""Compute the data that a unit's assets.py makes at build time."""

from autograder.build.cache import CacheEntry
from autograder.build.fingerprints import OtherFiles, digest_of
from autograder.build.imports import reached_from
from autograder.build.output import Files, folder_files
from autograder.course import BUNDLED
from autograder.errors import FairlabError
from autograder.units.importing import authored_code, import_authored, place_of, under_its_own_name
from autograder.units.unit import Unit
from autograder.vectors import vectors_fingerprint
from shared.embeddings import Embedding


def data_files(
    unit: Unit, vectors: Embedding | None, other_files: OtherFiles | None = None
) -> Files:
    """Return what goes into the zips' data/ folder, from the cache if no input has changed."""
    if not (unit.folder / "assets.py").is_file():
        return {}
    other_files = other_files or OtherFiles(unit.source.root)
    key = digest_of(
        inputs_of(unit, [f"solutions.{unit.name}.assets"]), vectors_fingerprint(vectors)
    )
    entry = CacheEntry(unit.name, "data", key, other_files)
    if (files := entry.load()) is None:
        with other_files.watching():
            files = _computed(unit, vectors)
        entry.store(files)
    return files


def _computed(unit: Unit, vectors: Embedding | None) -> Files:
    root, package = unit.source.root, f"solutions.{unit.name}"
    with under_its_own_name(root, package), authored_code(f"computing {unit.name}'s data"):
        module = import_authored(root, f"{package}.assets")
        files = {f"data/{name}": data for name, data in dict(module.build_assets(vectors)).items()}
    for name, data in files.items():
        if not isinstance(data, bytes | bytearray | memoryview):
            raise FairlabError(
                f"{place_of(module.build_assets)}: build_assets gives a {type(data).__name__} for "
                f"{name}, and must give bytes. For text, add `.encode()`."
            )
    return files


def inputs_of(unit: Unit, modules: list[str]) -> Files:
    """Return the code that these modules import, and the data files in that code's packages."""
    files = folder_files(BUNDLED / "shared", "shared")
    for root in dict.fromkeys([BUNDLED, unit.source.root]):
        files |= folder_files(root / "solutions", "solutions")
        files |= folder_files(root / "autograder/questions", "autograder/questions")
    reached = reached_from(modules, files)
    code = {f"{name.replace('.', '/')}{end}" for name in reached for end in (".py", "/__init__.py")}
    folders = tuple(f"{'/'.join(name.split('/')[:2])}/" for name in code & files.keys())
    return {
        name: content
        for name, content in files.items()
        if name in code
        or (name.startswith(folders) and not name.endswith((".py", "/written.toml")))
    }
