"""Two processes at a set of sites, and what the calls about them answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from curvegp._batch import Batch, Grids, as_numbers
from curvegp._results import Array, column, optional
from curvegp._wire import Message


@dataclass(frozen=True)
class Sites:
    """`curves` holds the two processes by name, each with a row per site and a column per time.

    NaN is a missing value, so a new site is a row of NaN in both. Every other array has an entry
    per site.
    """

    curves: Mapping[str, ArrayLike]
    # For both curves, or for each by name. By default 1, 2, 3 and so on.
    times: Grids = None
    # In degrees.
    longitude: ArrayLike | None = None
    latitude: ArrayLike | None = None
    # In place of those: an array for each axis, all in one unit.
    coordinates: Mapping[str, ArrayLike] = field(default_factory=dict)
    covariates: Mapping[str, ArrayLike] = field(default_factory=dict)
    # How many to keep. By default, those that stand above the noise.
    patterns: int = 0

    def write(self, network: Message) -> None:
        columns = {**self.coordinates, **self.covariates}
        for name, degrees in (("longitude", self.longitude), ("latitude", self.latitude)):
            if degrees is not None:
                columns[name] = degrees
                setattr(network, name, name)
        network.curves.extend(self.curves)
        network.coordinates.extend(self.coordinates)
        network.covariates.extend(self.covariates)
        network.patterns = self.patterns

        curves: dict[str, ArrayLike] = {}
        counting = {}
        for name, given in self.curves.items():
            values = np.atleast_2d(as_numbers(given, f"curve {name!r}"))
            missing = np.isnan(values) | np.ma.getmask(given)  # type: ignore[no-untyped-call]
            curves[name] = np.ma.MaskedArray(values, missing)  # type: ignore[no-untyped-call]
            counting[name] = np.arange(1, values.shape[1] + 1)
        batch = Batch.of(curves, counting if self.times is None else self.times, columns, "", "")
        for row in range(batch.size):
            batch.write(row, network.sites.add())


@dataclass(frozen=True)
class Patterns:
    """An entry or a row per pattern. Those that explain most come first."""

    # The rows of the sites that have both curves.
    sites: NDArray[np.int_]
    # A column for each of those sites.
    weights: Array
    # The variance in the second process over that in the first.
    variance_ratio: Array
    first_share: Array
    second_share: Array

    @staticmethod
    def of(reply: Message) -> "Patterns":
        names = ("weights", "variance_ratio", "first_share", "second_share")
        return Patterns(np.array(reply.sites), *(column(reply.patterns, name) for name in names))


@dataclass(frozen=True)
class SiteCurve:
    """A new measurement of one process at one site, at each of the times `t`."""

    site: int
    curve: str
    # "dynamics", "curves" or "coupled".
    method: str
    t: Array
    mean: Array
    stddev: Array
    lower: Array
    upper: Array
    # Whether the site is so unlike the recorded ones that the band cannot be trusted, and why.
    outlier: bool = False
    note: str = ""

    @staticmethod
    def of(message: Message) -> "SiteCurve":
        names = ("t", "mean", "stddev", "lower", "upper")
        fields = {name: np.array(getattr(message, name)) for name in names}
        return SiteCurve(
            message.site,
            message.curve,
            message.method,
            **fields,
            outlier=message.outlier,
            note=message.reason,
        )


@dataclass(frozen=True)
class MethodScore:
    """How one method did on one process, at the sites that were left out."""

    curve: str
    # "nearest", "per-time", "curves" or "coupled".
    method: str
    rmse: float
    # None for a method without a band.
    coverage: float | None
    width: float | None
    # By the site's row.
    site_rmse: dict[int, float]

    @staticmethod
    def of(message: Message, sites: Sequence[int]) -> "MethodScore":
        return MethodScore(
            message.curve,
            message.method,
            message.rmse,
            optional(message, "coverage"),
            optional(message, "width"),
            dict(zip(sites, message.site_rmse, strict=True)),
        )
