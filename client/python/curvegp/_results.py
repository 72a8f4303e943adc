"""What the server answers, as arrays and plain values."""

from collections.abc import Sequence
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


@dataclass(frozen=True)
class Predictions:
    """Every array has an entry per sample.

    The first five describe a new measurement in the target's units, and have a column per target
    if there are several. `latent_stddev` leaves the measurement's noise out.
    """

    mean: Array
    stddev: Array
    lower: Array
    upper: Array
    latent_stddev: Array
    outlier: NDArray[np.bool_]
    t2: Array
    q: Array
    # Why a sample is an outlier, or why it failed; otherwise empty.
    note: list[str]
    # The numbers of such a sample are NaN.
    failed: NDArray[np.bool_]
    targets: list[str]
    model: ModelVersion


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
    targets = [target.name for target in message.targets]
    return ModelInfo(model_version(message.model), curves, list(message.covariates), targets)


def predictions(results: Sequence[Message], targets: list[str], model: ModelVersion) -> Predictions:
    estimates = np.full((len(results), len(targets), 5), np.nan)
    distances = np.full((len(results), 2), np.nan)
    outlier, failed = np.zeros((2, len(results)), bool)
    notes = []
    for row, result in enumerate(results):
        if result.HasField("error"):
            failed[row] = True
            notes.append(result.error.message)
            continue
        for index, target in enumerate(result.prediction.targets):
            e = target.estimate
            estimates[row, index] = e.mean, e.stddev, e.lower, e.upper, e.latent_stddev
        novelty = result.prediction.novelty
        distances[row] = novelty.t2, novelty.q
        outlier[row] = novelty.outlier
        notes.append(novelty.reason)
    by_field = estimates[:, 0].T if len(targets) == 1 else estimates.transpose(2, 0, 1)
    mean, stddev, lower, upper, latent = by_field
    t2, q = distances.T
    return Predictions(
        mean, stddev, lower, upper, latent, outlier, t2, q, notes, failed, targets, model
    )
