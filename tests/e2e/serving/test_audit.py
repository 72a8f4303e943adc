"""The audit log."""

import json
import resource
from datetime import UTC, datetime

import pytest

from tests import programs
from tests.protos import Stub, predict_request
from tests.serving import fetch, http_address, outcome


@pytest.fixture
def audit(tmp_path):
    return tmp_path / "audit.jsonl"


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_holds_what_was_answered_and_not_what_was_asked(start, audit, curves, first):
    request = predict_request("fat", [curves[0], [1], [2 * x for x in curves[1]]], level=0.9)
    request.samples[0].id = 'lot "7"\n{"id": "forged"}'
    good, _, odd = Stub(start("--audit-log", audit).address).Predict(request).results
    first_line, second_line = lines(audit)
    age = datetime.now(UTC) - datetime.fromisoformat(first_line.pop("time"))
    assert 0 <= age.total_seconds() < 600
    estimate = good.prediction.targets[0].estimate
    numbers = {name: getattr(estimate, name) for name in ("mean", "stddev", "lower", "upper")}
    assert first_line == {
        "id": request.samples[0].id,
        "model": "fat",
        "version": "1",
        "fingerprint": first.fingerprint,
        "level": 0.9,
        "answers": [{"target": "fat", **numbers}],
        "outlier": False,
        "score": good.prediction.novelty.score,
        "reason": "",
    }
    assert first_line["score"] < 1 < second_line["score"]
    assert (second_line["outlier"], second_line["reason"]) == (True, odd.prediction.novelty.reason)


def test_every_way_to_a_prediction_is_recorded_across_a_rotation(start, audit, curves):
    server = start("--audit-log", audit)
    stub, one = Stub(server.address), predict_request("fat", curves[:1])
    for call in [stub.Predict.future(one) for _ in range(50)]:
        call.result()
    rotated = audit.rename(audit.with_suffix(".1"))
    list(stub.PredictStream(iter([{"request": one}])))
    for data in (curves[:2], [curves[0], [1e300] * 101]):
        tensor = {"name": "curve", "datatype": "FP64", "shape": [2, 101], "data": data}
        fetch(http_address(server), "/v2/models/fat/infer", {"id": "tray", "inputs": [tensor]})
    assert len(lines(rotated)) == 50
    assert [line["id"] for line in lines(audit)] == ["", "tray[0]", "tray[1]"]


def test_batches_that_wait_for_the_disk_do_not_block_each_other(start, audit, curves):
    stub = Stub(start("--audit-log", audit, "--max-memory-mib", 1024, "--max-wait", 30).address)
    for call in [
        stub.Predict.future(predict_request("fat", curves * 2), timeout=25) for _ in range(32)
    ]:
        call.result()
    assert len(lines(audit)) == 32 * 40


def test_a_full_disk_refuses_predictions_until_there_is_room(start, audit, curves):
    server = start("--audit-log", audit)
    stub, request = Stub(server.address), predict_request("fat", curves)
    stub.Predict(request)
    limit = (server.process.pid, resource.RLIMIT_FSIZE)
    unlimited = resource.prlimit(*limit)
    resource.prlimit(*limit, (audit.stat().st_size + 1000, unlimited[1]))
    assert outcome(stub.Predict, request) == "UNAVAILABLE: the server cannot write its audit log"
    assert f"giving no predictions: {audit}" in server.log()
    assert outcome(stub.ListModels, {}) == "OK"
    assert len(lines(audit)) == 20
    resource.prlimit(*limit, unlimited)
    stub.Predict(request)
    assert len(lines(audit)) == 40


def test_a_log_that_cannot_be_written_stops_the_start(models, tmp_path):
    flags = ("--models", models, "--audit-log", tmp_path / "absent" / "audit")
    assert "absent/audit" in programs.run(programs.BIN / "curvegp-server", *flags, code=1).stderr
