"""Coupled processes, from file to answer, beside numpy and scikit-learn."""

import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import interpolate, linalg
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from tests import programs
from tests.bench.measure import Comparison, command_seconds, seconds_per_call
from tests.random_curves import Floats

CURVES = ("temp", "humidity")
PLACE = ["longitude", "latitude", "altitude"]
WHERE = ("--longitude", "longitude", "--latitude", "latitude", "--covariate", "altitude")
NEW_SITES = 50
PATTERNS = 5
HORIZON = 10


def curves(stations: pd.DataFrame) -> list[Floats]:
    return [stations.filter(like=f"{name}@").to_numpy() for name in CURVES]


def expand(file: Path) -> tuple[Floats, list[Floats]]:
    """The patterns, and each process's anomalies."""
    anomalies = [y - y.mean(axis=1, keepdims=True) for y in curves(pd.read_csv(file))]
    q1, q2 = (y @ y.T / np.sum(y**2) for y in anomalies)
    _, basis = linalg.eigh(q1 + q2, subset_by_index=(len(q1) - PATTERNS, len(q1) - 1))
    _, duals = linalg.eigh(basis.T @ q2 @ basis, basis.T @ q1 @ basis)
    return basis @ np.linalg.inv(duals).T, anomalies


def forecast(file: Path) -> None:
    """Less than curvegp does: autoregressions of order 1, and a filter with no smoother."""
    patterns, anomalies = expand(file)
    for y in anomalies:
        a = np.linalg.lstsq(patterns, y, rcond=None)[0]
        memory = np.sum(a[:, 1:] * a[:, :-1], axis=1) / np.sum(a**2, axis=1)
        weighted = patterns.T / np.var(y - patterns @ a, axis=1)
        state, covariance = np.zeros(PATTERNS), np.diag(a.var(axis=1))
        innovation = covariance * (1 - memory**2)
        bands = []
        for t in range(y.shape[1] + HORIZON):
            if t < y.shape[1]:
                covariance = np.linalg.inv(np.linalg.inv(covariance) + weighted @ patterns)
                state = state + covariance @ weighted @ (y[:, t] - patterns @ state)
            else:
                bands.append((patterns @ state, np.sum(patterns @ covariance * patterns, axis=1)))
            state, covariance = memory * state, memory[:, None] * covariance * memory + innovation


def krige_each_time(known: pd.DataFrame, new: pd.DataFrame) -> Floats:
    """One kernel for all the times of a process, which is scikit-learn's quickest way."""
    x, x_new = ((s[PLACE] - known[PLACE].mean()) / known[PLACE].std() for s in (known, new))
    kernel = 0.3 * kernels.Matern([1, 1, 1]) + 0.3 * kernels.DotProduct() + kernels.WhiteKernel(0.1)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        fits = [GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y) for y in curves(known)]
    return np.hstack([fit.predict(x_new, return_std=True)[0] for fit in fits])


def new_sites(file: Path, known: pd.DataFrame, new: pd.DataFrame) -> Comparison:
    new[PLACE].to_csv(file.with_name("new.csv"), index=False)
    command = ("coupled", file, *WHERE, "--sites", file.with_name("new.csv"))
    ours = np.array([float(row["mean"]) for row in programs.curvegp(*command).rows()])
    start = time.perf_counter()
    theirs = krige_each_time(known, new)
    peer_seconds = time.perf_counter() - start
    truth = np.hstack(curves(new)).ravel()
    errors = [np.mean((answer.ravel() - truth) ** 2) ** 0.5 for answer in (ours, theirs)]
    return Comparison(
        f"Curves at {NEW_SITES} new sites, from {len(known):,}",
        command_seconds(*command),
        "scikit-learn, kriging each time",
        peer_seconds,
        note=f"RMS error {errors[0]:.3f} against {errors[1]:.3f}",
    )


def compare(sites: int, file: Path) -> Iterator[Comparison]:
    file.write_text(programs.curvegp("simulate", "weather", "--samples", sites + NEW_SITES).stdout)
    stations = pd.read_csv(file)
    stations[:sites].to_csv(file, index=False)
    command = ("coupled", file, "--patterns", PATTERNS)
    yield Comparison(
        f"Patterns of {sites:,} sites",
        command_seconds(*command),
        "pandas and scipy, already started",
        seconds_per_call(lambda: expand(file), repeats=3),
    )
    yield Comparison(
        f"Forecast at {sites:,} sites",
        command_seconds(*command, "--forecast", HORIZON),
        "A Kalman filter in numpy, already started",
        seconds_per_call(lambda: forecast(file), repeats=3),
    )
    yield new_sites(file, stations[:sites], stations[sites:])


def spline_components(file: Path) -> None:
    table = pd.read_csv(file).filter(regex=r"^\d")
    t = table.columns.to_numpy(float)
    slopes = np.array([interpolate.make_smoothing_spline(t, y)(t, 1) for y in table.to_numpy()])
    np.linalg.svd(slopes - slopes.mean(axis=0), full_matrices=False)


def derivative_components(samples: int, file: Path) -> Comparison:
    file.write_text(programs.curvegp("simulate", "nir", "--samples", samples).stdout)
    start = time.perf_counter()
    spline_components(file)
    peer_seconds = time.perf_counter() - start
    return Comparison(
        f"Derivative PCA of {samples:,} spectra",
        command_seconds("components", file, "--derivative", 1),
        "scipy, a smoothing spline for each",
        peer_seconds,
    )


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        for sites in (40, 300):
            yield from compare(sites, Path(folder, "stations.csv"))
        for samples in (10, 100):
            yield derivative_components(samples, Path(folder, "spectra.csv"))
