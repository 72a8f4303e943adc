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
from curvegp._processes import ArcLength, Kriging, Process
from curvegp._results import CurveInfo, ModelInfo, ModelVersion, Predictions
from curvegp._sites import MethodScore, Patterns, SiteCurve, Sites
from curvegp._sparse import Components, CurveComponents, Suggestions

__all__ = [
    "AccessDenied",
    "ArcLength",
    "Client",
    "Components",
    "CurveComponents",
    "CurveInfo",
    "DeadlineExceeded",
    "Error",
    "InvalidArgument",
    "Kriging",
    "MethodScore",
    "ModelInfo",
    "ModelVersion",
    "NotFound",
    "Patterns",
    "Predictions",
    "Process",
    "SampleError",
    "SiteCurve",
    "Sites",
    "Suggestions",
    "Unavailable",
]
