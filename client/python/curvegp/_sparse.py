"""Principal components and suggested measurements, as arrays and plain values."""

from dataclasses import dataclass

import numpy as np

from curvegp._results import Array, ModelVersion, model_version
from curvegp._wire import Message


@dataclass(frozen=True)
class CurveComponents:
    grid: Array
    mean: Array
    # A row per component.
    functions: Array
    noise_variance: float


@dataclass(frozen=True)
class Components:
    """The samples' curves are about `mean + scores @ functions`."""

    # By name, which is "" for a single array of curves.
    curves: dict[str, CurveComponents]
    eigenvalues: Array
    shares: Array
    # A row per sample.
    scores: Array
    # Whether the curves were so sparse that the mean and covariance are splines.
    smoothed: bool
    notes: list[str]


@dataclass(frozen=True)
class Suggestions:
    """The first three have an entry per measurement, the best first."""

    curves: list[tuple[str, ...]]
    positions: Array
    # After each measurement and those before it.
    expected_errors: Array
    current_error: float
    complete_error: float
    target: str
    model: ModelVersion


def components(reply: Message) -> Components:
    curves = {
        curve.name: CurveComponents(
            np.array(curve.grid),
            np.array(curve.mean),
            np.array([function.values for function in curve.functions]),
            curve.noise_variance,
        )
        for curve in reply.curves
    }
    scores = np.array([sample.values for sample in reply.scores])
    eigenvalues, shares = np.array(reply.eigenvalues), np.array(reply.shares)
    return Components(curves, eigenvalues, shares, scores, reply.smoothed, list(reply.notes))


def suggestions(reply: Message) -> Suggestions:
    return Suggestions(
        [tuple(step.curves) for step in reply.suggestions],
        np.array([step.position for step in reply.suggestions]),
        np.array([step.expected_error for step in reply.suggestions]),
        reply.current_error,
        reply.complete_error,
        reply.target,
        model_version(reply.model),
    )
