"""pandas frames, laid out as curvegp's tables are. Imported only when one is passed."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from curvegp._batch import Batch, Units, as_numbers
from curvegp._errors import InvalidArgument
from curvegp._results import CurveInfo, ModelInfo, Predictions

# 850, X850, 850 nm, re@1000.
_POSITION = re.compile(
    r"(?:(?P<curve>.+?)\s*@\s*|x)?(?P<position>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)"
    r"\s*(?P<unit>nm|[uµμ]m|cm-1|[km]?hz)?",
    re.IGNORECASE,
)


@dataclass
class _Columns:
    labels: list[Any] = field(default_factory=list)
    grid: list[float] = field(default_factory=list)
    units: set[str] = field(default_factory=set)


def _folded(label: object) -> str:
    return str(label).strip().casefold()


def _columns_by_curve(labels: list[Any]) -> dict[str, _Columns]:
    curves: dict[str, _Columns] = defaultdict(_Columns)
    for label in labels:
        if match := _POSITION.fullmatch(str(label).strip()):
            columns = curves[_folded(match["curve"] or "")]
            columns.labels.append(label)
            columns.grid.append(float(match["position"]))
            columns.units.add(match["unit"] or "")
    return curves


def _columns_of(curve: CurveInfo, found: dict[str, _Columns], alone: bool) -> _Columns:
    name = _folded(curve.name)
    # A lone curve needs no name, on either side.
    if alone and len(found) == 1 and (not name or "" in found):
        name = next(iter(found))
    if name not in found:
        example = f"{curve.name}@{curve.grid[0]:g}".lstrip("@")
        raise InvalidArgument(f"the frame has no columns for a curve, with names such as {example}")
    if len(found[name].units) > 1:
        raise InvalidArgument(f"a curve's columns mix the units {sorted(found[name].units)}")
    return found[name]


def _numbers(cells: Any, what: str) -> Any:
    return as_numbers(cells.to_numpy(na_value=np.nan), what)


def _covariate(frame: pd.DataFrame, name: str) -> Any:
    for label in frame.columns:
        if _folded(label) == _folded(name):
            return _numbers(frame[label], f"column {label!r}")
    raise InvalidArgument(f"the model needs the covariate {name!r}, and the frame lacks it")


def to_batch(frame: pd.DataFrame, info: ModelInfo, axis_unit: Units, value_unit: Units) -> Batch:
    """NaN in a frame is an empty cell, so a missing point."""
    covariates = {name: _covariate(frame, name) for name in info.covariates}
    if list(frame.columns) == list(range(frame.shape[1])):
        # These are the labels that pandas gives a bare array, not positions.
        return Batch.of(frame.to_numpy(), None, covariates, axis_unit, value_unit)

    taken = {_folded(name) for name in [*info.covariates, *info.targets]}
    found = _columns_by_curve([label for label in frame.columns if _folded(label) not in taken])
    # A curve that the model predicts is never one of its inputs.
    for name in info.grids:
        found.pop(_folded(name), None)
    values: dict[str, Any] = {}
    grids, units = {}, {}
    for curve in info.curves:
        columns = _columns_of(curve, found, alone=len(info.curves) == 1)
        cells = _numbers(frame[columns.labels], "the columns of a curve")
        values[curve.name] = np.ma.MaskedArray(cells, np.isnan(cells))  # type: ignore[no-untyped-call]
        grids[curve.name] = columns.grid
        (units[curve.name],) = columns.units
    return Batch.of(values, grids, covariates, axis_unit or units, value_unit)


def _id_columns(frame: pd.DataFrame) -> list[Any]:
    return [frame[name].to_numpy() for name in frame.columns if _folded(name) == "id"]


def ids(frame: pd.DataFrame) -> Any:
    return next(iter(_id_columns(frame)), frame.index)


def to_frame(answer: Predictions, source: pd.DataFrame) -> pd.DataFrame:
    """The columns of `curvegp predict`: a row per sample and target, under the source's index."""
    rows = np.repeat(np.arange(len(source)), len(answer.targets))
    values = (
        ["label", "probability"] if answer.probabilities else ["mean", "stddev", "lower", "upper"]
    )
    columns = {
        **({"id": named[0][rows]} if (named := _id_columns(source)) else {}),
        "target": answer.targets * len(source),
        **{key: getattr(answer, key).ravel() for key in values},
        **{key: getattr(answer, key)[rows] for key in ("outlier", "t2", "q")},
        "model": answer.model.fingerprint,
        "note": [answer.note[row] for row in rows],
    }
    return pd.DataFrame(columns, index=source.index[rows])
