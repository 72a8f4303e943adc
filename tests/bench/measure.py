"""What a suite measures with, and what it reports.

A suite is a module in suites/ with a one-line docstring and `run() -> Iterator[Comparison]`.
It is named after its file, and the peers in it get one BLAS thread unless it asks for more.
"""

import json
import statistics
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tests import programs

REPEATS = 5


@dataclass(frozen=True)
class Comparison:
    """One job, done by curvegp and by a peer in the same run."""

    work: str
    ours: float
    peer_name: str
    peer: float
    # Seconds by default. A unit that ends in "/s" is a rate; in any other, less is better.
    unit: str = "s"
    # The least ratio that is aimed for.
    target: float | None = None
    note: str = ""

    @property
    def ratio(self) -> float:
        """How many times better curvegp did."""
        return self.ours / self.peer if self.unit.endswith("/s") else self.peer / self.ours


def seconds_per_call(call: Callable[[], object], repeats: int = REPEATS) -> float:
    """The median of `repeats` timings, each of at least 0.2 s, after one to warm up."""
    timer = timeit.Timer(call)
    calls, _ = timer.autorange()
    return statistics.median(timer.repeat(repeats, calls)) / calls


def google_benchmarks(name: str, *arguments: object, pattern: str = ".") -> dict[str, Any]:
    """Runs bin/bench_NAME, a Google Benchmark program, as `seconds_per_call` times Python.

    Gives each benchmark's median "seconds" and counters, by its name.
    """
    outcome = programs.run(
        programs.BIN / f"bench_{name}",
        f"--benchmark_filter={pattern}",
        f"--benchmark_repetitions={REPEATS}",
        "--benchmark_min_time=0.2",
        "--benchmark_time_unit=s",
        "--benchmark_format=json",
        *arguments,
    )
    return {
        entry["run_name"]: {**entry, "seconds": entry["real_time"]}
        for entry in json.loads(outcome.stdout)["benchmarks"]
        if entry.get("aggregate_name") == "median"
    }
