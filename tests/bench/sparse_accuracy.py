"""What predicting from a few points costs on real data, and cd4's components beside R refund's."""

import io
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas

from tests import programs
from tests.bench import refund
from tests.bench.curves import curves_of
from tests.bench.table import markdown_table

FOLDS = 5
# The file, its target, its groups, and the step between the rows that are used.
TASKS = [
    ("warwick_eis", "soh_pct", "cell", 1),
    ("zhang_eis", "capacity_mah", "cell", 8),
    ("tecator", "fat", "id", 1),
]

REFUND_COMPONENTS = """
fit <- fpca.sc(as.matrix(read.csv(commandArgs(TRUE)[1])[-1]), npc = 3, var = TRUE)
write.csv(cbind(mean = fit$mu, noise = fit$sigma2, pc = fit$efunctions,
                value = matrix(fit$evalues, length(fit$mu), 3, byrow = TRUE)), row.names = FALSE)
"""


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
        ("All points", True),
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


def cd4_components() -> Iterator[dict[str, str]]:
    path = programs.SHARED / "data" / "cd4.csv"
    theirs = pandas.read_csv(io.StringIO(refund.run(REFUND_COMPONENTS, path))).to_numpy()
    ours = answer("components", path, "--components", 3)
    values = answer("components", path, "--components", 3, "--show", "eigenvalues")["eigenvalue"]
    # A month that no subject was seen in is not on our grid.
    theirs = theirs[np.isin(pandas.read_csv(path).columns[1:].astype(float), ours["position"])]
    for k in range(3):
        mine, other = ours[f"pc{k + 1}"], theirs[:, 2 + k]
        cosine = abs(mine @ other) / np.linalg.norm(mine) / np.linalg.norm(other)
        sizes = {"curvegp": f"{values[k]:,.0f}", "refund": f"{theirs[0, 5 + k]:,.0f}"}
        yield {"Variance of": f"Component {k + 1}", **sizes, "Cosine": f"{cosine:.3f}"}
    sizes = {"curvegp": f"{ours['noise_variance'][0]:,.0f}", "refund": f"{theirs[0, 1]:,.0f}"}
    yield {"Variance of": "Noise", **sizes, "Cosine": ""}


def main() -> None:
    if not programs.SHARED.is_dir():
        raise SystemExit("skipped, as it needs the real data in ../shared")
    if refund.installed():
        print(markdown_table(list(cd4_components())), end="\n\n", flush=True)
    else:
        print("cd4: skipped, as it needs Rscript with refund")
    with tempfile.TemporaryDirectory() as folder:
        print(markdown_table([cross_validate(Path(folder, "model.cgp"), *task) for task in TASKS]))


if __name__ == "__main__":
    main()
