"""The peer for a served call: scikit-learn's Gaussian process behind Python's gRPC server."""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
import numpy
import threadpoolctl

from tests import protos
from tests.bench.peers import Z_95, fit_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("target")
    parser.add_argument("--listen", required=True)
    options = parser.parse_args()
    threadpoolctl.threadpool_limits(1)

    model = fit_table(Path(options.table), options.target)
    response_type = protos.message_type("curvegp.v1.PredictResponse")

    def predict(request: Any, _context: object) -> Any:
        curves = numpy.array([sample.curves[0].values[:] for sample in request.samples])
        response = response_type()
        for mean, stddev in zip(*model.predict(curves, return_std=True), strict=True):
            estimate = response.results.add().prediction.targets.add().estimate
            estimate.mean, estimate.stddev = mean, stddev
            estimate.lower, estimate.upper = mean - Z_95 * stddev, mean + Z_95 * stddev
        return response

    handler = grpc.unary_unary_rpc_method_handler(
        predict,
        protos.message_type("curvegp.v1.PredictRequest").FromString,
        response_type.SerializeToString,
    )
    service = grpc.method_handlers_generic_handler(protos.PREDICTION, {"Predict": handler})
    server = grpc.server(ThreadPoolExecutor(len(os.sched_getaffinity(0))), [service])
    server.add_insecure_port(options.listen)
    server.start()
    server.wait_for_termination()


if __name__ == "__main__":
    main()
