"""GP-FGAM's covariance at full resolution, beside direct double quadrature."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tests.bench.curves import Array, Curves, spectra
from tests.bench.measure import Comparison, google_benchmarks

# Of values and of positions, in half ranges: where training starts, and the least that it allows.
USUAL = (1.5, 0.15)
SHORTEST = (0.25, 0.05)


def direct_covariance(x: Array, t: Array) -> Array:
    """Thesis (5.44) by the trapezoid rule, for values and positions in length scales."""
    weights = np.convolve(np.diff(t), [0.5, 0.5]) / (t[-1] - t[0])
    along = (np.outer(weights, weights) * np.exp(-0.5 * np.subtract.outer(t, t) ** 2)).ravel()
    scaled = x / np.sqrt(2)
    covariance = np.empty((len(x), len(x)))
    pairs = np.empty((len(t), len(t)))
    for i, j in zip(*np.tril_indices(len(x)), strict=True):
        np.subtract(scaled[i, :, None], scaled[j], out=pairs)
        np.exp(np.negative(np.square(pairs, out=pairs), out=pairs), out=pairs)
        covariance[i, j] = covariance[j, i] = pairs.ravel() @ along
    return covariance


def compare(case: str, curves: Curves, lengthscales: tuple[float, float]) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        table, output = curves.write(Path(name, "curves.csv")), Path(name, "covariance")
        ours = google_benchmarks("surface", table, *lengthscales, output)
        fast = np.fromfile(output)
    start = time.perf_counter()
    direct = direct_covariance(
        curves.x / (lengthscales[0] * ours["first"]["half_range"]),
        curves.grid / (lengthscales[1] * np.ptp(curves.grid) / 2),
    )
    seconds = time.perf_counter() - start
    note = f"largest error {np.abs(fast - direct.ravel()).max() / direct.max():.0e}"
    works = {"first": f"GP-FGAM covariance, {case}", "again": "The same, for new length scales"}
    for key, work in works.items():
        yield Comparison(work, ours[key]["seconds"], "numpy quadrature", seconds, "s", 100, note)


def run() -> Iterator[Comparison]:
    source, curves = spectra("tecator")
    yield from compare(source, curves, USUAL)
    yield from compare(f"{source}, shortest length scales", curves, SHORTEST)
    yield from compare(*spectra("biscuit"), USUAL)
