"""Give the hand-in check the image's version of each library, as on Colab or a hub."""

import hashlib
import json
import sys
import sysconfig
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

from shared import installer


def differing(packages: Mapping[str, str], folder: Path | None = None) -> dict[str, str | None]:
    """Return the installed version, or None, of each of `packages` that is not at its pin.

    `folder` counts as the first on Python's path. A build's label, such as "+cpu", is ignored.
    """
    path = [str(folder), *sys.path] if folder else sys.path
    versions = {}
    for name in packages:
        found = next(iter(distributions(name=name, path=path)), None)
        versions[name] = found.version.partition("+")[0] if found else None
    return {name: version for name, version in versions.items() if version != packages[name]}


def pinned_folder(packages: Mapping[str, str]) -> Path | None:
    """Return a folder with the pinned version of each of `packages` that differs here.

    It is installed on first use, and the notebook's own libraries stay as they are. Return None
    if nothing differs, or if the install fails.
    """
    pins = {name: packages[name] for name in sorted(differing(packages))}
    if not pins:
        return None
    key = json.dumps([pins, sys.implementation.cache_tag, sysconfig.get_platform()])
    folder = installer.home() / f"pinned-{hashlib.sha256(key.encode()).hexdigest()[:8]}"
    if not folder.exists():
        with suppress(OSError, installer.InstallError):
            _install(pins, folder)
    return folder if folder.exists() else None


def _install(pins: dict[str, str], folder: Path) -> None:
    """Install `pins` so that `folder` appears whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "libraries")
        installer.install_cpu_builds(sys.executable, pins, ["--target", draft])
        missing = differing(pins, draft)
        if sys.platform == "linux" and missing.keys() & installer.CPU_INDEXES.keys():
            return  # PyPI's build would not load without its gigabytes of GPU code
        if missing:
            wanted = [f"{name}=={pins[name]}" for name in missing]
            installer.install(sys.executable, ["--no-deps", "--target", draft, *wanted])
        draft.rename(folder)
