"""Reruns the thesis's synthetic experiments and its DTI task, beside simple baselines."""

import argparse
import csv
from collections.abc import Iterator

import numpy as np
import threadpoolctl

from tests import programs
from tests.bench.curves import Curves
from tests.bench.table import markdown_table
from tests.bench.thesis.contest import Contest, rms
from tests.bench.thesis.generators import EXPERIMENTS
from tests.bench.thesis.sparse import sparse_additive

DTI_FOLDS = 10


def synthetic(family: str, repeats: int) -> Iterator[dict[str, str]]:
    for number, experiment in enumerate(EXPERIMENTS[family]()):
        contest = Contest([family, "auto"])
        test_noise: list[float] = []
        for repeat in range(repeats):
            random = np.random.default_rng([number, repeat])
            clean, spread = experiment.draw(random)
            noise = random.normal(scale=spread, size=len(clean.y))
            curves = Curves(clean.grid, clean.x, clean.y + noise)
            held_out = np.arange(len(noise)) >= experiment.training_rows
            contest.play(curves.rows(~held_out), curves.rows(held_out))
            test_noise.extend(noise[held_out])
        floor = rms(test_noise)
        yield {"Case": experiment.name, "Noise": f"{floor:.3g}", **contest.cells(unit=floor)}


def tract_profiles(measure: str, tract: str) -> Curves:
    """Each patient's first visit, if it is complete, with its standardised test score."""
    with (programs.SHARED / "data" / f"dti_{measure}.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["visit"] == "1"]
    columns = [column for column in rows[0] if column.startswith(f"{tract}@")]
    cells = [[row[column] for column in ["pasat", *columns]] for row in rows]
    complete = np.array([row for row in cells if all(row)], float)
    # The thesis takes logarithms, but one score is zero.
    y = complete[:, 0]
    return Curves(np.arange(1.0, len(columns) + 1), complete[:, 1:], (y - y.mean()) / y.std())


def dti() -> Iterator[dict[str, str]]:
    for measure in ("fa", "md"):
        for tract in ("cca", "rcst"):
            curves = tract_profiles(measure, tract)
            contest = Contest([*EXPERIMENTS, "auto"])
            folds = np.random.default_rng(0).permutation(len(curves.y)) % DTI_FOLDS
            for fold in range(DTI_FOLDS):
                contest.play(curves.rows(folds != fold), curves.rows(folds == fold))
            name = f"{measure} {tract}".upper()
            yield {"Profile": name, "Patients": str(len(curves.y)), **contest.cells()}


def main() -> None:
    parts = [*EXPERIMENTS, "sparse", "dti"]
    parser = argparse.ArgumentParser(prog="python3 -m tests.bench.thesis", description=__doc__)
    parser.add_argument("--only", action="append", choices=parts, help="run this part alone")
    parser.add_argument("--repeats", type=int, default=5, help="of each synthetic case")
    options = parser.parse_args()
    threadpoolctl.threadpool_limits(1)
    for part in options.only or parts:
        if part == "dti" and not programs.SHARED.is_dir():
            print("dti: skipped, as it needs the real data in ../shared")
            continue
        others = {"dti": dti(), "sparse": sparse_additive(options.repeats)}
        rows = others.get(part) or synthetic(part, options.repeats)
        print(f"{part}:\n\n{markdown_table(list(rows))}\n", flush=True)


if __name__ == "__main__":
    main()
