"""How the default model's serving scales from one core to two, and what a call costs."""

import os
import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tests import programs, protos
from tests.bench import servers
from tests.bench.measure import Comparison
from tests.load.generator import load

ROUNDS = 3
CONNECTIONS = 2


def processor_seconds(server: programs.Server) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    user, system = fields[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def rate_and_cost(server: programs.Server, request: Any) -> tuple[float, float]:
    """Curves a second, and the server's processor time for each."""
    before = processor_seconds(server)
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        flags = ("--seconds", 0.8, "--in-flight", 8)
        tallies = list(
            pool.map(lambda _: load(server.address, request, *flags), range(CONNECTIONS))
        )
    curves = len(request.samples) * sum(tally.answered for tally in tallies)
    rate = len(request.samples) * sum(tally.rate for tally in tallies)
    return rate, (processor_seconds(server) - before) / curves


def on_cores(count: int, folder: Path, request: Any) -> tuple[float, float]:
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:count]))
    program = ("taskset", "--cpu-list", cores, programs.BIN / "curvegp-server")
    with programs.listening(*program, "--models", folder, "--threads", count) as server:
        rates, costs = zip(*(rate_and_cost(server, request) for _ in range(ROUNDS)), strict=True)
    return statistics.median(rates), statistics.median(costs)


def run() -> Iterator[Comparison]:
    if len(os.sched_getaffinity(0)) < 2:
        return
    with servers.models() as trained:
        for work, size in [("One curve a call", 1), ("Batches of 100", 100)]:
            request = protos.predict_request("default", trained.curves.x[:size].tolist())
            rates, costs = zip(*(on_cores(n, trained.folder, request) for n in (1, 2)), strict=True)
            yield Comparison(f"{work}, two cores", rates[1], "one core", rates[0], "curves/s")
            yield Comparison("Its processor time per curve", costs[1], "one core", costs[0])
