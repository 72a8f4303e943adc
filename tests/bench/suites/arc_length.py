"""The mean and variance of an arc length, beside 20,000 paths sampled in numpy."""

import dataclasses
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tests import programs
from tests.bench.measure import Comparison, google_benchmarks, seconds_per_call
from tests.random_curves import RandomCurve

PATHS = 20_000
# Slopes on each path. This coarse a grid favours the peer: its bias is not counted as error.
POINTS = 200
PEER = "20,000 paths in numpy"


def curves() -> Iterator[tuple[str, RandomCurve]]:
    random = np.random.default_rng(0)
    for kernel, outputs in [("se", 1), ("se", 2), ("matern52", 1), ("matern32", 1)]:
        coregion = np.array([[1, 0.3], [0.3, 1]])[:outputs, :outputs]
        prior = RandomCurve(kernel, 0.6, 3, coregion, path=outputs > 1)
        name = f"{'path in 2-D' if prior.path else 'graph'}, {kernel}"
        yield f"{name}, prior", prior
        for count in (5, 500):
            times = (np.arange(count) + random.random(count)) * prior.end / count
            values = np.c_[np.sin(3 * times), np.cos(3 * times)][:, :outputs]
            values += random.normal(0, prior.noise_variance**0.5, values.shape)
            posterior = dataclasses.replace(prior, times=times, values=values)
            yield f"{name}, {count} observations", posterior


def request(curve: RandomCurve) -> dict[str, Any]:
    return {
        "model": {
            "kernel": f"{curve.kernel}(variance=1, lengthscale={curve.lengthscale})",
            "coregion": [{"values": list(row)} for row in curve.coregion],
            "noise_variance": curve.noise_variance,
        },
        "observations": [
            {"t": t, "values": list(row)} for t, row in zip(curve.times, curve.values, strict=True)
        ],
        "path": curve.path,
        "start": 0,
        "end": curve.end,
    }


def times_more_accurate(curve: RandomCurve, folder: Path) -> float:
    """The peer's standard error over our error, for the mean or the variance: whichever is less.

    Ours is bounded by the distance to a run on at least 100 panels, plus that run's stated error.
    """
    flags = ["arc-length", "--json", *curve.flags(folder)]
    breaks = ",".join(map(str, np.linspace(0, curve.end, 101)))
    ours = json.loads(programs.curvegp(*flags).stdout)
    fine = json.loads(programs.curvegp(*flags, "--cumulative", breaks).stdout)
    lengths = curve.sample_lengths(PATHS, POINTS, np.random.default_rng(0))
    spreads = {"mean": lengths.std(), "variance": ((lengths - lengths.mean()) ** 2).std()}
    return min(
        float(spread / PATHS**0.5 / (abs(ours[name] - fine[name]) + fine[f"{name}_error"]))
        for name, spread in spreads.items()
    )


def compare(name: str, curve: RandomCurve, folder: Path) -> Comparison:
    file = folder / "request.json"
    file.write_text(json.dumps(request(curve)))
    ours = google_benchmarks("arc_length", file)["request"]["seconds"]
    random = np.random.default_rng(0)
    peer = seconds_per_call(lambda: curve.sample_lengths(PATHS, POINTS, random), repeats=3)
    note = f"at least {times_more_accurate(curve, folder):,.0f}x more accurate"
    return Comparison(f"Arc length: {name}", ours, PEER, peer, target=10, note=note)


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        for name, curve in curves():
            yield compare(name, curve, Path(folder))
