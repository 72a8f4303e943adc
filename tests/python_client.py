"""The Python client, as pip installs it."""

import importlib
import shutil
import sys
from pathlib import Path
from typing import Any

from tests import programs


def build(folder: Path) -> Path:
    """Installs the package below `folder`, and gives the place to import it from."""
    # pip builds in place, so it gets a copy.
    source, site = folder / "source", folder / "site"
    for part in ("client/python", "proto"):
        shutil.copytree(programs.ROOT / part, source / part)
    shutil.copy(programs.ROOT / "CMakeLists.txt", source)
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", site]
    programs.run(*pip, source / "client/python")
    return site


def install(folder: Path) -> Any:
    """Also imports it."""
    sys.path.insert(0, str(build(folder)))
    return importlib.import_module("curvegp")
