"""The server under load. With CURVEGP_SOAK set, these run at full size and also judge timings."""

import contextlib
import math
import subprocess
import time
from signal import SIGSTOP

import pytest

from tests import programs
from tests.load.generator import load, loading
from tests.protos import Stub, predict_request
from tests.serving import SOAK, eventually, memory_mib, metrics, outcome

ANSWERED = 'curvegp_calls_total{code="OK",method="Predict"}'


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


class Replica:
    def __init__(self, models):
        self.address, self.http = programs.free_address(), programs.free_address()
        ports = ("--listen", self.address, "--http-listen", self.http)
        self.command = [programs.BIN / "curvegp-server", "--models", models, *ports]
        self.process = subprocess.Popen(self.command)

    def answered(self):
        with contextlib.suppress(ConnectionError):
            return metrics(self.http)[ANSWERED]
        return 0

    def restart(self, signal):
        getattr(self.process, signal)()
        self.process.wait(30)
        self.process = subprocess.Popen(self.command)

    def close(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def replicas(models):
    with contextlib.ExitStack() as stack:
        three = [stack.enter_context(contextlib.closing(Replica(models))) for _ in range(3)]
        eventually(
            lambda: all(outcome(Stub(each.address).ListModels, {}) == "OK" for each in three)
        )
        yield three


def balanced_load(replicas, curves):
    addresses = ",".join(replica.address for replica in replicas)
    return loading(addresses, predict_request("fat", curves[:1]), "--in-flight", 8, "--like-client")


def wait_until_all_answer(replicas):
    eventually(lambda: all(replica.answered() > 100 for replica in replicas))


@pytest.mark.skipif(not SOAK, reason="takes half a minute: set CURVEGP_SOAK")
def test_calls_leave_a_replica_that_has_frozen(replicas, curves):
    with balanced_load(replicas, curves) as tally:
        wait_until_all_answer(replicas)
        replicas[0].process.send_signal(SIGSTOP)
        time.sleep(1)
        stalled = replicas[1].answered()
        eventually(lambda: replicas[1].answered() > stalled + 100, seconds=40)
    print(f"the slowest call took {tally.slowest:.1f} s")
    assert tally.failures == {}


@pytest.mark.parametrize("signal", ["terminate", "kill"])
def test_a_rolling_restart_of_three_replicas_loses_no_call(replicas, curves, first, signal):
    with balanced_load(replicas, curves) as tally:
        for replica in replicas * (5 if SOAK else 1):
            wait_until_all_answer(replicas)
            replica.restart(signal)
    print(f"{tally.answered} calls, the slowest {tally.slowest * 1e3:.0f} ms")
    assert tally.failures == {}
    assert tally.answers == [["1", first.fingerprint, first.means[0]]]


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
