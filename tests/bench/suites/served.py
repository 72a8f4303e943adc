"""Served calls, beside Python gRPC with scikit-learn and a C++ gRPC echo."""

import statistics
from collections.abc import Iterator
from typing import Any

from tests import programs, protos
from tests.bench import servers
from tests.bench.measure import Comparison
from tests.bench.servers import PYTHON
from tests.load.generator import Tally, load

ECHO = "C++ gRPC echo"
ROUNDS = 3
SECONDS = 0.6
BATCH = 100
# Calls a second that leave on time whatever the server does. The peer can keep up with this.
STEADY_RATE = 1500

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
    default = protos.predict_request("default", curves[:1])
    batch = protos.predict_request("se", curves[:BATCH])
    addresses = {"ours": ours, PYTHON: python, ECHO: echo}
    eight, on_time = ("--in-flight", 8), ("--rate", STEADY_RATE)
    alone = measure({name: (address, one, ()) for name, address in addresses.items()})
    busy = measure(
        {name: (address, one, eight) for name, address in addresses.items()}
        | {"default": (ours, default, eight), "stream": (ours, one, (*eight, "--stream"))}
    )
    steady = measure({"default": (ours, default, on_time), PYTHON: (python, one, on_time)})
    batches = measure({name: (addresses[name], batch, eight) for name in ("ours", PYTHON)})

    rows = [
        ("8 in flight", busy, "ours", PYTHON, "rate", 10),
        ("8 in flight", busy, "ours", ECHO, "rate", 0.8),
        ("8 in flight, p99", busy, "ours", PYTHON, "p99", None),
        ("1 in flight, p50", alone, "ours", PYTHON, "p50", None),
        ("1 in flight, p50", alone, "ours", ECHO, "p50", 0.8),
        ("Default model, 8 in flight", busy, "default", PYTHON, "rate", 5),
        ("Default model, 8 in flight, p99", busy, "default", PYTHON, "p99", None),
        (f"Default model, {STEADY_RATE:,} calls/s, p99", steady, "default", PYTHON, "p99", None),
        ("One stream, 8 in flight", busy, "stream", PYTHON, "rate", None),
        (f"Batches of {BATCH}, 8 in flight", batches, "ours", PYTHON, "rate", None),
    ]
    for work, tallies, our_run, peer, figure, target in rows:
        ours_figure, peer_figure = median(tallies[our_run], figure), median(tallies[peer], figure)
        unit = "calls/s" if figure == "rate" else "s"
        yield Comparison(work, ours_figure, peer, peer_figure, unit, target)


def run() -> Iterator[Comparison]:
    with (
        servers.models() as trained,
        programs.serving(trained.folder) as ours,
        servers.python_server(trained) as python,
        programs.listening(programs.BIN / "bench_echo") as echo,
    ):
        yield from compare(ours.address, python.address, echo.address, trained.curves.x.tolist())
