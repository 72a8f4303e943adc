"""curvegp predict, from a file to its output, beside pandas with scikit-learn."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas

from tests import programs
from tests.bench.measure import Comparison, seconds_per_call
from tests.bench.sklearn_server import SINGLE_KERNEL, Z_95, curves_of, fit

ROWS = 50_000
PEER = "pandas + scikit-learn"


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        training, new, model = folder / "training.csv", folder / "new.csv", folder / "fat.cgp"
        training.write_text(programs.curvegp("simulate", "nir", "--samples", 215).stdout)
        new.write_text(programs.curvegp("simulate", "nir", "--samples", ROWS, "--seed", 1).stdout)
        programs.curvegp("train", training, "--target", "fat", "-o", model, *SINGLE_KERNEL)
        regressor = fit(training, "fat")

        def with_peer() -> None:
            table = pandas.read_csv(new)
            mean, stddev = regressor.predict(curves_of(table), return_std=True)
            bounds = {"lower": mean - Z_95 * stddev, "upper": mean + Z_95 * stddev}
            answers = pandas.DataFrame({"id": table["id"], "mean": mean, "stddev": stddev} | bounds)
            answers.to_csv(os.devnull, index=False)

        def seconds(*source: str | Path) -> float:
            command: list[str | Path] = [programs.BIN / "curvegp", "predict", *source, new]
            return seconds_per_call(
                lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True), repeats=3
            )

        peer = seconds_per_call(with_peer, repeats=3)
        note = "the peer's start and imports are not counted"
        yield Comparison(f"predict, {ROWS:,} rows", seconds(model), PEER, peer, target=4, note=note)
        with programs.serving(folder) as server:
            remote = seconds("--server", server.address, "fat")
        yield Comparison(f"predict --server, {ROWS:,} rows", remote, PEER, peer)
