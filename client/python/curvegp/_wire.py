"""The messages and methods of proto/curvegp/v1, from the descriptors compiled at installation."""

from importlib import resources
from typing import Any

from google.protobuf import descriptor_pb2, message_factory

# A protocol buffer, with the fields that the .proto files give it.
Message = Any

SERVICE = "curvegp.v1.PredictionService"

_FILES = descriptor_pb2.FileDescriptorSet.FromString(
    resources.files("curvegp").joinpath("service.binpb").read_bytes()
).file
_CLASSES = message_factory.GetMessages(_FILES)

# The request and response classes of each method that takes one message and gives one.
METHODS = {
    method.name: (_CLASSES[method.input_type[1:]], _CLASSES[method.output_type[1:]])
    for file in _FILES
    for service in file.service
    for method in service.method
    if not (method.client_streaming or method.server_streaming)
}
Curve = _CLASSES["curvegp.v1.Curve"]
PredictRequest = _CLASSES["curvegp.v1.PredictRequest"]
ComponentsRequest = _CLASSES["curvegp.v1.ComponentsRequest"]
SuggestRequest = _CLASSES["curvegp.v1.SuggestRequest"]
