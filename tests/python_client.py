"""The Python client, as pip installs it."""

import importlib
import shutil
import sys
from pathlib import Path
from typing import Any

from tests import programs


def install(folder: Path) -> Any:
    """Installs the package below `folder`, and imports it."""
    # pip builds in place, so it gets a copy.
    source, site = folder / "source", folder / "site"
    for part in ("client/python", "proto"):
        shutil.copytree(programs.ROOT / part, source / part)
    shutil.copy(programs.ROOT / "CMakeLists.txt", source)
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", site]
    programs.run(*pip, source / "client/python")
    sys.path.insert(0, str(site))
    return importlib.import_module("curvegp")
