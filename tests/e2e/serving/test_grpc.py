"""The gRPC service, from a client that is not ours."""

import itertools
import json
import math
import threading
import time

import pytest

from tests import programs
from tests.protos import PREDICTION, Stub, predict_request
from tests.serving import eventually, metrics, outcome


@pytest.fixture
def stub(server):
    return Stub(server.address)


def means(response):
    return [result.prediction.targets[0].estimate.mean for result in response.results]


def test_calls_in_flight_together_get_what_each_gets_alone(serve, costly, curves):
    stub = Stub(serve(costly.path.parent).address)
    requests = [
        predict_request("model", [curves[i % 20][: None if i % 7 else -1]], level=level)
        for i, level in enumerate([0.9] * 60 + [0.9, 0.5] * 20)
    ]
    # The server joins requests that agree in these, so a new field must be compared there too.
    assert set(requests[0].DESCRIPTOR.fields_by_name) == {"model", "version", "level", "samples"}
    together = [stub.Predict.future(request) for request in requests]
    assert [call.result() for call in together] == [stub.Predict(request) for request in requests]


def test_bad_samples_fail_alone_and_name_their_cause(stub, curves, first):
    request = predict_request("fat", [curves[0], curves[1][:-1], [math.nan] * len(curves[0])])
    request.samples.add(id="off").curves.add(grid=[450, 452, 454], values=[1, 2, 3])
    request.samples.add()
    request.samples.add().curves.add(values=[0] * 1_000_001)
    good, *bad = stub.Predict(request).results
    assert good.prediction.targets[0].estimate.mean == first.means[0]
    assert [result.error.code for result in bad] == [3] * 5
    for result, cause in zip(
        bad, ["100", "nan", "454", "no measured point", "1000000"], strict=True
    ):
        assert cause in result.error.message.lower()
    assert bad[2].id == "off"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"model": "nope"}, 'NOT_FOUND: there is no model "nope"'),
        ({"model": "../fat" * 9999}, "NOT_FOUND: there is no model"),
        ({"model": "fat", "version": "2"}, 'NOT_FOUND: model "fat" has no version "2"'),
        ({"model": "fat", "level": 95}, "INVALID_ARGUMENT"),
        ({"model": "fat", "level": math.nan}, "INVALID_ARGUMENT"),
        ({"model": "fat", "samples": [{}] * 100_001}, "INVALID_ARGUMENT: the batch has 100001"),
        (b"\xff\xff", "INVALID_ARGUMENT: the request is not a valid"),
        (b"\x1a\x00" * 1_100_000, "INVALID_ARGUMENT: the request has more than"),
    ],
    ids=["model", "long name", "version", "level", "nan", "batch", "garbage", "fields"],
)
def test_a_bad_call_gets_the_right_code(stub, fields, expected):
    assert outcome(stub.Predict, fields).startswith(expected)


def test_a_message_past_the_limit_is_refused(start, curves):
    stub = Stub(start("--max-message-mib", 1).address)
    assert outcome(stub.Predict, predict_request("fat", curves * 100)).startswith("RESOURCE_EXH")
    assert outcome(stub.Predict, predict_request("fat", curves)) == "OK"


def test_lists_and_describes_models(stub, first):
    listed = stub.ListModels({}).models
    assert [(model.name, model.version) for model in listed] == [("fat", "1"), ("rich", "")]
    assert listed[0].fingerprint == first.fingerprint
    rich = stub.GetModel({"model": "rich"})
    assert list(rich.curves[0].grid) == list(range(850, 1051, 2))
    assert list(rich.covariates) == ["protein"]
    assert [target.name for target in rich.targets] == ["fat", "water"]


def test_explains_the_target_asked_for(stub):
    explanation = stub.Explain({"model": "rich", "target": "water"})
    assert explanation.target == "water"
    assert len(explanation.sensitivities[0].mean) == len(explanation.sensitivities[0].x) > 0
    assert outcome(stub.Explain, {"model": "rich", "target": "salt"}).startswith("NOT_FOUND")


def test_a_stream_answers_in_order_and_outlives_a_bad_request(stub, curves, first):
    requests = [{"request": predict_request("fat", [curve])} for curve in curves]
    requests.insert(1, {"request": {"model": "nope"}})
    replies = list(stub.PredictStream(iter(requests)))
    assert replies.pop(1).error.code == 5
    assert [means(reply.response)[0] for reply in replies] == first.means


def test_a_stream_that_is_not_read_stops_being_served(start, curves):
    server = start()
    request = predict_request("fat", curves[:1])
    request.samples[0].id = "x" * 100_000
    sent = itertools.count()
    call = Stub(server.address).PredictStream({"request": request} for _ in sent)

    def stalled():
        before = next(sent)
        time.sleep(0.3)
        return before > 1 and next(sent) == before + 1

    eventually(stalled, seconds=5)
    assert next(sent) < 1000
    assert next(call).response.results[0].id == request.samples[0].id
    call.cancel()


def test_streams_past_the_limit_are_refused_until_one_closes(start):
    stub = Stub(start("--max-streams", 1).address)
    close = threading.Event()

    def one_request_then_silence():
        yield {"request": {"model": "fat"}}
        close.wait(60)

    held = stub.PredictStream(one_request_then_silence())
    next(held)

    def open_another():
        return outcome(list, stub.PredictStream(iter([])))

    assert open_another().startswith("RESOURCE_EXHAUSTED: the server has its limit of 1 streams")
    close.set()
    eventually(lambda: open_another() == "OK")


def test_an_expired_batch_is_not_finished(start, models, curves, costly):
    costly.publish(models / "costly.cgp")
    server = start()
    stub = Stub(server.address)
    stub.ListModels({})
    one = predict_request("costly", [curves[0][:11]])
    one.samples[0].curves[0].grid.extend(range(850, 871, 2))
    seconds_of_work = one.SerializeToString() * 100_000
    assert outcome(stub.Predict, seconds_of_work, timeout=0.2).startswith("DEADLINE")
    series = 'curvegp_calls_total{{code="{}",method="Predict"}}'.format
    eventually(lambda: metrics(server).keys() & {series("DEADLINE_EXCEEDED"), series("CANCELLED")})
    assert metrics(server)['curvegp_samples_total{model="costly",outcome="ok"}'] == 0


def test_grpcurl_needs_no_proto_files(tool, server, curves, first):
    def grpcurl(method, request):
        command = ("-plaintext", "-d", json.dumps(request), server.address, method)
        return json.loads(programs.run(tool("grpcurl"), *command).stdout)

    assert grpcurl("grpc.health.v1.Health/Check", {}) == {"status": "SERVING"}
    request = {"model": "fat", "samples": [{"curves": [{"values": curves[0]}]}]}
    result = grpcurl("curvegp.v1.PredictionService/Predict", request)["results"][0]
    assert result["prediction"]["targets"][0]["estimate"]["mean"] == first.means[0]


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_reflection_lists_the_services_and_gives_their_files(stub, version):
    reflect = stub.channel.stream_stream(
        f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo"
    )
    symbol = PREDICTION.encode()
    listed, files = reflect(iter([b"\x3a\x00", b"\x22" + bytes([len(symbol)]) + symbol]))
    assert symbol in listed
    assert b"curvegp/v1/prediction.proto" in files
    assert b"latent_stddev" in files
    assert outcome(stub.channel.unary_unary("/no.Such/Method"), b"").startswith("UNIMPLEMENTED")


def test_the_example_program_prints_a_prediction(server, curves, first):
    example = programs.BIN / "curvegp-example"
    result = programs.run(example, server.address, "fat", stdin=" ".join(map(str, curves[0])))
    assert result.stdout.startswith(f"fat = {first.means[0]:g}, 95% interval")
