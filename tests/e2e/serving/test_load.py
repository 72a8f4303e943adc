"""The server under load. With CURVEGP_SOAK set, these run at full size and also judge timings."""

import math
import time

import numpy
import pytest

from tests.load.generator import load, loading
from tests.protos import Stub, predict_request
from tests.serving import ANSWERED, SOAK, eventually, memory_mib, metrics


def test_version_swaps_lose_no_call_and_give_no_wrong_answer(start, models, curves, first, second):
    swaps, calls = (200, 1_000_000) if SOAK else (20, 1000)
    server = start("--max-versions", 2)
    stub = Stub(server.address)
    memory = []
    with loading(server.address, predict_request("fat", curves[:1]), "--in-flight", 8) as tally:
        for swap in range(1, swaps + 1):
            eventually(lambda due=calls * swap / swaps: metrics(server)[ANSWERED] >= due)
            version = str(swap + 1)
            (first, second)[swap % 2].publish(models / "fat" / f"{version}.cgp")
            eventually(lambda new=version: stub.GetModel({"model": "fat"}).model.version == new)
            memory.append(memory_mib(server))
    early, late = max(memory[: swaps // 10]), max(memory[-swaps // 10 :])
    print(f"{tally.answered} calls over {swaps} swaps; memory {early:.1f}, then {late:.1f} MiB")
    assert tally.failures == {}
    assert len(tally.answers) >= swaps
    for version, fingerprint, mean in tally.answers:
        model = (second, first)[int(version) % 2]
        assert (fingerprint, mean) == (model.fingerprint, model.means[0])
    if SOAK:
        assert late < early + 3


def test_overload_is_shed_and_the_server_recovers(start, models, curves, costly):
    costly.publish(models / "costly.cgp")
    server = start("--threads", 1, "--max-wait", 0.1)
    request = predict_request("costly", [curve[:11] for curve in curves * 5])
    for sample in request.samples:
        sample.curves[0].grid.extend(range(850, 871, 2))
    capacity = load(server.address, request, "--in-flight", 2, "--seconds", 1).rate
    before = memory_mib(server)
    flood = load(server.address, request, "--rate", 10 * capacity, "--seconds", 20 if SOAK else 1)
    after = load(server.address, request, "--calls", 20)
    peak = memory_mib(server, "VmHWM")
    print(f"capacity {capacity:.0f}/s; {flood.answered} answered in {flood.seconds:.1f} s")
    print(flood.failures)
    print(f"p99 {flood.p99:.3f} s, slowest {flood.slowest:.3f} s; then {after.slowest:.4f} s")
    print(f"memory {before:.1f} MiB before, {peak:.1f} at most")
    assert set(flood.failures) == {"RESOURCE_EXHAUSTED"}
    assert flood.answered > 0
    assert (after.answered, after.failures) == (20, {})
    if SOAK:
        assert flood.slowest < 0.2
        assert after.slowest < 0.05
        assert peak < before + 50


@pytest.mark.skipif(not SOAK, reason="judges timings: set CURVEGP_SOAK")
def test_huge_batches_do_not_starve_small_calls(start, curves):
    server = start()
    with loading(server.address, predict_request("fat", curves * 2500), "--in-flight", 6) as bulk:
        time.sleep(1)
        for size in (1, 20):
            small = load(server.address, predict_request("fat", curves[:size]), "--seconds", 3)
            print(f"{size} curves: p50 {small.p50 * 1e3:.2f} ms, p99 {small.p99 * 1e3:.2f} ms")
            assert small.failures == {}
            assert small.p99 < 0.05
    print(f"beside {bulk.answered} batches of 50,000 that took {bulk.p50:.2f} s each")


@pytest.mark.skipif(not SOAK, reason="judges timings: set CURVEGP_SOAK")
def test_dense_partial_curves_do_not_hold_up_ordinary_batches(start, curves):
    server = start()
    partial = predict_request(
        "fat", [numpy.repeat(curve[:50], 3).tolist() for curve in curves * 50]
    )
    for sample in partial.samples:
        sample.curves[0].grid.extend(numpy.linspace(850, 948, 150))
    with loading(server.address, partial, "--in-flight", 4):
        ordinary = load(server.address, predict_request("fat", curves * 50), "--seconds", 3)
    print(f"1,000 curves: p50 {ordinary.p50 * 1e3:.1f} ms, p99 {ordinary.p99 * 1e3:.1f} ms")
    assert ordinary.failures == {}
    assert ordinary.p50 < 0.05


def test_huge_arc_lengths_starve_no_small_call_and_stop_when_cancelled(start, curves):
    server = start()
    stub = Stub(server.address)
    model = {"kernel": "matern32", "variance": 1, "lengthscale": 1, "noise_variance": 0.01}
    observations = [{"t": t, "values": [math.sin(t)]} for t in range(1000)]
    request = {"model": model, "observations": observations, "quantile_levels": [0.5]}
    huge = [stub.ArcLength.future(request) for _ in range(6)]
    # Each takes about a second, and all must still be running when they are cancelled.
    small = load(server.address, predict_request("fat", curves[:1]), "--seconds", 0.2)
    begin = time.monotonic()
    stub.ArcLength({"model": model, "start": 0, "end": 1})
    taken = time.monotonic() - begin
    assert small.failures == {}
    assert [call.cancel() for call in huge] == [True] * 6
    cancelled = 'curvegp_calls_total{code="CANCELLED",method="ArcLength"}'
    stopped = eventually(lambda: metrics(server).get(cancelled) == 6, seconds=120)
    print(f"one curve: p99 {small.p99 * 1e3:.2f} ms; a small arc length: {taken * 1e3:.1f} ms")
    print(f"all six stopped in {stopped:.2f} s")
