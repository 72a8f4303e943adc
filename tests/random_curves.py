"""Curves of a Gaussian process in plain numpy: the oracle and the peer of `curvegp arc-length`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class RandomCurve:
    """A curve from time 0 to `end`. Its kernel has a variance of one, and rq an alpha of one."""

    kernel: str
    lengthscale: float
    end: float
    coregion: Floats
    path: bool = False
    noise_variance: float = 0.01
    times: Floats = field(default_factory=lambda: np.zeros(0))
    # A row for each time.
    values: Floats = field(default_factory=lambda: np.zeros((0, 1)))

    def derivatives(self, left: Floats, right: Floats) -> tuple[Floats, Floats, Floats]:
        """Covariances of value with value, slope with value, and slope with slope."""
        rate = {"matern32": 3**0.5, "matern52": 5**0.5}.get(self.kernel, 1) / self.lengthscale
        x = rate * np.subtract.outer(left, right)
        if self.kernel == "rq":
            k = 1 / (1 + x * x / 2)
            return k, -rate * x * k**2, rate**2 * k**2 * (1 - 2 * x * x * k)
        if self.kernel == "se":
            k = np.exp(-x * x / 2)
            return k, -rate * x * k, rate**2 * (1 - x * x) * k
        s = np.abs(x)
        decay = np.exp(-s)
        if self.kernel == "matern32":
            return (1 + s) * decay, -rate * x * decay, rate**2 * (1 - s) * decay
        return (
            (1 + s + s * s / 3) * decay,
            -rate * x * (1 + s) * decay / 3,
            rate**2 * (1 + s - s * s) * decay / 3,
        )

    def sample_lengths(self, paths: int, points: int, random: np.random.Generator) -> Floats:
        """By the midpoint rule on sampled slopes, which converges faster than a polyline."""
        grid = (np.arange(points) + 0.5) * self.end / points
        prior = self.derivatives(grid, grid)[2]
        cross = self.derivatives(grid, self.times)[1]
        gram = self.derivatives(self.times, self.times)[0]
        squares = np.full((paths, points), 0.0 if self.path else 1.0)
        scales, axes = np.linalg.eigh(self.coregion)
        for scale, axis in zip(scales, axes.T, strict=True):
            mean, covariance = np.zeros(points), scale * prior
            if len(self.times) > 0:
                noisy = scale * gram + self.noise_variance * np.eye(len(gram))
                gain = np.linalg.solve(noisy, scale * cross.T).T
                mean, covariance = gain @ self.values @ axis, covariance - scale * gain @ cross.T
            root = np.linalg.cholesky(covariance + 1e-9 * np.eye(points))
            slopes = random.standard_normal((paths, points)) @ root.T
            slopes += mean
            squares += np.square(slopes, out=slopes)
        lengths: Floats = self.end * np.sqrt(squares, out=squares).mean(axis=1)
        return lengths

    def request(self) -> dict[str, Any]:
        """The fields of an ArcLengthRequest."""
        return {
            "model": {
                "kernel": f"{self.kernel}(variance=1, lengthscale={self.lengthscale})",
                "coregion": [{"values": list(row)} for row in self.coregion],
                "noise_variance": self.noise_variance,
            },
            "observations": [
                {"t": t, "values": list(row)}
                for t, row in zip(self.times, self.values, strict=True)
            ],
            "path": self.path,
            "start": 0,
            "end": self.end,
        }

    def flags(self, folder: Path) -> list[object]:
        """For `curvegp arc-length`. Writes the observations into `folder`."""
        flags: list[object] = ["--kernel", self.kernel, "--variance", 1, "--from", 0]
        flags += ["--to", self.end, "--lengthscale", self.lengthscale]
        flags += ["--coregion", matrix_flag(self.coregion)]
        flags += ["--alpha", 1] if self.kernel == "rq" else []
        flags += ["--path"] if self.path else []
        if len(self.times) > 0:
            flags += ["--noise-variance", self.noise_variance]
            flags += ["--observations", write_observations(folder, self.times, self.values)]
        return flags


def matrix_flag(matrix: Floats) -> str:
    return ";".join(",".join(map(str, row)) for row in matrix)


def write_observations(folder: Path, times: Floats, values: Floats) -> Path:
    table = np.column_stack([times, values])
    names = ["y"] if table.shape[1] == 2 else [f"y{i}" for i in range(1, table.shape[1])]
    file = folder / "observations.csv"
    np.savetxt(file, table, delimiter=",", header=",".join(["t", *names]), comments="")
    return file
