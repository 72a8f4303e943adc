"""The client of curvegp-server.

with curvegp.Client("127.0.0.1:50051") as client:
    answer = client.predict("fat", spectra)
    print(answer.mean, answer.lower, answer.upper)
"""

from curvegp._client import Client
from curvegp._errors import (
    AccessDenied,
    DeadlineExceeded,
    Error,
    InvalidArgument,
    NotFound,
    SampleError,
    Unavailable,
)
from curvegp._results import CurveInfo, ModelInfo, ModelVersion, Predictions

__all__ = [
    "AccessDenied",
    "Client",
    "CurveInfo",
    "DeadlineExceeded",
    "Error",
    "InvalidArgument",
    "ModelInfo",
    "ModelVersion",
    "NotFound",
    "Predictions",
    "SampleError",
    "Unavailable",
]
