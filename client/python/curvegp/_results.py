"""What the server answers, as arrays and plain values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curvegp._wire import Message

Array = NDArray[np.float64]


@dataclass(frozen=True)
class ModelVersion:
    name: str
    # Empty for a model that is served from a single file.
    version: str
    # The model file's checksum, which is the same wherever the file goes.
    fingerprint: str


@dataclass(frozen=True)
class CurveInfo:
    name: str
    # The positions that values sent without a grid must follow.
    grid: Array
    axis_unit: str
    value_unit: str


@dataclass(frozen=True)
class ModelInfo:
    model: ModelVersion
    curves: list[CurveInfo]
    covariates: list[str]
    targets: list[str]
    # By target: the labels of one that is a class, and the positions of one that is a curve.
    classes: dict[str, list[str]]
    grids: dict[str, Array]


@dataclass(frozen=True)
class Predictions:
    """Every array has an entry per sample.

    The first five describe a new measurement in the target's units, and have a column per target
    if there are several. A curve has a column per position. `latent_stddev` leaves the
    measurement's noise out. A classifier fills `label` and `probability` instead, and the fields
    that a model does not fill have no columns.
    """

    mean: Array
    stddev: Array
    lower: Array
    upper: Array
    latent_stddev: Array
    # The most probable class, and its probability.
    label: NDArray[np.object_]
    probability: Array
    # Of every class, by target and then by label.
    probabilities: dict[str, dict[str, Array]]
    outlier: NDArray[np.bool_]
    t2: Array
    q: Array
    # Why a sample is an outlier or failed, and how much was measured if it is partial.
    note: list[str]
    # The numbers of such a sample are NaN, and its label is empty.
    failed: NDArray[np.bool_]
    # The columns' names; a curve's are NAME@POSITION.
    targets: list[str]
    # The positions of each target that is a curve.
    grids: dict[str, Array]
    model: ModelVersion
    # The largest ratio of T2 or Q to its limit.
    score: Array


def column(messages: Sequence[Message], name: str) -> Array:
    return np.array([getattr(message, name) for message in messages], float)


def optional(message: Message, name: str) -> Any:
    return getattr(message, name) if message.HasField(name) else None


def model_version(message: Message) -> ModelVersion:
    return ModelVersion(message.name, message.version, message.fingerprint)


def model_info(message: Message) -> ModelInfo:
    curves = [
        CurveInfo(curve.name, np.array(curve.grid), curve.axis_unit, curve.value_unit)
        for curve in message.curves
    ]
    return ModelInfo(
        model_version(message.model),
        curves,
        list(message.covariates),
        [target.name for target in message.targets],
        {target.name: list(target.classes) for target in message.targets if target.classes},
        {target.name: np.array(target.grid) for target in message.targets if target.grid},
    )


@dataclass(frozen=True)
class Targets:
    """What a model predicts, as in ModelInfo."""

    names: list[str]
    classes: dict[str, list[str]]
    grids: dict[str, Array]

    @staticmethod
    def of(prediction: Message) -> "Targets":
        answers = {answer.target: answer for answer in prediction.targets}
        labels = {name: answer.classification.probabilities for name, answer in answers.items()}
        return Targets(
            list(answers),
            {name: sorted(found) for name, found in labels.items() if found},
            {name: np.array(a.curve.grid) for name, a in answers.items() if a.HasField("curve")},
        )

    def columns(self) -> list[str]:
        columns = []
        for name in self.names:
            positions = [
                repr(x).removesuffix(".0") for x in self.grids.get(name, np.empty(0)).tolist()
            ]
            columns += [f"{name}@{position}" for position in positions] or [name]
        return columns


def _estimates(answers: Mapping[int, Message], rows: int, columns: int) -> Array:
    """By field, sample and column."""
    estimates = np.full((5, rows, columns), np.nan)
    for row, prediction in answers.items():
        first = 0
        for target in prediction.targets:
            is_curve = target.HasField("curve")
            e = target.curve if is_curve else target.estimate
            width = len(e.grid) if is_curve else 1
            place = slice(first, first + width) if is_curve else first
            estimates[:, row, place] = e.mean, e.stddev, e.lower, e.upper, e.latent_stddev
            first += width
    return estimates


def _classifications(
    answers: Mapping[int, Message], rows: int, classes: dict[str, list[str]]
) -> tuple[NDArray[np.object_], Array, dict[str, dict[str, Array]]]:
    labels = np.full((rows, len(classes)), "", object)
    probability = np.full(labels.shape, np.nan)
    every = {name: {label: np.full(rows, np.nan) for label in classes[name]} for name in classes}
    for row, prediction in answers.items():
        for column, target in enumerate(prediction.targets):
            answer = target.classification
            labels[row, column] = answer.label
            probability[row, column] = answer.probabilities[answer.label]
            for label, value in answer.probabilities.items():
                every[target.target][label][row] = value
    return labels, probability, every


def _squeezed(values: NDArray[Any]) -> NDArray[Any]:
    return values[..., 0] if values.shape[-1] == 1 else values


def predictions(results: Sequence[Message], targets: Targets, model: ModelVersion) -> Predictions:
    answers = {}
    distances = np.full((len(results), 3), np.nan)
    outlier, failed = np.zeros((2, len(results)), bool)
    notes = []
    for row, result in enumerate(results):
        if result.HasField("error"):
            failed[row] = True
            notes.append(result.error.message)
            continue
        answers[row] = result.prediction
        novelty = result.prediction.novelty
        distances[row] = novelty.t2, novelty.q, novelty.score
        outlier[row] = novelty.outlier
        notes.append(novelty.reason)
    columns = targets.columns()
    numbers, classes = ({}, answers) if targets.classes else (answers, {})
    estimates = _estimates(numbers, len(results), len(columns) - len(targets.classes))
    mean, stddev, lower, upper, latent = _squeezed(estimates)
    label, probability, probabilities = _classifications(classes, len(results), targets.classes)
    return Predictions(
        mean=mean,
        stddev=stddev,
        lower=lower,
        upper=upper,
        latent_stddev=latent,
        label=_squeezed(label),
        probability=_squeezed(probability),
        probabilities=probabilities,
        outlier=outlier,
        t2=distances[:, 0],
        q=distances[:, 1],
        note=notes,
        failed=failed,
        targets=columns,
        grids=targets.grids,
        model=model,
        score=distances[:, 2],
    )
