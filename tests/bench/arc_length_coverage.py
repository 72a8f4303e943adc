"""Prints how often the 95% interval of a fitted arc length holds the true length.

Usage, from the project's root: python3 -m tests.bench.arc_length_coverage [TRIALS]
"""

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tests import programs
from tests.bench.table import markdown_table
from tests.random_curves import Floats, RandomCurve, write_observations

# The true curves are polylines through this many points.
GRID = np.linspace(0, 6, 1201)
Truth = Callable[[np.random.Generator], Floats]


def drawn(kernel: str, coregion: list[list[float]]) -> Truth:
    curve = RandomCurve(kernel, 1, GRID[-1], np.array(coregion))
    scales, shapes = np.linalg.eigh(curve.derivatives(GRID, GRID)[0])
    root = shapes * np.sqrt(np.maximum(scales, 0)) * (scales > 1e-12)
    mixing = np.linalg.cholesky(curve.coregion).T

    def draw(random: np.random.Generator) -> Floats:
        return np.asarray(root @ random.standard_normal((len(GRID), len(mixing))) @ mixing)

    return draw


def ellipse(_: np.random.Generator) -> Floats:
    return np.column_stack([2 * np.cos(GRID), np.sin(GRID)])


def coverage(name: str, kernel: str, truth: Truth, count: int, trials: int) -> dict[str, str]:
    random = np.random.default_rng(0)
    held, errors = 0, []
    for _ in range(trials):
        values = truth(random)
        path = values.shape[1] > 1
        points = values if path else np.column_stack([GRID, values])
        length = np.linalg.norm(np.diff(points, axis=0), axis=1).sum()
        seen = np.linspace(0, len(GRID) - 1, count).round().astype(int)
        noisy = values[seen] + random.normal(0, 0.1, (count, values.shape[1]))
        with tempfile.TemporaryDirectory() as folder:
            file = write_observations(Path(folder), GRID[seen], noisy)
            flags = ["--kernel", kernel, "--observations", file] + ["--path"] * path
            answer = json.loads(programs.curvegp("arc-length", "--json", *flags).stdout)
        held += answer["quantiles"][0]["length"] <= length <= answer["quantiles"][-1]["length"]
        errors.append([answer["mean"] / length - 1, answer["polyline_length"] / length - 1])
    ours, naive = np.sqrt(np.mean(np.square(errors), axis=0))
    return {
        "True curve": name,
        "Kernel": kernel,
        "Points": str(count),
        "Covered": f"{held / trials:.1%}",
        "RMS error of the mean": f"{ours:.1%}",
        "Of the polyline": f"{naive:.1%}",
    }


def main() -> None:
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    plane = [[1, 0.3], [0.3, 1.0]]
    rows = [
        coverage("Random graph", "se", drawn("se", [[1]]), 15, trials),
        coverage("Random graph", "matern52", drawn("matern52", [[1]]), 40, trials),
        coverage("Random path in 2-D", "se", drawn("se", plane), 40, trials),
        coverage("Ellipse", "se", ellipse, 60, trials),
        coverage("Ellipse", "matern52", ellipse, 60, trials),
    ]
    print(markdown_table(rows))


if __name__ == "__main__":
    main()
