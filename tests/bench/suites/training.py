"""Whole training runs, beside scikit-learn and, where it is installed, R's refund."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import threadpoolctl
from scipy.signal import savgol_filter

from tests import programs
from tests.bench import peers, refund
from tests.bench.curves import Curves, spectra
from tests.bench.measure import Comparison, seconds_per_call

# Prints the median of five fits, after one that loads what they need.
REFUND_FIT = """
table <- read.csv(commandArgs(TRUE)[1])
y <- table$y
x <- as.matrix(table[-1])
cat(median(replicate(6, system.time(pfr(y ~ af(x)))[["elapsed"]])[-1]))
"""


def our_seconds(table: Path, *flags: str) -> float:
    """The whole command, with reading the table, validating and writing the model."""
    command = ("train", table, "--target", "y", *flags, "-o", table.with_suffix(".cgp"))
    return seconds_per_call(lambda: programs.curvegp(*command), repeats=3)


def fit_six_preprocessings(curves: Curves) -> None:
    x = curves.x
    for scaled in (x, (x - x.mean(axis=1)[:, None]) / x.std(axis=1)[:, None]):
        peers.fit_gp(scaled, curves.y)
        for derivative in (1, 2):
            peers.fit_gp(savgol_filter(scaled, 11, 2, derivative), curves.y)


def default_training(table: Path) -> Comparison:
    source, curves = spectra("tecator")
    timings = []
    # curvegp trains on every core, so the peer may use them too if that helps it.
    for threads in {1, len(os.sched_getaffinity(0))}:
        with threadpoolctl.threadpool_limits(threads):
            timings.append(seconds_per_call(lambda: fit_six_preprocessings(curves), repeats=3))
    ours, peer = our_seconds(curves.write(table)), "scikit-learn GP, six preprocessings"
    return Comparison(f"Default training, {source}", ours, peer, min(timings), target=0.5)


def surface_fit(name: str, table: Path) -> Comparison:
    source, curves = spectra(name)
    ours = our_seconds(curves.write(table), "--model", "fgam", "--preprocess", "raw")
    peer = float(refund.run(REFUND_FIT, table))
    return Comparison(f"GP-FGAM fit, {source}", ours, "R refund, pfr(af())", peer, target=2)


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "curves.csv")
        yield default_training(table)
        if refund.installed():
            yield from (surface_fit(name, table) for name in ("tecator", "biscuit"))
        else:
            print("GP-FGAM fit: skipped, as it needs Rscript with refund", file=sys.stderr)
