"""What a suite measures with, and what it reports.

A suite is a module in suites/ with a one-line docstring and `run() -> Iterator[Comparison]`.
It is named after its file, and the peers in it get one BLAS thread unless it asks for more.
"""

import json
import math
import statistics
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tests import programs, protos

REPEATS = 5
# Each timing lasts at least this long.
LEAST_SECONDS = 0.1
# A call this slow is not noticeably colder the first time, and is timed just once.
SLOW_SECONDS = 2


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
    """The median of `repeats` timings, after one call to warm up."""
    timer = timeit.Timer(call)
    if (first := timer.timeit(1)) > SLOW_SECONDS:
        return first
    warm = first if first > LEAST_SECONDS else timer.timeit(1)
    calls = math.ceil(LEAST_SECONDS / warm)
    return statistics.median(timer.repeat(repeats, calls)) / calls


def command_seconds(*arguments: object) -> float:
    """Times `curvegp ARGUMENTS` from its start to its end, and throws its output away."""
    words = [str(word) for word in (programs.BIN / "curvegp", *arguments)]
    nowhere = subprocess.DEVNULL
    return seconds_per_call(
        lambda: subprocess.run(words, stdout=nowhere, stderr=nowhere, check=True), repeats=3
    )


def peak_mebibytes(*arguments: object) -> float:
    """The most memory that `curvegp ARGUMENTS` holds.

    GNU time starts it, because a child's peak counts what its parent held.
    """
    words = ["/usr/bin/time", "--format=%M", *map(str, (programs.BIN / "curvegp", *arguments))]
    done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(done.stderr.split()[-1]) / 1024


def google_benchmarks(name: str, *arguments: object, pattern: str = ".") -> dict[str, Any]:
    """Runs bin/bench_NAME, a Google Benchmark program, as `seconds_per_call` times Python.

    Gives each benchmark's median "seconds" and counters, by its name.
    """
    outcome = programs.run(
        programs.BIN / f"bench_{name}",
        f"--benchmark_filter={pattern}",
        f"--benchmark_repetitions={REPEATS}",
        f"--benchmark_min_time={LEAST_SECONDS}",
        "--benchmark_time_unit=s",
        "--benchmark_format=json",
        *arguments,
    )
    entries = json.loads(outcome.stdout)["benchmarks"]
    if errors := {entry["error_message"] for entry in entries if entry.get("error_occurred")}:
        raise RuntimeError(f"bench_{name}: {errors}")
    return {
        entry["run_name"].removesuffix("/real_time"): {**entry, "seconds": entry["real_time"]}
        for entry in entries
        if entry.get("aggregate_name") == "median"
    }


def call_seconds(method: str, fields: dict[str, Any], server: str | None = None) -> float:
    """Times a call of the wire API in the library or, with `server`, through the C++ client."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(protos.message_type(f"curvegp.v1.{method}Request")(**fields).SerializeToString())
        file.flush()
        results = google_benchmarks("call", method, file.name, *([server] if server else []))
    return float(results[method]["seconds"])
