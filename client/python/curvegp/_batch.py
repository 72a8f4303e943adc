"""Arrays of curves, checked and turned into requests."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from curvegp import _wire
from curvegp._errors import InvalidArgument

# One value for every curve, or one for each by name.
Grids = ArrayLike | Mapping[str, ArrayLike] | None
Units = str | Mapping[str, str]

_VALUES_TAG = bytes([_wire.Curve.DESCRIPTOR.fields_by_name["values"].number << 3 | 2])


def _packed_values_header(count: int) -> bytes:
    """What precedes `count` little-endian doubles on the wire: a tag and a base-128 length."""
    header, length = bytearray(_VALUES_TAG), 8 * count
    while length >= 0x80:
        header.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*header, length])


def as_numbers(values: Any, what: str) -> Any:
    try:
        return np.asarray(values, "<f8")
    except (TypeError, ValueError) as error:
        raise InvalidArgument(f"{what} must be a rectangular array of numbers: {error}") from None


def _for_curve(setting: Any, name: str, default: Any) -> Any:
    return setting.get(name, default) if isinstance(setting, Mapping) else setting


class Curves:
    """One named curve of every sample: a row each, in which masked points are missing."""

    def __init__(self, name: str, values: Any, grid: Any, axis_unit: str, value_unit: str) -> None:
        what = f"curve {name!r}" if name else "the curves"
        self._labels = {"name": name, "axis_unit": axis_unit, "value_unit": value_unit}
        self.values = np.atleast_2d(as_numbers(values, what))
        self._missing = np.atleast_2d(values.mask) if np.ma.is_masked(values) else None  # type: ignore[no-untyped-call]
        self._grid = as_numbers([] if grid is None else grid, "grid")
        if self.values.ndim != 2:
            raise InvalidArgument(f"{what} must have a row per sample, not {self.values.shape}")
        if grid is None and self._missing is not None:
            raise InvalidArgument(f"{what}: masked points need a grid to say where the others are")
        if grid is not None and self._grid.shape != self.values.shape[1:]:
            raise InvalidArgument(
                f"{what}: rows of {self.values.shape[1]} values do not match a grid of shape "
                f"{self._grid.shape}. Each sample is a row."
            )
        # Copying bytes is many times faster than handing protobuf one Python float at a time.
        labelled = _wire.Curve(grid=self._grid.tolist(), **self._labels)
        self._prefix = labelled.SerializeToString() + _packed_values_header(self.values.shape[1])

    def add_to(self, sample: _wire.Message, row: int) -> None:
        if self._missing is not None and self._missing[row].any():
            kept = ~self._missing[row]
            sample.curves.add(grid=self._grid[kept], values=self.values[row, kept], **self._labels)
        else:
            sample.curves.add().MergeFromString(self._prefix + self.values[row].tobytes())


@dataclass(frozen=True)
class Batch:
    curves: list[Curves]
    covariates: dict[str, Any]
    size: int
    ids: list[str] = field(default_factory=list)

    @staticmethod
    def of(
        data: ArrayLike | Mapping[str, ArrayLike],
        grid: Grids,
        covariates: Mapping[str, ArrayLike],
        axis_unit: Units,
        value_unit: Units,
    ) -> "Batch":
        curves = [
            Curves(
                name,
                values,
                _for_curve(grid, name, None),
                _for_curve(axis_unit, name, ""),
                _for_curve(value_unit, name, ""),
            )
            for name, values in _named(data).items()
        ]
        sizes = {len(curve.values) for curve in curves}
        if len(sizes) != 1:
            raise InvalidArgument(f"each curve needs a row per sample; got {sorted(sizes)} rows")
        size = sizes.pop()
        columns = {
            name: per_sample(f"covariate {name!r}", values, size)
            for name, values in covariates.items()
        }
        return Batch(curves, columns, size)

    def named(self, ids: Iterable[object] | None) -> "Batch":
        if ids is None:
            return self
        names = [str(name) for name in ([ids] if isinstance(ids, str) else ids)]
        if len(names) != self.size:
            raise InvalidArgument(f"there are {len(names)} ids for {self.size} samples")
        return replace(self, ids=names)

    def write(self, row: int, sample: _wire.Message) -> None:
        if self.ids:
            sample.id = self.ids[row]
        for curve in self.curves:
            curve.add_to(sample, row)
        for name, values in self.covariates.items():
            sample.covariates[name] = values[row]

    def requests(self, most_samples: int, most_bytes: int) -> Iterator[_wire.Message]:
        """At least one, each made only when it is asked for."""
        request, used = _wire.PredictRequest(), 0
        for row in range(self.size):
            sample = request.samples.add()
            self.write(row, sample)
            size = sample.ByteSize()
            used += size
            full = len(request.samples) >= most_samples or used + size > most_bytes
            if full and row + 1 < self.size:
                yield request
                request, used = _wire.PredictRequest(), 0
        yield request


def _named(data: Any) -> Mapping[str, Any]:
    if isinstance(data, Mapping):
        if any(np.iscomplexobj(values) for values in data.values()):
            raise InvalidArgument('pass complex impedance alone, or as the curves "re" and "im"')
        return data
    try:
        values = np.asanyarray(data)
    except ValueError:
        raise InvalidArgument("the curves differ in length: send each length on its own") from None
    return {"re": values.real, "im": values.imag} if np.iscomplexobj(values) else {"": values}


def per_sample(what: str, values: ArrayLike, size: int) -> Any:
    numbers = as_numbers(values, what)
    if numbers.shape not in ((), (size,)):
        raise InvalidArgument(f"{what} must be one number, or {size}: one per sample")
    return np.broadcast_to(numbers, size)
