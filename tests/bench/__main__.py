"""Prints curvegp's speed beside its peers', measured in the same run."""

import argparse
import dataclasses
import importlib
import json
import os
import re
import sys
from pathlib import Path

import numpy
import sklearn
import threadpoolctl

from tests import programs
from tests.bench.measure import Comparison
from tests.bench.table import markdown_table

SUITES = sorted(path.stem for path in (Path(__file__).parent / "suites").glob("*.py"))


def machine() -> dict[str, str]:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    pools = [pool for pool in threadpoolctl.threadpool_info() if pool["user_api"] == "blas"]
    return {
        "processor": processor[1] if processor else os.uname().machine,
        "cores": str(len(os.sched_getaffinity(0))),
        "our BLAS kernel": programs.run(programs.BIN / "bench_blas").stdout.strip(),
        "peers' BLAS kernel": ", ".join({str(pool.get("architecture")) for pool in pools}),
        "peers": f"numpy {numpy.__version__}, scikit-learn {sklearn.__version__}",
    }


def measure(name: str) -> list[Comparison]:
    suite = importlib.import_module(f"tests.bench.suites.{name}")
    print(f"{name}: {str(suite.__doc__).splitlines()[0]}", file=sys.stderr)
    with threadpoolctl.threadpool_limits(1):
        return list(suite.run())


def figure(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        value, unit = (value * 1e6, "µs") if value < 1e-3 else (value * 1e3, "ms")
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def row(result: Comparison) -> dict[str, str]:
    target = ""
    if result.target is not None:
        target = f"{result.target:.3g}x, {'met' if result.ratio >= result.target else 'missed'}"
    return {
        "Work": result.work,
        "curvegp": figure(result.ours, result.unit),
        "Peer": result.peer_name,
        "Its figure": figure(result.peer, result.unit),
        "Ratio": figure(result.ratio, "").strip() + "x",
        "Target": target,
        "Note": result.note,
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/bench/run.sh", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; all by default")
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no suite {', '.join(sorted(unknown))}; choose from {', '.join(SUITES)}")

    results = [(name, result) for name in options.suites or SUITES for result in measure(name)]
    if options.json:
        entries = [
            {"suite": name, **dataclasses.asdict(result), "ratio": result.ratio}
            for name, result in results
        ]
        print(json.dumps({"machine": machine(), "results": entries}, indent=2))
    else:
        print(*(f"{key}: {value}" for key, value in machine().items()), "", sep="\n")
        print(markdown_table([row(result) for _, result in results]))


main()
