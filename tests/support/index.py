"""A folder of tiny wheels that stands in for PyPI, so that installs need no network."""

import os
import zipfile

import uv

from shared import installer


def add_wheel(folder, name, version, code=""):
    info = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", f"VERSION = {version!r}\n{code}")
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        )
        wheel.writestr(
            f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
        wheel.writestr(f"{info}/RECORD", "")


def offline_variables(folder, with_uv):
    """Return the variables under which pip and uv see only `folder`/wheels.

    `with_uv` puts this environment's uv where the installer would have put its own.
    """
    wheels, home = folder / "wheels", folder / "home"
    wheels.mkdir()
    if with_uv:
        program = home / f"uv-{installer.UV_VERSION}/bin/uv"
        program.parent.mkdir(parents=True)
        program.symlink_to(uv.find_uv_bin())
    (folder / "uv.toml").write_text(f'no-index = true\nfind-links = ["{wheels}"]')
    return {
        "FAIRLAB_HOME": str(home),
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(wheels),
        "TORCH_INDEX": "",
        "UV_CONFIG_FILE": str(folder / "uv.toml"),
        "UV_CACHE_DIR": str(folder / "uv-cache"),
        "UV_OFFLINE": "1",
    }
