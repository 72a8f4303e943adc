"""The wire API as any gRPC user would see it, compiled from proto/ and free of our own clients."""

import functools
import tempfile
from typing import Any

import grpc
from google.protobuf import descriptor_pb2, message_factory

from tests import programs

PREDICTION = "curvegp.v1.PredictionService"
INFERENCE = "inference.GRPCInferenceService"


@functools.cache
def message_types() -> Any:
    with tempfile.NamedTemporaryFile() as output:
        files = ["curvegp/v1/service.proto", "inference/inference.proto"]
        flags = ["-I.", "--include_imports", f"--descriptor_set_out={output.name}"]
        programs.run("protoc", *flags, *files, cwd=programs.ROOT / "proto")
        descriptors = descriptor_pb2.FileDescriptorSet.FromString(output.read())
    return message_factory.GetMessages(descriptors.file)


def message_type(name: str) -> Any:
    return message_types()[name]


def predict_request(model: str, curves: list[list[float]], **fields: object) -> Any:
    """One sample for each list of values."""
    samples = [{"curves": [{"values": values}]} for values in curves]
    return message_type("curvegp.v1.PredictRequest")(model=model, samples=samples, **fields)


class Stub:
    """stub.GetModel({"model": "fat"}, timeout=1) takes a message, its fields or its bytes."""

    def __init__(self, address: str, service: str = PREDICTION, credentials: Any = None) -> None:
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.max_receive_message_length", -1)]
        self.channel = (
            grpc.secure_channel(address, credentials, options)
            if credentials
            else grpc.insecure_channel(address, options)
        )
        pool = message_type("curvegp.v1.PredictRequest").DESCRIPTOR.file.pool
        self.service = pool.FindServiceByName(service)

    def serialize(self, name: str, request: Any) -> Any:
        if isinstance(request, dict):
            request = message_type(self.service.methods_by_name[name].input_type.full_name)(
                **request
            )
        return request if isinstance(request, bytes) else request.SerializeToString()

    def raw(self, name: str, *codecs: Any) -> Any:
        """A method that takes and gives bytes."""
        kind = self.channel.stream_stream if name.endswith("Stream") else self.channel.unary_unary
        return kind(f"/{self.service.full_name}/{name}", *codecs)

    def __getattr__(self, name: str) -> Any:
        parse = message_type(self.service.methods_by_name[name].output_type.full_name).FromString
        return self.raw(name, functools.partial(self.serialize, name), parse)
