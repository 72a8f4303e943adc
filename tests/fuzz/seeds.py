"""Writes valid inputs into FOLDER/NAME, for the fuzzers of the server to start from."""

import json
import struct
import sys
from pathlib import Path
from typing import Any

from tests import programs, protos

MODEL_HEADER_BYTES = 20
SPECTRUM = [2 + point / 100 for point in range(101)]
SPARSE = {"curve": [2.5, 3.0, 2.75], "curve_grid": [850.0, 950.0, 1050.0]}


def raw(values: list[float]) -> bytes:
    return struct.pack(f"<{len(values)}d", *values)


def tensor(name: str, values: list[float], **fields: Any) -> dict[str, Any]:
    return {"name": name, "datatype": "FP64", "shape": [1, len(values)], **fields}


def models() -> list[bytes]:
    files = sorted((programs.ROOT / "tests" / "fixtures").rglob("*.cgp"))
    return [file.read_bytes()[MODEL_HEADER_BYTES:] for file in files]


def requests() -> list[bytes]:
    batch = protos.predict_request("m", [SPECTRUM], level=0.9)
    sample = batch.samples.add(id="a", covariates={"t": 1})
    sample.curves.add(values=SPARSE["curve"], grid=SPARSE["curve_grid"], axis_unit="nm")
    infer = protos.message_type("inference.ModelInferRequest")
    typed = infer(
        inputs=[
            tensor(name, data, contents={"fp64_contents": data}) for name, data in SPARSE.items()
        ],
        parameters={"level": protos.message_type("inference.InferParameter")(string_param="0.5")},
        outputs=[{"name": "note"}],
    )
    binary = infer(inputs=[tensor("x", SPECTRUM)], raw_input_contents=[raw(SPECTRUM)])
    process = {
        "model": {"kernel": "se", "variance": 1, "lengthscale": 1, "noise_variance": 0.1},
        "observations": [{"t": 0.5, "values": [1]}, {"t": 2, "order": 1, "values": [-1]}],
    }
    length = protos.message_type("curvegp.v1.ArcLengthRequest")(**process, quantile_levels=[0.5])
    krige = protos.message_type("curvegp.v1.KrigeRequest")(
        **process, at=[1], integrals=[{"end": 1}]
    )
    return [message.SerializeToString() for message in (batch, typed, binary, length, krige)]


def bodies() -> list[bytes]:
    text = {
        "id": "a",
        "inputs": [tensor(name, data, data=[data]) for name, data in SPARSE.items()],
        "outputs": [{"name": "mean", "parameters": {"binary_data": True}}, {"name": "note"}],
        "parameters": {"level": 0.5},
    }
    binary = {"inputs": [tensor("x", SPECTRUM, parameters={"binary_data_size": 8 * len(SPECTRUM)})]}
    return [json.dumps(text).encode(), json.dumps(binary).encode() + b"\0" + raw(SPECTRUM)]


def main(corpus: Path) -> None:
    for name, seeds in (("model_loader", models()), ("requests", requests()), ("rest", bodies())):
        (corpus / name).mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (corpus / name / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
