"""Each family's training and prediction, beside scikit-learn's one kernel."""

import functools
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas

from tests import programs
from tests.bench import peers
from tests.bench.curves import curves_of, simulated
from tests.bench.measure import Comparison, command_seconds, google_benchmarks, seconds_per_call

BATCH = 200
PEER = "scikit-learn"


def families() -> list[str]:
    """As the help of --model lists them, after "auto"."""
    listing = programs.curvegp("train", "--help").stdout.split("--model")[1].split("  --")[0]
    return re.findall(r"^ +(\w+): ", listing, re.MULTILINE)


def compare(kind: str, target: str, samples: int, folder: Path) -> Iterator[Comparison]:
    table = simulated(kind, samples, folder / "train.csv", seed=3)
    new, model = simulated(kind, BATCH, folder / "new.csv", seed=4), folder / "model.cgp"
    fit = functools.partial(peers.fit_table, table, target)
    gp, x = fit(), curves_of(pandas.read_csv(new))
    peer_fit = seconds_per_call(fit, repeats=3)
    peer_each = seconds_per_call(lambda: gp.predict(x, return_std=True)) / BATCH
    for family in families():
        flags = ("--target", target, "--model", family, "--preprocess", "raw", "-o", model)
        work = f"`{family}`, {samples} {kind} samples"
        yield Comparison(f"{work}: train", command_seconds("train", table, *flags), PEER, peer_fit)
        batch = google_benchmarks("prediction", model, new, pattern="batch")["batch"]["seconds"]
        yield Comparison(f"{work}: predict each", batch / BATCH, PEER, peer_each)


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        yield from compare("battery", "soh", 80, Path(folder))
        yield from compare("nir", "fat", 600, Path(folder))
