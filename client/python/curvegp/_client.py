"""The client itself."""

import contextlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from curvegp import _results, _wire
from curvegp._batch import Batch, Grids, Units
from curvegp._channel import Channel, Credentials, File
from curvegp._errors import Error, InvalidArgument, NotFound, SampleError
from curvegp._results import ModelInfo, ModelVersion, Predictions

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
        SampleError or, with `skip_bad`, gets NaN and a note.
        """
        if hasattr(curves, "columns"):
            raise InvalidArgument("a frame's column names are its grid: use predict_frame")
        batch = Batch.of(curves, grid, covariates or {}, axis_unit, value_unit)
        return self._predict(batch, model, version, level, skip_bad)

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
        return _frames.to_frame(self._predict(batch, model, version, level, skip_bad), frame)

    def list_models(self) -> list[ModelVersion]:
        return [_results.model_version(model) for model in self.call("ListModels").models]

    def get_model(self, model: str, version: str = "") -> ModelInfo:
        return _results.model_info(self.call("GetModel", model=model, version=version))

    def call(self, method: str, /, **fields: Any) -> _wire.Message:
        """Any single call of the wire API, such as call("Explain", model="fat").

        Dictionaries stand for nested messages. The reply is a protocol buffer.
        """
        if method not in _wire.METHODS:
            raise InvalidArgument(f"no method {method!r}; there are {', '.join(_wire.METHODS)}")
        request, _ = _wire.METHODS[method]
        return self._channel.call(method, request(**fields))

    def _predict(
        self, batch: Batch, model: str, version: str, level: float, skip_bad: bool
    ) -> Predictions:
        if not 0 < level < 1:
            raise InvalidArgument(f"level must lie between 0 and 1, such as 0.95, not {level}")
        results, answered = self._results_from_one_version(batch, model, version, level)
        good = next((result for result in results if result.HasField("prediction")), None)
        targets = (
            self.get_model(model, answered.version).targets
            if good is None
            else [target.target for target in good.prediction.targets]
        )
        answer = _results.predictions(results, targets, answered)
        if answer.failed.any() and not skip_bad:
            raise SampleError({int(row): answer.note[row] for row in np.flatnonzero(answer.failed)})
        return answer

    def _results_from_one_version(
        self, batch: Batch, model: str, version: str, level: float
    ) -> tuple[list[_wire.Message], ModelVersion]:
        for _ in range(_SPLIT_BATCH_ATTEMPTS):
            with contextlib.suppress(_ModelChanged):
                return self._results_in_parts(batch, model, version, level)
        raise Error("the model kept changing during the batch. Send it again.")

    def _results_in_parts(
        self, batch: Batch, model: str, version: str, level: float
    ) -> tuple[list[_wire.Message], ModelVersion]:
        replies: list[_wire.Message] = []
        for request in batch.requests(*self._limits):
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
