"""Keep the slow parts of a build, each under a digest of all that it was made from."""

import io
import json
import os
import zipfile
from contextlib import suppress

from autograder.build.fingerprints import OtherFiles, digest_of, installed_versions
from autograder.build.output import Files, cache_folder, zip_bytes
from autograder.files import write_atomically

KEPT_VERSIONS = 8  # of each part of each unit
_OTHER_FILES = "other-files.json"


class CacheEntry:
    """One stored part of a unit's build.

    It is found only while `key`, the installed packages and the other files that the unit's code
    read are all as they were when it was stored.
    """

    def __init__(self, unit: str, part: str, key: str, other_files: OtherFiles) -> None:
        name = digest_of({}, key, installed_versions())
        self._path = cache_folder() / unit / part / f"{name}.zip"
        self._other_files = other_files

    def load(self) -> Files | None:
        try:
            with zipfile.ZipFile(io.BytesIO(self._path.read_bytes())) as archive:
                files = {name: archive.read(name) for name in archive.namelist()}
            is_current = self._other_files.are_unchanged(json.loads(files.pop(_OTHER_FILES)))
        except (OSError, KeyError, zipfile.BadZipFile):
            return None
        with suppress(OSError):
            self._path.touch()  # so that those unused the longest are dropped first
        return files if is_current else None

    def store(self, files: Files) -> None:
        """Store `files` for their owner alone, since they may hold answers and hidden cases."""
        digests = json.dumps(self._other_files.digests()).encode()
        content = zip_bytes(files | {_OTHER_FILES: digests}, zipfile.ZIP_STORED)
        with suppress(OSError):  # a cache that cannot be written only costs time
            write_atomically(self._path, content, private=True)
            versions = sorted(self._path.parent.glob("*.zip"), key=os.path.getmtime)
            for old in versions[:-KEPT_VERSIONS]:
                old.unlink()
