"""The client itself."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from curvegp import _results, _sparse, _wire
from curvegp._batch import Batch, Grids, Units, per_sample
from curvegp._channel import Channel, Credentials, File
from curvegp._errors import AnswerTooLarge, Error, InvalidArgument, NotFound, SampleError
from curvegp._processes import ArcLength, Kriging, Process, as_list, intervals, observations
from curvegp._results import ModelInfo, ModelVersion, Predictions
from curvegp._sites import MethodScore, Patterns, SiteCurve, Sites
from curvegp._sparse import Components, Suggestions

if TYPE_CHECKING:
    import pandas as pd

_SPLIT_BATCH_ATTEMPTS = 3


class _ModelChanged(Exception):
    """The version that answered the first part of a batch was withdrawn or overwritten."""


class Client:
    """Calls go to the replicas in turn, and are retried while one is down or overloaded.

    Any number of threads may use it at once. docs/python.md describes the options.
    """

    def __init__(
        self,
        address: str = "127.0.0.1:50051",
        *,
        timeout: float = 60,
        tls: bool = False,
        ca_file: File = None,
        cert_file: File = None,
        key_file: File = None,
        server_name: str = "",
        token: str = "",
        token_file: File = None,
        allow_insecure: bool = False,
        max_samples_per_call: int = 4096,
        max_bytes_per_call: int = 2 << 20,
    ) -> None:
        credentials = Credentials(
            tls, ca_file, cert_file, key_file, server_name, token, token_file, allow_insecure
        )
        self._channel = Channel(address, credentials, timeout)
        self._limits = max_samples_per_call, max_bytes_per_call

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._channel.close()

    def predict(
        self,
        model: str,
        curves: ArrayLike | Mapping[str, ArrayLike],
        *,
        ids: Iterable[object] | None = None,
        grid: Grids = None,
        covariates: Mapping[str, ArrayLike] | None = None,
        axis_unit: Units = "",
        value_unit: Units = "",
        level: float = 0.95,
        version: str = "",
        skip_bad: bool = False,
    ) -> Predictions:
        """Predicts a batch of any size, all with one version of the model.

        `curves` has a row per sample. Complex values are impedance, and a mapping gives several
        curves by name. Without `grid`, the values follow the model's own. A bad sample raises
        SampleError or, with `skip_bad`, gets NaN and a note. `ids` name the samples in the
        server's audit log.
        """
        if hasattr(curves, "columns"):
            raise InvalidArgument("a frame's column names are its grid: use predict_frame")
        batch = Batch.of(curves, grid, covariates or {}, axis_unit, value_unit)
        return self._predict(batch.named(ids), model, version, level, skip_bad)

    def predict_frame(
        self,
        model: str,
        frame: "pd.DataFrame",
        *,
        axis_unit: Units = "",
        value_unit: Units = "",
        level: float = 0.95,
        version: str = "",
        skip_bad: bool = False,
    ) -> "pd.DataFrame":
        """The same for a table such as `curvegp predict` reads, giving the columns it writes."""
        from curvegp import _frames

        batch = _frames.to_batch(frame, self.get_model(model, version), axis_unit, value_unit)
        batch = batch.named(_frames.ids(frame))
        return _frames.to_frame(self._predict(batch, model, version, level, skip_bad), frame)

    def suggest(
        self,
        model: str,
        measured: ArrayLike | Mapping[str, ArrayLike] | None = None,
        *,
        grid: Grids = None,
        covariates: Mapping[str, ArrayLike] | None = None,
        axis_unit: Units = "",
        value_unit: Units = "",
        target: str = "",
        count: int = 10,
        version: str = "",
    ) -> Suggestions:
        """Ranks what to measure next, for any sample or given what one has `measured`."""
        request = _wire.SuggestRequest(model=model, version=version, target=target, count=count)
        if measured is not None:
            batch = Batch.of(measured, grid, covariates or {}, axis_unit, value_unit)
            if batch.size != 1:
                raise InvalidArgument(f"measured must be one sample, not {batch.size}")
            batch.write(0, request.measured)
        else:
            for name, value in (covariates or {}).items():
                request.measured.covariates[name] = per_sample(f"covariate {name!r}", value, 1)[0]
        return _sparse.suggestions(self._channel.call("Suggest", request))

    def components(
        self,
        curves: ArrayLike | Mapping[str, ArrayLike],
        grid: Grids,
        *,
        count: int = 0,
        derivative: int = 0,
    ) -> Components:
        """The principal components of curves, a row per sample, whose masked points are missing."""
        batch = Batch.of(curves, grid, {}, "", "")
        request = _wire.ComponentsRequest(count=count, derivative=derivative)
        for row in range(batch.size):
            batch.write(row, request.samples.add())
        return _sparse.components(self._channel.call("Components", request))

    def list_models(self) -> list[ModelVersion]:
        return [_results.model_version(model) for model in self.call("ListModels").models]

    def get_model(self, model: str, version: str = "") -> ModelInfo:
        return _results.model_info(self.call("GetModel", model=model, version=version))

    def krige(
        self,
        t: ArrayLike,
        values: ArrayLike,
        *,
        at: ArrayLike = (),
        integrals: ArrayLike = (),
        derivative: int = 0,
        order: ArrayLike = 0,
        noise_variance: ArrayLike | None = None,
        process: Process | None = None,
    ) -> Kriging:
        """Predicts a function or its `derivative` at some times, and its integrals over (from, to).

        `order` says which derivative each of `values` is. It and `noise_variance` are one number,
        or one for each value.
        """
        reply = self.call(
            "Krige",
            model=(process or Process()).fields(),
            observations=observations(t, values, order, noise_variance),
            derivative=derivative,
            at=as_list(at, "at"),
            integrals=intervals(integrals),
        )
        return Kriging.of(reply)

    def arc_length(
        self,
        t: ArrayLike = (),
        values: ArrayLike = (),
        *,
        start: float | None = None,
        end: float | None = None,
        path: bool = False,
        quantiles: ArrayLike = (),
        exceed: ArrayLike = (),
        order: ArrayLike = 0,
        noise_variance: ArrayLike | None = None,
        process: Process | None = None,
        **fields: Any,
    ) -> ArcLength:
        """The length of the graph (t, f(t)), or of the `path` f(t) with a column per output.

        Without observations it is the prior's. `fields` are any others of ArcLengthRequest.
        """
        reply = self.call(
            "ArcLength",
            model=(process or Process()).fields(),
            observations=observations(t, values, order, noise_variance),
            start=start,
            end=end,
            path=path,
            quantile_levels=as_list(quantiles, "quantiles"),
            thresholds=as_list(exceed, "exceed"),
            **fields,
        )
        return ArcLength.of(reply)

    def find_patterns(self, sites: Sites) -> Patterns:
        """The spatial patterns that diagonalise both processes' covariances."""
        return Patterns.of(self._call_about(sites, "FindPatterns"))

    def predict_sites(
        self,
        sites: Sites,
        *,
        missing: bool = True,
        observed: bool = False,
        horizon: int = 0,
        level: float = 0.95,
    ) -> list[SiteCurve]:
        """The values that the sites lack, those that they have, and `horizon` steps more."""
        reply = self._call_about(
            sites, "PredictSites", missing=missing, observed=observed, horizon=horizon, level=level
        )
        return [SiteCurve.of(curve) for curve in reply.curves]

    def validate_sites(
        self, sites: Sites, *, folds: int = 0, level: float = 0.95
    ) -> list[MethodScore]:
        """Scores each method on sites that are left out, by default one at a time."""
        reply = self._call_about(sites, "ValidateSites", folds=folds, level=level)
        return [MethodScore.of(score, reply.sites) for score in reply.scores]

    def call(self, method: str, /, **fields: Any) -> _wire.Message:
        """Any single call of the wire API, such as call("Explain", model="fat").

        Dictionaries stand for nested messages. The reply is a protocol buffer.
        """
        if method not in _wire.METHODS:
            raise InvalidArgument(f"no method {method!r}; there are {', '.join(_wire.METHODS)}")
        request, _ = _wire.METHODS[method]
        return self._channel.call(method, request(**fields))

    def _call_about(self, sites: Sites, method: str, **fields: Any) -> _wire.Message:
        request = _wire.METHODS[method][0](**fields)
        sites.write(request.network)
        return self._channel.call(method, request)

    def _predict(
        self, batch: Batch, model: str, version: str, level: float, skip_bad: bool
    ) -> Predictions:
        if not 0 < level < 1:
            raise InvalidArgument(f"level must lie between 0 and 1, such as 0.95, not {level}")
        results, answered = self._results_from_one_version(batch, model, version, level)
        good = next((result for result in results if result.HasField("prediction")), None)
        if good is None:
            info = self.get_model(model, answered.version)
            targets = _results.Targets(info.targets, info.classes, info.grids)
        else:
            targets = _results.Targets.of(good.prediction)
        answer = _results.predictions(results, targets, answered)
        if answer.failed.any() and not skip_bad:
            raise SampleError({int(row): answer.note[row] for row in np.flatnonzero(answer.failed)})
        return answer

    def _results_from_one_version(
        self, batch: Batch, model: str, version: str, level: float
    ) -> tuple[list[_wire.Message], ModelVersion]:
        most_samples, most_bytes = self._limits
        attempts = 0
        while attempts < _SPLIT_BATCH_ATTEMPTS:
            try:
                return self._results_in_parts(
                    batch.requests(most_samples, most_bytes), model, version, level
                )
            except _ModelChanged:
                attempts += 1
            except AnswerTooLarge:
                # Only the server knows how large its answers are, and it refuses before it works.
                if (most_samples := most_samples // 2) == 0:
                    raise
        raise Error("the model kept changing during the batch. Send it again.")

    def _results_in_parts(
        self, requests: Iterable[_wire.Message], model: str, version: str, level: float
    ) -> tuple[list[_wire.Message], ModelVersion]:
        replies: list[_wire.Message] = []
        for request in requests:
            request.model, request.level = model, level
            request.version = replies[0].model.version if replies else version
            try:
                replies.append(self._channel.call("Predict", request))
            except NotFound:
                if not replies:
                    raise
                raise _ModelChanged from None
            if replies[-1].model.fingerprint != replies[0].model.fingerprint:
                raise _ModelChanged
        results = [result for reply in replies for result in reply.results]
        return results, _results.model_version(replies[0].model)
