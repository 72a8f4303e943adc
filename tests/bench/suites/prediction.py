"""Prediction through the library, beside scikit-learn with `return_std`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tests import programs
from tests.bench import peers
from tests.bench.curves import Curves, spectra
from tests.bench.measure import Comparison, google_benchmarks, seconds_per_call
from tests.bench.sklearn_server import SINGLE_KERNEL

BATCH = 1000


def our_seconds(train: Curves, new: Curves, *flags: str) -> tuple[float, float]:
    """For one curve alone, and for each in a batch."""
    with tempfile.TemporaryDirectory() as name:
        model, table = Path(name, "model.cgp"), train.write(Path(name, "train.csv"))
        programs.curvegp("train", table, "--target", "y", *flags, "-o", model)
        results = google_benchmarks("prediction", model, new.write(Path(name, "new.csv")))
    return results["one"]["seconds"], results["batch"]["seconds"] / BATCH


def run() -> Iterator[Comparison]:
    source, train = spectra("tecator")
    pairs = np.random.default_rng(0).integers(len(train.y), size=(2, BATCH))
    blends = Curves(train.grid, train.x[pairs].mean(axis=0), train.y[pairs].mean(axis=0))

    gp = peers.fit_gp(train.x, train.y)
    peer_one = seconds_per_call(lambda: gp.predict(blends.x[:1], return_std=True))
    peer_each = seconds_per_call(lambda: gp.predict(blends.x, return_std=True)) / BATCH
    one, each = our_seconds(train, blends, *SINGLE_KERNEL)
    default_one, default_each = our_seconds(train, blends)
    for work, ours, peer, target in [
        (f"Predict one curve, {source}", one, peer_one, 15),
        (f"The same, per curve of {BATCH:,}", each, peer_each, 8),
        ("Predict one curve, default model", default_one, peer_one, None),
        (f"The same, per curve of {BATCH:,}", default_each, peer_each, None),
    ]:
        yield Comparison(work, ours, "scikit-learn", peer, target=target)
