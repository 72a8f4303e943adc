"""The one figure for memory. With CURVEGP_SOAK set, the mixed calls are larger and last minutes."""

import collections
import contextlib
import json
import math
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

from tests import programs
from tests.protos import INFERENCE, Stub, predict_request
from tests.serving import SOAK, eventually, fetch, http_address, memory_mib, metrics, outcome

# A sanitizer's own memory is not the server's to plan.
pytestmark = pytest.mark.skipif(programs.SANITIZED, reason="under sanitizers")


def wide_body(samples):
    tensor = {"name": "x", "datatype": "FP64", "shape": [samples, 8], "data": [0.5] * 8 * samples}
    return json.dumps({"inputs": [tensor]})


@pytest.fixture
def planned(start, models, wide):
    shutil.copy(wide, models)
    return lambda mib, *flags: start("--max-memory-mib", mib, *flags)


def test_small_requests_for_large_answers_take_turns(planned):
    mib, samples = (3072, 4000) if SOAK else (512, 400)
    server = planned(mib)

    def ask(_):
        return fetch(http_address(server), "/v2/models/wide/infer", wide_body(samples)).status

    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(ask, range(6)))
    print(statuses, f"{memory_mib(server, 'VmHWM'):.0f} of {mib} MiB")
    assert {200} <= set(statuses) <= {200, 429}
    assert memory_mib(server, "VmHWM") < mib


def test_an_answer_that_can_never_fit_is_refused_at_once(planned):
    server = planned(256)
    refusal = fetch(http_address(server), "/v2/models/wide/infer", wide_body(4000))
    assert refusal.status == 413
    assert "more memory" in refusal.json()["error"]
    assert metrics(server)["curvegp_memory_limit_bytes"] == 256 << 20


def test_an_idle_server_takes_any_request_below_its_limit(planned, curves):
    stub = Stub(planned(256).address)
    for copies in (10, 70, 140, 190):
        assert outcome(stub.Predict, predict_request("fat", curves * copies)) == "OK"


def test_a_few_of_the_largest_requests_at_once_leave_the_port_open(planned):
    server = planned(1024)
    padded = {"model": "fat", "samples": [{"curves": [{"name": "x" * (20 << 20)}]}]}
    for call in [Stub(server.address).Predict.future(padded) for _ in range(4)]:
        assert outcome(call.result).startswith(("OK", "RESOURCE_EXHAUSTED: the server is over"))
    assert outcome(Stub(server.address).ListModels, {}) == "OK"


def test_answers_that_nobody_reads_hold_back_further_work(planned):
    server = planned(256, "--max-wait", 0.01)
    request = {"request": predict_request("wide", [[0.5] * 8] * 200)}
    unread = [Stub(server.address).PredictStream(iter([request] * 2)) for _ in range(16)]
    eventually(lambda: any('"RESOURCE_EXHAUSTED"' in series for series in metrics(server)))
    assert memory_mib(server, "VmHWM") < 256
    for call in unread:
        call.cancel()
    eventually(lambda: outcome(Stub(server.address).Predict, request["request"]) == "OK")


def observations(count):
    return [
        {"t": t / 10, "values": [math.sin(t / 10) + math.sin(t * t) / 20]} for t in range(count)
    ]


def network(sites):
    rows = programs.curvegp("simulate", "weather", "--samples", sites).rows()
    names = sorted({column.split("@")[0] for column in rows[0] if "@" in column})

    def site(row):
        series = {name: [float(row[c]) for c in row if c.startswith(f"{name}@")] for name in names}
        curves = [{"name": n, "grid": range(len(v)), "values": v} for n, v in series.items()]
        place = {name: float(row[name]) for name in ("longitude", "latitude")}
        return {"curves": curves, "covariates": place}

    return {"sites": [site(row) for row in rows], "longitude": "longitude", "latitude": "latitude"}


def grpc_requests(curves, size):
    """By method, at a size from 1 to 1,000."""
    batch = predict_request("fat", curves * 3 * size)
    partial = predict_request("fat", [curve[:50] for curve in curves] * math.ceil(size / 10))
    for sample in partial.samples:
        sample.curves[0].grid.extend(range(850, 950, 2))
    spectra = numpy.random.default_rng(size).normal(size=(3 * size + 10, 300)).cumsum(axis=1)
    samples = [{"curves": [{"grid": range(300), "values": row}]} for row in spectra.tolist()]
    sites, seen = network(12 + size // 10), observations(10 + 2 * size)
    tensor = {
        "datatype": "FP64",
        "shape": [4 * size, 8],
        "contents": {"fp64_contents": [0.5] * 32 * size},
    }
    return [
        ("Predict", predict_request("fat", curves[:1])),
        ("Predict", batch),
        ("Predict", partial),
        ("Predict", predict_request("wide", [[0.5] * 8] * 4 * size)),
        ("PredictStream", {"request": batch}),
        ("ListModels", {}),
        ("GetModel", {"model": "wide"}),
        ("Explain", {"model": "wide"}),
        ("Suggest", {"model": "fat", "count": 1 + size // 50}),
        ("Components", {"samples": samples, "derivative": int(size < 1000)}),
        ("ArcLength", {"observations": seen, "quantile_levels": [0.5]}),
        ("Krige", {"observations": seen, "at": list(range(10 * size))}),
        ("FindPatterns", {"network": sites}),
        ("PredictSites", {"network": sites, "observed": True, "horizon": 3}),
        ("ValidateSites", {"network": sites, "folds": 3}),
        ("ModelInfer", {"model_name": "wide", "inputs": [tensor]}),
    ]


def mixed_calls(server, curves, sizes):
    """Pairs of a name and a function of the seconds after which its caller leaves."""
    stubs = [Stub(server.address), Stub(server.address, INFERENCE)]

    def over_grpc(method, request):
        stub = stubs[method == "ModelInfer"]
        call, message = stub.raw(method), stub.serialize(method, request)
        if method.endswith("Stream"):
            return lambda seconds: outcome(list, call(iter([message]), timeout=seconds))
        return lambda seconds: outcome(call, message, timeout=seconds)

    def over_rest(model, body):
        def call(seconds):
            with contextlib.suppress(TimeoutError, ConnectionError):
                path = f"/v2/models/{model}/infer"
                status = fetch(http_address(server), path, body, timeout=seconds).status
                return {200: "OK", 429: "RESOURCE_EXHAUSTED"}.get(status, str(status))
            return "DEADLINE_EXCEEDED"

        return call

    for size in sizes:
        for method, request in grpc_requests(curves, size):
            yield method, over_grpc(method, request)
        spectra = {
            "name": "curve",
            "datatype": "FP64",
            "shape": [60 * size, 101],
            "data": curves * 3 * size,
        }
        yield "REST", over_rest("fat", json.dumps({"inputs": [spectra]}))
        yield "REST", over_rest("wide", wide_body(4 * size))


def test_mixed_calls_stay_within_the_figure(planned, curves, first):
    mib, sizes, seconds = (3072, (1, 30, 1000), 180) if SOAK else (2048, (1,), 0)
    server = planned(mib)
    calls = list(mixed_calls(server, curves, sizes))
    end = time.monotonic() + seconds

    def caller(seed):
        rng, outcomes = random.Random(seed), []
        while len(outcomes) < 5 or time.monotonic() < end:
            name, call = rng.choice(calls)
            patience = 60 if rng.random() < 0.6 else 10 ** rng.uniform(-3, 0.5)
            outcomes.append((name, call(patience).split(":")[0]))
        return outcomes

    with ThreadPoolExecutor(12) as pool:
        outcomes = [each for listed in pool.map(caller, range(12)) for each in listed]
    print(
        collections.Counter(code for _, code in outcomes),
        f"{memory_mib(server, 'VmHWM'):.0f} of {mib} MiB",
    )
    assert {code for _, code in outcomes} <= {
        "OK",
        "DEADLINE_EXCEEDED",
        "CANCELLED",
        "RESOURCE_EXHAUSTED",
    }
    if SOAK:
        assert {name for name, code in outcomes if code == "OK"} == {name for name, _ in calls}
    assert memory_mib(server, "VmHWM") < mib
    answer = Stub(server.address).Predict(predict_request("fat", curves[:1])).results[0]
    assert answer.prediction.targets[0].estimate.mean == first.means[0]
