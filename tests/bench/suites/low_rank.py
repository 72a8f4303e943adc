"""The low-rank solver beside the exact one and, on a fleet's spectra, beside its peers."""

import importlib.util
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas
import threadpoolctl
from sklearn.ensemble import ExtraTreesRegressor

from tests import programs
from tests.bench import sparse_gp
from tests.bench.curves import Array, curves_of, simulated
from tests.bench.measure import Comparison, command_seconds, seconds_per_call
from tests.bench.trial import rmse, trial

FLEET = programs.SHARED / "data" / "zhang_eis_all_states.csv"
CAPACITY = "capacity_mah"
BOTH_CAN_RUN = 3000
CORES = len(os.sched_getaffinity(0))
TREES = "300 extra trees"


def both_solvers(name: str, training: Path, test: Path, target: str, *flags: str) -> Comparison:
    low_rank, exact = (
        trial(training, test, target, *flags, "--solver", solver)
        for solver in ("low-rank", "exact")
    )
    work = f"RMSE of 3,000 curves, {name}"
    return Comparison(work, low_rank.rmse, "exact", exact.rmse, "", 1 / 1.03, low_rank.note)


def save(table: Any, path: Path) -> Path:
    table.to_csv(path, index=False)
    return path


def trees(x: Array, y: Array) -> Any:
    return ExtraTreesRegressor(300, n_jobs=CORES, random_state=0).fit(x, y)


def fleet(folder: Path) -> Iterator[Comparison]:
    table = pandas.read_csv(FLEET).dropna(subset=CAPACITY)
    yield Comparison(
        "Train on all of Zhang's states",
        command_seconds("train", FLEET, "--target", CAPACITY, "-o", folder / "all.cgp"),
        TREES,
        seconds_per_call(lambda: trees(curves_of(table), table[CAPACITY].to_numpy())),
        target=1,
    )

    known, new = (table[table["split"] == split] for split in ("train", "test"))
    test = save(new, folder / "test.csv")
    ours = trial(save(known, folder / "known.csv"), test, CAPACITY, "--group", "cell")
    peers: dict[str, Callable[[Array, Array, Array], Any]] = {
        TREES: lambda x, y, queries: trees(x, y).predict(queries)
    }
    if importlib.util.find_spec("gpytorch"):
        peers["GPyTorch SGPR"] = sparse_gp.fit_and_predict
    else:
        print("GPyTorch: skipped, as it is not installed;", end=" ", file=sys.stderr)
    for name, peer in peers.items():
        start = time.perf_counter()
        with threadpoolctl.threadpool_limits(CORES):
            means = peer(curves_of(known), known[CAPACITY].to_numpy(), curves_of(new))
        yield Comparison("Train on six cells", ours.seconds, name, time.perf_counter() - start)
        error = rmse(means, new[CAPACITY])
        yield Comparison("RMSE on the other six", ours.rmse, name, error, "mAh", note=ours.note)

    some = save(known.sample(BOTH_CAN_RUN, random_state=0), folder / "some.csv")
    yield both_solvers("Zhang, new cells", some, test, CAPACITY, "--group", "cell")
    shuffled = table.sample(frac=1, random_state=0)
    yield both_solvers(
        "Zhang, the same cells",
        save(shuffled[:BOTH_CAN_RUN], some),
        save(shuffled[-BOTH_CAN_RUN:], test),
        CAPACITY,
    )


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, *flags in (("nir", "fat"), ("battery", "soh", "--group", "cell")):
            training = simulated(kind, BOTH_CAN_RUN, folder / "training.csv", seed=1)
            test = simulated(kind, BOTH_CAN_RUN, folder / "test.csv", seed=2)
            yield both_solvers(kind, training, test, *flags)
        if FLEET.exists():
            yield from fleet(folder)
        else:
            print(f"Zhang's spectra: skipped without {FLEET};", end=" ", file=sys.stderr)
