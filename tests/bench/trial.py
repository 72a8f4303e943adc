"""One training run of curvegp, and how its model does on a test table."""

import io
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas

from tests import programs
from tests.bench.measure import peak_mebibytes


@dataclass(frozen=True)
class Trial:
    model: Path
    seconds: float
    peak_mebibytes: float
    rmse: float
    coverage: float

    @property
    def note(self) -> str:
        return f"coverage {self.coverage:.0%}"


def rmse(means: Any, references: Any) -> float:
    return float(np.sqrt(np.mean((np.asarray(means) - np.asarray(references)) ** 2)))


def trial(training: Path, test: Path, target: str, *flags: str) -> Trial:
    """The model is saved beside the training table."""
    model = training.with_suffix(".cgp")
    start = time.perf_counter()
    peak = peak_mebibytes("train", training, "--target", target, *flags, "-o", model)
    seconds = time.perf_counter() - start
    answers = pandas.read_csv(io.StringIO(programs.curvegp("predict", model, test).stdout))
    references = pandas.read_csv(test, usecols=[target])[target]
    covered = references.between(answers["lower"], answers["upper"])
    return Trial(model, seconds, peak, rmse(answers["mean"], references), covered.mean())
