"""Prediction, kriging and arc length through each interface, one call at a time."""

import contextlib
import functools
import json
import socket
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from tests import programs, protos, python_client
from tests.bench import servers
from tests.bench.curves import Array
from tests.bench.measure import Comparison, call_seconds, command_seconds, seconds_per_call
from tests.random_curves import RandomCurve, write_observations

LENGTHSCALE = 0.6
NOISE_VARIANCE = 0.01


@contextlib.contextmanager
def rest_call(address: str, curves: Array) -> Iterator[Callable[[], None]]:
    """On a bare socket, since Python's HTTP clients take longer than the server does."""
    tensor = {"name": "x", "datatype": "FP64", "shape": curves.shape, "data": curves.tolist()}
    body = json.dumps({"inputs": [tensor]})
    head = f"POST /v2/models/se/infer HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n"
    request = (head + body).encode()
    host, port = address.split(":")
    with socket.create_connection((host, int(port))) as connection:

        def call() -> None:
            connection.sendall(request)
            reply = connection.recv(1 << 20)
            if not reply.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(reply)
            while not reply.endswith(b'"}}'):
                reply += connection.recv(1 << 20)

        yield call


def predictions(
    curves: Array, address: str, http: str, python: str, client: Any
) -> Iterator[Comparison]:
    """The peer's request is built beforehand, and its reply left as it comes."""
    fields = {"model": "se", "samples": [{"curves": [{"values": row}]} for row in curves.tolist()]}
    request = protos.predict_request("se", curves.tolist())
    peer = seconds_per_call(functools.partial(protos.Stub(python).Predict, request), repeats=3)
    with rest_call(http, curves) as call:
        ours = {
            "C++ client": call_seconds("Predict", fields, address),
            "Python client": seconds_per_call(lambda: client.predict("se", curves), repeats=3),
            "REST with JSON": seconds_per_call(call, repeats=3),
        }
    for interface, seconds in ours.items():
        yield Comparison(f"Predict {len(curves):,}: {interface}", seconds, servers.PYTHON, peer)


def each_interface(
    method: str, fields: dict[str, Any], command: list[object], address: str, client: Any
) -> dict[str, float]:
    return {
        "library": call_seconds(method, fields),
        "command": command_seconds(*command),
        "C++ client": call_seconds(method, fields, address),
        "Python client": seconds_per_call(lambda: client.call(method, **fields), repeats=3),
    }


def noisy_sine(count: int, end: float) -> tuple[Array, Array]:
    random = np.random.default_rng(0)
    times = np.sort(random.uniform(0, end, count))
    return times, (np.sin(3 * times) + random.normal(0, NOISE_VARIANCE**0.5, count))[:, None]


def kriging(count: int, folder: Path, address: str, client: Any) -> Iterator[Comparison]:
    times, values = noisy_sine(count, 10)
    at = np.linspace(0, 10, count)
    kernel = f"se(variance=1, lengthscale={LENGTHSCALE})"
    observations = [{"t": t, "values": list(y)} for t, y in zip(times, values, strict=True)]
    model = {"kernel": kernel, "noise_variance": NOISE_VARIANCE}
    fields = {"model": model, "observations": observations, "at": list(at)}
    command = ["krige", write_observations(folder, times, values), "--kernel", kernel]
    command += ["--noise-variance", NOISE_VARIANCE, "--at", ",".join(map(str, at))]

    gp = GaussianProcessRegressor(RBF(LENGTHSCALE), alpha=NOISE_VARIANCE, optimizer=None)
    peer = seconds_per_call(
        lambda: gp.fit(times[:, None], values).predict(at[:, None], return_std=True), repeats=3
    )
    for interface, seconds in each_interface("Krige", fields, command, address, client).items():
        yield Comparison(f"Krige {count:,} points: {interface}", seconds, "scikit-learn", peer)


def arc_length(count: int, folder: Path, address: str, client: Any) -> Iterator[Comparison]:
    times, values = noisy_sine(count, 3)
    curve = RandomCurve("se", LENGTHSCALE, 3, np.eye(1), times=times, values=values)
    random = np.random.default_rng(0)
    peer = seconds_per_call(lambda: curve.sample_lengths(20_000, 200, random), repeats=3)
    command = ["arc-length", *curve.flags(folder)]
    ours = each_interface("ArcLength", curve.request(), command, address, client)
    for interface, seconds in ours.items():
        work = f"Arc length, {count} observations: {interface}"
        yield Comparison(work, seconds, "20,000 paths in numpy", peer)


def run() -> Iterator[Comparison]:
    http = programs.free_address()
    with (
        servers.models() as trained,
        programs.serving(trained.folder, "--http-listen", http) as ours,
        servers.python_server(trained) as python,
        python_client.install(trained.folder / ".client").Client(ours.address) as client,
    ):
        for size in (1, 1000):
            curves = np.resize(trained.curves.x, (size, len(trained.curves.grid)))
            yield from predictions(curves, ours.address, http, python.address, client)
        for count in (20, 1000):
            yield from kriging(count, trained.folder, ours.address, client)
        for count in (10, 400):
            yield from arc_length(count, trained.folder, ours.address, client)
