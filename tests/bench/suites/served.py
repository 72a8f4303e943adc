"""Served calls, beside Python gRPC with scikit-learn and a C++ gRPC echo."""

import contextlib
import json
import socket
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas

from tests import programs, protos
from tests.bench.measure import Comparison, seconds_per_call
from tests.bench.sklearn_server import SINGLE_KERNEL, curves_of
from tests.load.generator import Tally, load

PYTHON = "Python gRPC + scikit-learn"
ECHO = "C++ gRPC echo"
ROUNDS = 3
SECONDS = 0.7
BATCH = 100

# Who is asked, what, and with which flags.
Run = tuple[str, Any, tuple[object, ...]]


def measure(runs: dict[str, Run]) -> dict[str, list[Tally]]:
    """The runs take turns, so that a slow moment of the machine falls on all alike."""
    tallies: dict[str, list[Tally]] = {name: [] for name in runs}
    for _ in range(ROUNDS):
        for name, (address, request, flags) in runs.items():
            tally = load(address, request, "--seconds", SECONDS, *flags)
            if tally.failures:
                raise RuntimeError(f"{name}: {tally.failures}")
            tallies[name].append(tally)
    return tallies


def median(tallies: list[Tally], figure: str) -> float:
    return float(statistics.median(getattr(tally, figure) for tally in tallies))


def compare(ours: str, python: str, echo: str, curves: list[list[float]]) -> Iterator[Comparison]:
    one = protos.predict_request("se", curves[:1])
    servers = {"ours": ours, PYTHON: python, ECHO: echo}
    eight = ("--in-flight", 8)
    alone = measure({name: (address, one, ()) for name, address in servers.items()})
    busy = measure(
        {name: (address, one, eight) for name, address in servers.items()}
        | {"default": (ours, protos.predict_request("default", curves[:1]), eight)}
        | {"stream": (ours, one, (*eight, "--stream"))}
    )
    batch = protos.predict_request("se", curves[:BATCH])
    batches = measure({name: (servers[name], batch, eight) for name in ("ours", PYTHON)})

    rows = [
        ("Served calls, 8 in flight", busy, "ours", PYTHON, "rate", 10),
        ("Served calls, 8 in flight", busy, "ours", ECHO, "rate", 0.8),
        ("Served calls, 8 in flight, p99", busy, "ours", PYTHON, "p99", None),
        ("Served call, 1 in flight, p50", alone, "ours", PYTHON, "p50", None),
        ("Served call, 1 in flight, p50", alone, "ours", ECHO, "p50", 0.8),
        ("Served calls, default model", busy, "default", PYTHON, "rate", 5),
        ("Served on one stream", busy, "stream", PYTHON, "rate", None),
        (f"Served batches of {BATCH}", batches, "ours", PYTHON, "rate", None),
    ]
    for work, tallies, our_run, peer, figure, target in rows:
        ours_figure, peer_figure = median(tallies[our_run], figure), median(tallies[peer], figure)
        unit = "calls/s" if figure == "rate" else "s"
        yield Comparison(work, ours_figure, peer, peer_figure, unit, target)


def rest(address: str, grpc_address: str, curves: list[list[float]]) -> Comparison:
    """A bare socket, since Python's HTTP clients take longer than the server does."""
    shape = [len(curves), len(curves[0])]
    body = json.dumps(
        {"inputs": [{"name": "x", "datatype": "FP64", "shape": shape, "data": curves}]}
    )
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

        seconds = seconds_per_call(call, repeats=3)
    over_grpc = load(grpc_address, protos.predict_request("se", curves), "--seconds", SECONDS)
    work = f"REST with JSON, batch of {len(curves)}"
    return Comparison(work, seconds, "curvegp over gRPC", 1 / over_grpc.rate)


def run() -> Iterator[Comparison]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        table = programs.SHARED / "data" / "tecator.csv"
        if not table.exists():
            table = folder / "nir.csv"
            table.write_text(programs.curvegp("simulate", "nir", "--samples", 215).stdout)
        train = ("train", table, "--target", "fat", "-o")
        programs.curvegp(*train, folder / "se.cgp", *SINGLE_KERNEL)
        programs.curvegp(*train, folder / "default.cgp")
        http = programs.free_address()
        servers = (
            programs.serving(folder, "--http-listen", http),
            programs.listening(sys.executable, "-m", "tests.bench.sklearn_server", table, "fat"),
            programs.listening(programs.BIN / "bench_echo"),
        )
        ours, python, echo = (stack.enter_context(server).address for server in servers)
        curves = curves_of(pandas.read_csv(table)).tolist()
        yield from compare(ours, python, echo, curves)
        yield from (rest(http, ours, curves[:size]) for size in (1, BATCH))
