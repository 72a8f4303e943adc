"""Whole commands, from their start to their output, beside pandas with scikit-learn."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas
from sklearn.model_selection import KFold

from tests import programs
from tests.bench import peers
from tests.bench.curves import curves_of, simulated
from tests.bench.measure import Comparison, command_seconds, peak_mebibytes, seconds_per_call

ROWS = 50_000
FOLDS = 5
PEER = "pandas + scikit-learn"


def small_commands(model: Path, folder: Path) -> Iterator[Comparison]:
    few = simulated("nir", 10, folder / "few.csv", seed=2)
    peer = seconds_per_call(lambda: programs.run(sys.executable, "-c", "import sklearn"), repeats=3)
    for work, arguments, target in [
        ("predict, 10 rows", ("predict", model, few), 10),
        ("inspect", ("inspect", model), 10),
        ("report", ("report", model, "-o", folder / "report.html"), None),
    ]:
        ours = command_seconds(*arguments)
        yield Comparison(f"{work}, default model", ours, "import sklearn", peer, target=target)


def large_predictions(training: Path, folder: Path) -> Iterator[Comparison]:
    new = simulated("nir", ROWS, folder / "new.csv", seed=1)
    regressor = peers.fit_table(training, "fat")

    def with_peer() -> None:
        table = pandas.read_csv(new)
        mean, stddev = regressor.predict(curves_of(table), return_std=True)
        bounds = {"lower": mean - peers.Z_95 * stddev, "upper": mean + peers.Z_95 * stddev}
        answers = pandas.DataFrame({"id": table["id"], "mean": mean, "stddev": stddev} | bounds)
        answers.to_csv(os.devnull, index=False)

    peer = seconds_per_call(with_peer, repeats=3)
    with programs.serving(folder) as server:
        for work, source, target in [
            (f"predict, {ROWS:,} rows, one kernel", [str(folder / "se.cgp")], 4),
            ("The same, with --server", ["--server", server.address, "se"], None),
            ("The same, locally with the default model", [str(folder / "default.cgp")], None),
        ]:
            yield Comparison(
                work, command_seconds("predict", *source, new), PEER, peer, "s", target
            )

    header, body = new.read_text().split("\n", 1)
    longer = folder / "longer.csv"
    with longer.open("w") as file:
        file.writelines([header, "\n", *[body] * 10])
    long, short = (peak_mebibytes("predict", folder / "se.cgp", path) for path in (longer, new))
    yield Comparison(f"predict's memory, {10 * ROWS:,} rows", long, f"{ROWS:,} rows", short, "MiB")


def evaluation(kind: str, target: str, samples: int, folder: Path) -> Comparison:
    table = simulated(kind, samples, folder / "evaluated.csv", seed=5)

    def with_peer() -> None:
        frame = pandas.read_csv(table)
        x, y = curves_of(frame), frame[target].to_numpy()
        for train, test in KFold(FOLDS).split(x):
            peers.fit_gp(x[train], y[train]).predict(x[test], return_std=True)

    flags = ("--target", target, "--folds", FOLDS, *peers.SINGLE_KERNEL)
    ours = command_seconds("evaluate", table, *flags)
    work = f"evaluate, {FOLDS} folds of {samples} {kind} samples, one kernel"
    return Comparison(work, ours, PEER, seconds_per_call(with_peer, repeats=3))


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        training = simulated("nir", 215, folder / "training.csv")
        train = ("train", training, "--target", "fat", "-o")
        programs.curvegp(*train, folder / "se.cgp", *peers.SINGLE_KERNEL)
        programs.curvegp(*train, folder / "default.cgp")
        yield from small_commands(folder / "default.cgp", folder)
        yield from large_predictions(training, folder)
        yield evaluation("battery", "soh", 100, folder)
        yield evaluation("nir", "fat", 800, folder)
