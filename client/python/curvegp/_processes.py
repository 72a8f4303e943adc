"""A Gaussian process over time, its observations, and what ArcLength and Krige answer."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from curvegp._batch import as_numbers, per_sample
from curvegp._errors import InvalidArgument
from curvegp._results import Array, column, optional
from curvegp._wire import Message


@dataclass(frozen=True)
class Process:
    """The prior. Whatever is None is fitted to the observations."""

    # Such as "se", or "linear + se(lengthscale=2) * periodic(period=0.5)".
    kernel: str = "matern52"
    variance: float | None = None
    lengthscale: float | None = None
    alpha: float | None = None
    # The covariance between outputs.
    coregion: ArrayLike | None = None
    noise_variance: float | None = None
    # Adds an unknown polynomial of this degree.
    drift_degree: int | None = None
    # By order, for observed derivatives, in place of `noise_variance`.
    derivative_noise_variances: dict[int, float] = field(default_factory=dict, hash=False)
    # For the length of a path: the kernel's clock slows and stops as the track does.
    moving_time: bool = False

    def fields(self) -> dict[str, Any]:
        rows = [] if self.coregion is None else np.atleast_2d(as_numbers(self.coregion, "coregion"))
        return {**vars(self), "coregion": [{"values": row} for row in rows]}

    @staticmethod
    def of(message: Message) -> "Process":
        names = ("variance", "lengthscale", "alpha", "noise_variance", "drift_degree")
        rows = [row.values for row in message.coregion]
        settings = {name: optional(message, name) for name in names}
        return Process(
            message.kernel,
            coregion=np.array(rows) if rows else None,
            derivative_noise_variances=dict(message.derivative_noise_variances),
            moving_time=message.moving_time,
            **settings,
        )


@dataclass(frozen=True)
class Kriging:
    """Of the noise-free function or derivative."""

    # An entry for each time.
    mean: Array
    stddev: Array
    # An entry for each interval.
    integral_mean: Array
    integral_stddev: Array
    # With nothing left to fit, so a later call can reuse it.
    process: Process

    @staticmethod
    def of(reply: Message) -> "Kriging":
        parts = (reply.points, reply.integrals)
        mean, integral_mean = (column(part, "mean") for part in parts)
        stddev, integral_stddev = (column(part, "stddev") for part in parts)
        return Kriging(mean, stddev, integral_mean, integral_stddev, Process.of(reply.model))


@dataclass(frozen=True)
class ArcLength:
    mean: float
    variance: float
    # Their numerical errors.
    mean_error: float
    variance_error: float
    # The length that is not exceeded with each probability.
    quantiles: dict[float, float]
    # The probability that each length is exceeded.
    exceedances: dict[float, float]
    # With nothing left to fit, so a later call can reuse it.
    process: Process
    # The whole ArcLengthResponse, for the rarer answers.
    reply: Message

    @staticmethod
    def of(reply: Message) -> "ArcLength":
        return ArcLength(
            reply.mean,
            reply.variance,
            reply.mean_error,
            reply.variance_error,
            {item.level: item.length for item in reply.quantiles},
            {item.threshold: item.probability for item in reply.exceedances},
            Process.of(reply.model),
            reply,
        )


def as_list(values: ArrayLike, what: str) -> Any:
    return as_numbers(values, what).ravel().tolist()


def intervals(ends: ArrayLike) -> list[dict[str, float]]:
    pairs = as_numbers(ends, "integrals")
    if pairs.size > 0 and pairs.shape[-1:] != (2,):
        raise InvalidArgument("integrals must be pairs, such as [(0, 1), (1, 3)]")
    return [{"start": start, "end": end} for start, end in pairs.reshape(-1, 2).tolist()]


def observations(
    t: ArrayLike, values: ArrayLike, order: ArrayLike, noise_variance: ArrayLike | None
) -> list[dict[str, Any]]:
    times, rows = as_numbers(t, "t"), as_numbers(values, "values")
    if times.ndim != 1 or rows.ndim > 2 or rows.shape[:1] != times.shape:
        raise InvalidArgument(
            f"values must have an entry or a row for each time, but its shape is {rows.shape} "
            f"and that of t is {times.shape}"
        )
    orders = per_sample("order", order, len(times))
    if not np.isin(orders, range(100)).all():
        raise InvalidArgument("order must hold small whole numbers: 0 for a value, 1 for a slope")
    columns = {
        "t": times.tolist(),
        "order": orders.astype(int).tolist(),
        "values": (rows[:, None] if rows.ndim == 1 else rows).tolist(),
    }
    if noise_variance is not None:
        columns["noise_variance"] = per_sample(
            "noise_variance", noise_variance, len(times)
        ).tolist()
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
