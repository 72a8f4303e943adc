"""What predicting from a few points costs on real data, and cd4's components beside R refund's."""

import io
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas
from scipy.stats import multivariate_normal

from tests import programs
from tests.bench import refund
from tests.bench.curves import Array, curves_of
from tests.bench.table import markdown_table

FOLDS = 5
# The file, its target, its groups, and the step between the rows that are used.
TASKS = [
    ("warwick_eis", "soh_pct", "cell", 1),
    ("zhang_eis", "capacity_mah", "cell", 8),
    ("tecator", "fat", "id", 1),
]

REFUND_COMPONENTS = """
fit <- fpca.sc(as.matrix(read.csv(commandArgs(TRUE)[1])), npc = 3, var = TRUE)
roots <- sweep(fit$efunctions, 2, sqrt(fit$evalues), "*")
write.csv(cbind(fit$mu, fit$sigma2, roots), row.names = FALSE)
"""


@dataclass(frozen=True)
class Fit:
    """A mean, the noise's variance, and three eigenfunctions times their scores' spreads."""

    mean: Array
    noise: float
    roots: Array

    def log_density(self, x: Array) -> float:
        seen = np.isfinite(x)
        covariance = self.roots[seen] @ self.roots[seen].T + self.noise * np.eye(seen.sum())
        return float(multivariate_normal.logpdf(x[seen], self.mean[seen], covariance))


def answer(*arguments: object, stdin: str = "") -> Any:
    table = programs.curvegp(*arguments, stdin=stdin).stdout
    return pandas.read_csv(io.StringIO(table), float_precision="round_trip")


def predictions(model: Path, test: Any, random: np.random.Generator) -> Iterator[tuple[str, Any]]:
    points = test.filter(regex=r"^\d|@").columns
    positions = np.array([name.split("@")[-1] for name in points], float)
    distinct, places = np.unique(positions, return_inverse=True)
    ranks = random.random((len(test), len(distinct))).argsort(axis=1)[:, places]
    chosen = answer("suggest", model)["position"]
    for name, kept in [
        ("All points", np.isfinite(positions)),
        ("10 chosen", np.isin(positions, chosen)),
        ("10 at random", ranks < 10),
        ("3 chosen", np.isin(positions, chosen[:3])),
        ("3 at random", ranks < 3),
    ]:
        partial = pandas.DataFrame(np.where(kept, curves_of(test), np.nan), test["id"], points)
        yield name, answer("predict", model, "-", stdin=partial.to_csv())


def cross_validate(model: Path, name: str, target: str, group: str, step: int) -> dict[str, str]:
    table = pandas.read_csv(programs.SHARED / "data" / f"{name}.csv")[::step]
    folds = pandas.factorize(table[group])[0] % FOLDS
    random = np.random.default_rng(0)
    answers = defaultdict(list)
    for fold in range(FOLDS):
        flags = ("--target", target, "-o", model, *(() if group == "id" else ("--group", group)))
        programs.curvegp("train", "-", *flags, stdin=table[folds != fold].to_csv(index=False))
        test = table[folds == fold]
        for case, rows in predictions(model, test, random):
            answers[case].append(rows.assign(truth=test[target].to_numpy()))
    cells = {"Data": f"`{name}`"}
    for case, parts in answers.items():
        rows = pandas.concat(parts)
        error = np.sqrt(((rows["mean"] - rows["truth"]) ** 2).mean())
        coverage = rows["truth"].between(rows["lower"], rows["upper"]).mean()
        cells[case] = f"{error:.3g} ({coverage:.0%})"
    return cells


def our_fit(table: Any, path: Path) -> Fit:
    table.to_csv(path)
    command = ("components", path, "--components", 3)
    found = answer(*command).set_index("position").drop(columns="curve")
    # A month in which hardly anyone was seen is not on the grid.
    months = table.columns.astype(int)
    found = found.reindex(months).interpolate(limit_direction="both").to_numpy()
    spreads = np.sqrt(answer(*command, "--show", "eigenvalues")["eigenvalue"].to_numpy())
    return Fit(found[:, 0], found[0, 1], found[:, 2:] * spreads)


def refund_fit(table: Any, path: Path) -> Fit:
    table.to_csv(path, index=False)
    found = pandas.read_csv(io.StringIO(refund.run(REFUND_COMPONENTS, path))).to_numpy()
    return Fit(found[:, 0], found[0, 1], found[:, 2:])


def cd4_components(path: Path) -> Iterator[dict[str, str]]:
    table = pandas.read_csv(programs.SHARED / "data" / "cd4.csv", index_col="id")
    folds = np.arange(len(table)) % FOLDS
    theirs = refund_fit(table, path).roots
    for name, fit in (("curvegp", our_fit), ("refund", refund_fit)):
        whole = fit(table, path)
        held_out = 0.0
        for fold in range(FOLDS):
            rest = fit(table[folds != fold], path)
            held_out += sum(map(rest.log_density, table[folds == fold].to_numpy()))
        lengths = np.linalg.norm(whole.roots, axis=0) * np.linalg.norm(theirs, axis=0)
        cosines = abs((whole.roots * theirs).sum(axis=0)) / lengths
        variances = np.average(whole.roots**2, axis=0, weights=np.r_[1, [2] * (len(theirs) - 2), 1])
        yield {
            "": name,
            "Eigenvalues": "; ".join(f"{variance:,.0f}" for variance in variances),
            "Noise": f"{whole.noise:,.0f}",
            "Cosines with refund's": "; ".join(f"{cosine:.2f}" for cosine in cosines),
            "Held-out log likelihood": f"{held_out:,.1f}",
        }


def main() -> None:
    if not programs.SHARED.is_dir():
        raise SystemExit("skipped, as it needs the real data in ../shared")
    with tempfile.TemporaryDirectory() as folder:
        if refund.installed():
            print(markdown_table(list(cd4_components(Path(folder, "cd4.csv")))), end="\n\n")
        else:
            print("cd4: skipped, as it needs Rscript with refund")
        print(markdown_table([cross_validate(Path(folder, "model.cgp"), *task) for task in TASKS]))


if __name__ == "__main__":
    main()
