"""Servers with Tecator's models, for the suites that call them."""

import contextlib
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tests import programs
from tests.bench.curves import Curves, spectra
from tests.bench.peers import SINGLE_KERNEL

PYTHON = "Python gRPC + scikit-learn"


@dataclass(frozen=True)
class Models:
    """A folder that holds the models "se" and "default", and what they were trained on."""

    folder: Path
    table: Path
    curves: Curves


@contextlib.contextmanager
def models() -> Iterator[Models]:
    with tempfile.TemporaryDirectory() as name:
        folder, (_, curves) = Path(name), spectra("tecator")
        table = curves.write(folder / "training.csv")
        train = ("train", table, "--target", "y", "-o")
        programs.curvegp(*train, folder / "se.cgp", *SINGLE_KERNEL)
        programs.curvegp(*train, folder / "default.cgp")
        yield Models(folder, table, curves)


def python_server(trained: Models) -> contextlib.AbstractContextManager[programs.Server]:
    """Answers for any model's name with scikit-learn's counterpart of "se"."""
    return programs.listening(
        sys.executable, "-m", "tests.bench.sklearn_server", trained.table, "y"
    )
