"""The mean and variance of an arc length, beside 20,000 paths sampled in numpy."""

import dataclasses
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tests import programs
from tests.bench.measure import Comparison, call_seconds, seconds_per_call
from tests.random_curves import Floats, RandomCurve

PATHS = 20_000
GRIDS = (200, 400, 800, 1600)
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


def answer_and_errors(curve: RandomCurve, folder: Path) -> tuple[Floats, Floats]:
    """Our mean and variance, and bounds on their errors.

    A bound is the distance to a run on at least 100 panels, plus that run's stated error.
    """
    flags = ["arc-length", "--json", *curve.flags(folder)]
    breaks = ",".join(map(str, np.linspace(0, curve.end, 101)))
    ours = json.loads(programs.curvegp(*flags).stdout)
    fine = json.loads(programs.curvegp(*flags, "--cumulative", breaks).stdout)
    names = ("mean", "variance")
    errors = [abs(ours[name] - fine[name]) + fine[f"{name}_error"] for name in names]
    return np.array([ours[name] for name in names]), np.array(errors)


def coarsest_grid(curve: RandomCurve, answer: Floats) -> tuple[int, Floats]:
    """The fewest points with which the peer is within three standard errors, and those errors."""
    for points in GRIDS:
        lengths = curve.sample_lengths(PATHS, points, np.random.default_rng(0))
        terms = np.stack([lengths, (lengths - lengths.mean()) ** 2])
        errors = terms.std(axis=1) / PATHS**0.5
        if np.all(abs(terms.mean(axis=1) - answer) < 3 * errors):
            return points, errors
    raise RuntimeError(f"sampling gives {terms.mean(axis=1)}, but curvegp {answer}")


def compare(name: str, curve: RandomCurve, folder: Path) -> Comparison:
    answer, our_errors = answer_and_errors(curve, folder)
    points, peer_errors = coarsest_grid(curve, answer)
    ours = call_seconds("ArcLength", curve.request())
    random = np.random.default_rng(0)
    peer = seconds_per_call(lambda: curve.sample_lengths(PATHS, points, random), repeats=3)
    note = f"{points} points a path; we are {min(peer_errors / our_errors):,.0f}x more accurate"
    return Comparison(f"Arc length: {name}", ours, PEER, peer, target=10, note=note)


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        for name, curve in curves():
            yield compare(name, curve, Path(folder))
