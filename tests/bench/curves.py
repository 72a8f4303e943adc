"""Curves as numpy sees them, and as the tables that curvegp reads."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tests import programs

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Curves:
    grid: Array
    # One row per sample.
    x: Array
    y: Array

    def rows(self, chosen: NDArray[np.bool_]) -> "Curves":
        return Curves(self.grid, self.x[chosen], self.y[chosen])

    def write(self, path: Path) -> Path:
        """The target's column is named "y", and NaN becomes an empty cell."""
        header = ",".join(["y", *map(str, self.grid)])
        text = io.StringIO()
        np.savetxt(text, np.c_[self.y, self.x], "%.17g", ",", header=header, comments="")
        path.write_text(text.getvalue().replace("nan", ""))
        return path


def parse_curves(table: str, target: str) -> Curves:
    """From a table with one unnamed curve per row."""
    rows = list(csv.DictReader(io.StringIO(table)))
    positions = [column for column in rows[0] if column[0].isdigit()]
    return Curves(
        np.array(positions, float),
        np.array([[row[column] for column in positions] for row in rows], float),
        np.array([row[target] for row in rows], float),
    )


def simulated(kind: str, samples: int, path: Path, seed: int = 0) -> Path:
    """Writes a table of "nir" or "battery" samples."""
    path.write_text(programs.curvegp("simulate", kind, "--samples", samples, "--seed", seed).stdout)
    return path


def curves_of(table: Any) -> Any:
    """The points of all the curves in a pandas frame, side by side."""
    return table.filter(regex=r"^\d|@").to_numpy()


def spectra(name: str) -> tuple[str, Curves]:
    """A public data set's spectra and their fat, or simulated ones without it, and which it is."""
    path = programs.SHARED / "data" / f"{name}.csv"
    if path.exists():
        return name.capitalize(), parse_curves(path.read_text(), "fat")
    table = programs.curvegp("simulate", "nir", "--samples", 215).stdout
    return "simulated spectra", parse_curves(table, "fat")
