"""Prints curvegp's speed beside its peers', measured in the same run."""

import argparse
import dataclasses
import importlib
import json
import os
import re
import sys
import time
import traceback
from importlib import metadata
from pathlib import Path

import threadpoolctl

from tests import programs
from tests.bench import pages
from tests.bench.measure import Comparison

SUITES = sorted(path.stem for path in (Path(__file__).parent / "suites").glob("*.py"))


def machine() -> dict[str, str]:
    """Call it after the suites, which load the peers' BLAS."""
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    blas, simd = programs.run(programs.BIN / "bench_blas").stdout.splitlines()
    pools = [pool for pool in threadpoolctl.threadpool_info() if pool["user_api"] == "blas"]
    kernels = {f"{p['internal_api']} {p['version']}, {p.get('architecture')}" for p in pools}
    packages = ("numpy", "scikit-learn", "pandas", "grpcio")
    return {
        "Processor": processor[1] if processor else os.uname().machine,
        "Cores": str(len(os.sched_getaffinity(0))),
        "curvegp's BLAS kernel": blas,
        "curvegp's Highway target": simd,
        "Peers": ", ".join(f"{name} {metadata.version(name)}" for name in packages),
        "Peers' BLAS kernel": "; ".join(sorted(kernels)),
    }


def measure(name: str) -> list[Comparison] | None:
    """None if the suite fails, so that the others' results are not lost."""
    start = time.monotonic()
    print(f"{name}:", end=" ", file=sys.stderr, flush=True)
    try:
        suite = importlib.import_module(f"tests.bench.suites.{name}")
        with threadpoolctl.threadpool_limits(1):
            results = list(suite.run())
    except Exception:
        traceback.print_exc()
        return None
    print(f"{time.monotonic() - start:.0f} s", file=sys.stderr)
    return results


def as_json(facts: dict[str, str], results: dict[str, list[Comparison]]) -> str:
    entries = [
        {"suite": name, **dataclasses.asdict(result), "ratio": result.ratio}
        for name, suite in results.items()
        for result in suite
    ]
    return json.dumps({"machine": facts, "results": entries}, indent=2)


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/bench/run.sh", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; all by default")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the tables")
    parser.add_argument("--update", action="store_true", help="also put the tables into docs/")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no suite {', '.join(sorted(unknown))}; choose from {', '.join(SUITES)}")

    outcomes = {name: measure(name) for name in options.suites or SUITES}
    results = {name: outcome for name, outcome in outcomes.items() if outcome}
    facts = machine()
    blocks = pages.blocks(facts, results)
    print(as_json(facts, results) if options.json else "\n\n".join(blocks.values()))
    if options.update:
        pages.update(blocks)
    return int(None in outcomes.values())


sys.exit(main())
