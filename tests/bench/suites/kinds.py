"""Classes and curves as targets, beside scikit-learn: training time, prediction time and error."""

import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas
from sklearn.calibration import CalibratedClassifierCV
from sklearn.decomposition import PCA
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tests import programs
from tests.bench.curves import Array, curves_of, simulated
from tests.bench.measure import Comparison, command_seconds, seconds_per_call

NEW_SAMPLES = 2000
SVM = "scikit-learn SVM, tuned and calibrated"
RIDGE = "scikit-learn ridge on scores"


@dataclass(frozen=True)
class Trained:
    model: Path
    seconds: float
    peer: Any
    peer_seconds: float


def train(table: Path, flags: list[str], fit: Callable[[Any], Any]) -> Trained:
    """Both sides start from the file."""
    model = table.with_suffix(".cgp")
    seconds = command_seconds("train", table, *flags, "-o", model)
    start = time.perf_counter()
    peer = fit(pandas.read_csv(table))
    return Trained(model, seconds, peer, time.perf_counter() - start)


def graded(samples: int, path: Path, seed: int = 0) -> Path:
    frame = pandas.read_csv(simulated("nir", samples, path, seed))
    frame["fat"] = pandas.cut(frame["fat"], [-np.inf, 10, 25, np.inf], labels=["a", "b", "c"])
    frame.to_csv(path, index=False)
    return path


def fit_svm(frame: Any) -> Any:
    choices = {"C": [1, 1e2, 1e4], "gamma": [1e-4, 1e-3, 1e-2]}
    search = make_pipeline(StandardScaler(), GridSearchCV(SVC(), choices, cv=3, refit=False))
    best = search.fit(curves_of(frame), frame["fat"])[-1].best_params_
    svm = CalibratedClassifierCV(SVC(**best), ensemble=False)
    return make_pipeline(StandardScaler(), svm).fit(curves_of(frame), frame["fat"])


def classes(folder: Path, samples: int) -> Iterator[Comparison]:
    new, work = graded(NEW_SAMPLES, folder / "new.csv", 1), f"3 classes, {samples:,} spectra"
    trained = train(graded(samples, folder / "a.csv"), ["--target", "fat", "--classify"], fit_svm)
    yield Comparison(f"Train, {work}", trained.seconds, SVM, trained.peer_seconds)

    def predict() -> None:
        pandas.DataFrame(trained.peer.predict_proba(curves_of(pandas.read_csv(new)))).to_csv()

    ours = command_seconds("predict", trained.model, new)
    yield Comparison(f"Predict {NEW_SAMPLES:,}, {work}", ours, SVM, seconds_per_call(predict, 3))
    frame = pandas.read_csv(new)
    labels = [row["label"] for row in programs.curvegp("predict", trained.model, new).rows()]
    wrong = [
        100 * np.mean(x != frame["fat"]) for x in (labels, trained.peer.predict(curves_of(frame)))
    ]
    yield Comparison(f"Error rate, {work}", wrong[0], SVM, wrong[1], unit="%")


class ScoreRidge:
    """Ridge from the input's scores to the response's; validation chooses how many of those."""

    def __init__(self, x: Array, y: Array) -> None:
        self.response = PCA(min(24, len(y) // 3)).fit(y)
        scores = self.response.transform(y)
        ridge = RidgeCV(np.logspace(-8, 6, 29) * x.var(), alpha_per_target=True)
        self.model = make_pipeline(PCA(min(40, len(x) // 2, x.shape[1])), ridge)
        errors = ((cross_val_predict(self.model, x, scores) - scores) ** 2 - scores**2).sum(axis=0)
        self.used = np.arange(len(errors)) <= np.argmin(np.cumsum(errors))
        self.model.fit(x, scores)

    def predict(self, x: Array) -> Any:
        return self.response.inverse_transform(self.model.predict(x) * self.used)


def curve(frame: Any, name: str) -> Any:
    """With its columns in ascending order."""
    columns = frame.filter(like=f"{name}@").columns
    return frame[sorted(columns, key=lambda column: float(column.split("@")[1]))].to_numpy()


def rmse(errors: Array) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def responses(folder: Path, samples: int) -> Iterator[Comparison]:
    new, work = (
        simulated("battery", NEW_SAMPLES, folder / "new.csv", 1),
        f"im from re, {samples:,} sweeps",
    )
    table, flags = (
        simulated("battery", samples, folder / "a.csv"),
        ["--target-curve", "im", "--group", "cell"],
    )
    trained = train(table, flags, lambda frame: ScoreRidge(curve(frame, "re"), curve(frame, "im")))
    yield Comparison(f"Train, {work}", trained.seconds, RIDGE, trained.peer_seconds)

    def predict() -> None:
        pandas.Series(trained.peer.predict(curve(pandas.read_csv(new), "re")).ravel()).to_csv()

    ours, note = command_seconds("predict", trained.model, new), "the peer has no band"
    yield Comparison(
        f"Predict {NEW_SAMPLES:,}, {work}", ours, RIDGE, seconds_per_call(predict, 3), note=note
    )
    frame = pandas.read_csv(new)
    means = np.array(
        [row["mean"] for row in programs.curvegp("predict", trained.model, new).rows()], float
    )
    errors = [
        1000 * rmse(x.ravel() - curve(frame, "im").ravel())
        for x in (means, trained.peer.predict(curve(frame, "re")))
    ]
    yield Comparison(f"RMSE, {work}", errors[0], RIDGE, errors[1], unit="mΩ")


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        for samples in (100, 300):
            yield from classes(Path(folder), samples)
            yield from responses(Path(folder), samples)
