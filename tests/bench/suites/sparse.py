"""Partial curves, suggestions and components, beside numpy, scikit-learn and R's refund."""

import functools
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas
from sklearn.decomposition import PCA
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression

from tests import programs
from tests.bench import peers, refund
from tests.bench.curves import Array, curves_of, simulated
from tests.bench.measure import Comparison, call_seconds, command_seconds, seconds_per_call

# As many as curvegp predicts for each partial sample.
GUESSES = 64

# Prints the time of a second fit, as the first loads what they need.
REFUND_FIT = """
x <- as.matrix(read.csv(commandArgs(TRUE)[1])[-1])
cat(replicate(2, system.time(fpca.sc(x, npc = 3))[["elapsed"]])[2])
"""


def thinned(samples: int, points: int, path: Path, noise: float = 0) -> Path:
    """Spectra that each keep a few points at random."""
    table = pandas.read_csv(simulated("nir", samples, path, seed=1), index_col="id")
    table = table.filter(regex=r"^\d")
    random = np.random.default_rng(0)
    table += random.normal(scale=noise, size=table.shape)
    table.where(random.random(table.shape).argsort(axis=1) < points).to_csv(path)
    return path


def predict_by_guesses(regressor: Any, training: Array, path: Path) -> list[tuple[float, float]]:
    """The same method in numpy, with a single Gaussian."""
    mean = training.mean(axis=0)
    _, singular, components = np.linalg.svd(training - mean, full_matrices=False)
    root = components.T * singular / np.sqrt(len(training))
    covariance = root @ root.T
    free = np.random.default_rng(0).normal(size=(GUESSES, len(singular))) @ root.T + mean
    answers = []
    for x in curves_of(pandas.read_csv(path)):
        seen = np.isfinite(x)
        gain = np.linalg.solve(covariance[seen][:, seen], covariance[seen])
        means, stddevs = regressor.predict(free + (x - free)[:, seen] @ gain, return_std=True)
        answers.append((means.mean(), np.sqrt(means.var() + np.mean(stddevs**2))))
    return answers


def with_a_model(folder: Path) -> Iterator[Comparison]:
    training, model = simulated("nir", 215, folder / "training.csv"), folder / "fat.cgp"
    programs.curvegp("train", training, "--target", "fat", "-o", model, *peers.SINGLE_KERNEL)
    table = pandas.read_csv(training)
    peer = functools.partial(predict_by_guesses, peers.fit_table(training, "fat"), curves_of(table))
    for rows in (100, 3000):
        path = thinned(rows, 10, folder / "partial.csv")
        ours = command_seconds("predict", model, path)
        theirs = seconds_per_call(functools.partial(peer, path), repeats=3)
        yield Comparison(
            f"predict, {rows:,} rows of 10 points", ours, "numpy + scikit-learn", theirs
        )

    selector = SequentialFeatureSelector(LinearRegression(), n_features_to_select=10)
    theirs = seconds_per_call(lambda: selector.fit(curves_of(table), table["fat"]))
    name, note = "scikit-learn forward selection", "the peer selects for a linear model"
    yield Comparison(
        "suggest, 10 of 101", command_seconds("suggest", model), name, theirs, note=note
    )
    with programs.serving(folder) as server:
        served = call_seconds("Suggest", {"model": "fat"}, server.address)
    yield Comparison("Suggest, through the C++ client", served, name, theirs)


def dense_components(path: Path) -> None:
    PCA(5, svd_solver="full").fit_transform(curves_of(pandas.read_csv(path)))


def components(path: Path) -> Iterator[Comparison]:
    flags = ("--components", 5, "--show", "scores")
    for rows in (200, 50_000):
        ours = command_seconds("components", simulated("nir", rows, path), *flags)
        theirs = seconds_per_call(functools.partial(dense_components, path), repeats=3)
        yield Comparison(f"components, {rows:,} spectra", ours, "pandas + scikit-learn", theirs)
    if not refund.installed():
        print("Sparse components: skipped, as they need Rscript with refund", file=sys.stderr)
        return
    for rows in (300, 5000):
        ours = command_seconds("components", thinned(rows, 5, path, noise=0.1), *flags)
        theirs = float(refund.run(REFUND_FIT, path))
        yield Comparison(
            f"components, {rows:,} rows of 5 points", ours, "R refund, fpca.sc", theirs
        )


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        yield from with_a_model(Path(folder))
        yield from components(Path(folder, "curves.csv"))
