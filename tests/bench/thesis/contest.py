"""Fits curvegp, through its command line, and the baselines to the same rows."""

import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from tests import programs
from tests.bench import peers
from tests.bench.curves import Array, Curves


def train_and_predict(family: str, train: Curves, test: Curves) -> dict[str, Array]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = folder / "model.cgp"
        table = train.write(folder / "train.csv")
        programs.curvegp("train", table, "--target", "y", "--model", family, "-o", model)
        rows = programs.curvegp("predict", model, test.write(folder / "test.csv")).rows()
    return {key: np.array([row[key] for row in rows], float) for key in ("mean", "lower", "upper")}


def interpolated(curves: Curves) -> Array:
    """For the baselines, which take no missing points."""
    t = curves.grid
    return np.array([np.interp(t, t[np.isfinite(x)], x[np.isfinite(x)]) for x in curves.x])


class Contest:
    """Every method's errors on held-out rows, pooled over rounds."""

    def __init__(self, families: list[str]) -> None:
        self.families = families
        self.errors: dict[str, list[float]] = defaultdict(list)
        self.covered: dict[str, list[bool]] = defaultdict(list)

    def play(self, train: Curves, test: Curves) -> None:
        self.errors["mean"].extend(train.y.mean() - test.y)
        for name, fit in (("PLS", peers.fit_pls), ("scikit-learn GP", peers.fit_gp)):
            means = fit(interpolated(train), train.y).predict(interpolated(test)).ravel()
            self.errors[name].extend(means - test.y)
        for family in self.families:
            answer = train_and_predict(family, train, test)
            self.errors[family].extend(answer["mean"] - test.y)
            self.covered[family].extend((answer["lower"] <= test.y) & (test.y <= answer["upper"]))

    def cells(self, unit: float = 1) -> dict[str, str]:
        """Each RMSE as a multiple of `unit`, with the coverage of the 95% interval in brackets."""
        cells = {name: f"{rms(errors) / unit:.2f}" for name, errors in self.errors.items()}
        for family, covered in self.covered.items():
            cells[family] += f" ({np.mean(covered):.0%})"
        return cells


def rms(values: list[float]) -> float:
    return float(np.sqrt(np.mean(np.square(values))))
