"""Prediction and model loading in the library, beside scikit-learn with `return_std`."""

import pickle
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tests import programs
from tests.bench import peers
from tests.bench.curves import Curves, parse_curves, spectra
from tests.bench.measure import Comparison, google_benchmarks, seconds_per_call

BATCH = 1000
PEER = "scikit-learn"


def compare(source: str, train: Curves, folder: Path, aimed: bool) -> Iterator[Comparison]:
    pairs = np.random.default_rng(0).integers(len(train.y), size=(2, BATCH))
    blends = Curves(train.grid, train.x[pairs].mean(axis=0), train.y[pairs].mean(axis=0))
    table, new = train.write(folder / "train.csv"), blends.write(folder / "new.csv")
    model, pickled = folder / "model.cgp", folder / "model.pickle"

    gp = peers.fit_gp(train.x, train.y)
    pickled.write_bytes(pickle.dumps(gp))
    peer_one = seconds_per_call(lambda: gp.predict(blends.x[:1], return_std=True))
    peer_each = seconds_per_call(lambda: gp.predict(blends.x, return_std=True)) / BATCH
    peer_load = seconds_per_call(lambda: pickle.loads(pickled.read_bytes()))

    for name, flags in [("one kernel", peers.SINGLE_KERNEL), ("default model", ())]:
        programs.curvegp("train", table, "--target", "y", *flags, "-o", model)
        ours = {k: v["seconds"] for k, v in google_benchmarks("prediction", model, new).items()}
        one, each = (15, 8) if aimed and flags else (None, None)
        work = f"{source}, {name}"
        yield Comparison(f"{work}: one curve", ours["one"], PEER, peer_one, target=one)
        yield Comparison(
            f"{work}: each of {BATCH:,}", ours["batch"] / BATCH, PEER, peer_each, target=each
        )
        yield Comparison(f"{work}: loading", ours["load"], "pickle", peer_load)


def run() -> Iterator[Comparison]:
    large = parse_curves(programs.curvegp("simulate", "nir", "--samples", 1000).stdout, "fat")
    with tempfile.TemporaryDirectory() as folder:
        yield from compare(*spectra("tecator"), Path(folder), aimed=True)
        yield from compare("1,000 simulated spectra", large, Path(folder), aimed=False)
