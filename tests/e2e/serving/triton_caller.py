"""Calls a server with an unchanged tritonclient. Needs a Python that has it."""

import importlib
import json
import sys

import numpy


def main(protocol: str, address: str) -> None:
    triton = importlib.import_module(f"tritonclient.{protocol}")
    client = triton.InferenceServerClient(address)
    curves = numpy.array(json.load(sys.stdin))
    tensor = triton.InferInput("curve", list(curves.shape), "FP64")
    tensor.set_data_from_numpy(curves)
    result = client.infer("fat", [tensor], model_version="1")
    chosen = client.infer("fat", [tensor], outputs=[triton.InferRequestedOutput("outlier")])
    client.get_server_metadata()
    client.get_model_metadata("fat")
    report = {
        "ready": [client.is_server_ready(), *map(client.is_model_ready, ["fat", "nope"])],
        "mean": result.as_numpy("mean")[:, 0].tolist(),
        "shapes": [result.as_numpy("note").shape, chosen.as_numpy("outlier").shape],
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
