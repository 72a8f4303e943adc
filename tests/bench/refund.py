"""R's refund package, where it is installed."""

import shutil

from tests import programs


def installed() -> bool:
    check = ("Rscript", "-e", "library(refund)")
    return bool(shutil.which("Rscript")) and programs.run(*check, code=None).code == 0


def run(script: str, *arguments: object) -> str:
    """What `script` prints."""
    loading = "suppressMessages(library(refund))"
    return programs.run("Rscript", "-e", loading, "-e", script, *arguments).stdout
