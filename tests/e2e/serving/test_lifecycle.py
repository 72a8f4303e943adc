"""Starting, following the model folder, and stopping."""

import json
import shutil
import threading
import time

import pytest

from tests import programs
from tests.protos import PREDICTION, Stub, predict_request
from tests.serving import eventually, fetch, http_address, metrics, outcome

SERVER = programs.BIN / "curvegp-server"


def answering(stub, **fields):
    return stub.Predict({"model": "fat", **fields}).model.fingerprint


def probe(server):
    return programs.run(SERVER, "--probe", "--http-listen", http_address(server), code=None).code


def test_a_new_version_takes_over_and_its_deletion_rolls_back(serve, models, first, second):
    stub = Stub(serve(models).address)
    second.publish(models / "fat" / "2.cgp")
    print("picked up in", eventually(lambda: answering(stub) == second.fingerprint), "s")
    assert answering(stub, version="1") == first.fingerprint
    (models / "fat" / "2.cgp").unlink()
    eventually(lambda: answering(stub) == first.fingerprint)


def test_a_damaged_file_is_logged_and_counted_but_replaces_nothing(start, models, first, second):
    server = start()
    (models / "fat" / "2.cgp").write_bytes(second.path.read_bytes()[:-1])
    eventually(lambda: "not loaded" in server.log())
    assert "2.cgp" in server.log()
    assert metrics(server)['curvegp_model_loads_total{model="fat",outcome="failed"}'] >= 1
    assert answering(Stub(server.address)) == first.fingerprint


def test_is_ready_only_while_it_has_a_model(start, models, first):
    shutil.rmtree(models / "fat")
    server = start()
    assert probe(server) == 1
    assert fetch(http_address(server), "/v2/health/ready").status == 503
    assert fetch(http_address(server), "/v2/health/live").status == 200
    check = Stub(server.address).channel.unary_unary("/grpc.health.v1.Health/Check")
    serving, not_serving = b"\x08\x01", b"\x08\x02"
    watch = Stub(server.address).channel.unary_stream("/grpc.health.v1.Health/Watch")(b"")
    assert check(b"") == next(watch) == not_serving
    first.publish(models / "fat.cgp")
    assert next(watch) == check(b"") == serving
    assert probe(server) == 0


def test_sigterm_turns_it_unready_but_it_serves_through_the_delay(start):
    server = start("--drain-delay", 2)
    server.process.terminate()
    eventually(lambda: fetch(http_address(server), "/v2/health/ready").status == 503)
    assert outcome(answering, Stub(server.address)) == "OK"
    assert server.process.wait(30) == 0


def test_sigterm_finishes_the_calls_under_way(start, curves):
    server = start("--threads", 1)
    stub = Stub(server.address)
    request = predict_request("fat", curves).SerializeToString() * 500
    calls = [stub.Predict.future(request) for _ in range(8)]
    # A connection's calls begin in order, so the server has the others when it answers this.
    stub.ListModels({})
    assert not all(call.done() for call in calls)
    server.process.terminate()
    assert [len(call.result().results) for call in calls] == [10_000] * 8
    assert server.process.wait(30) == 0


def test_sigterm_finishes_a_call_that_is_still_uploading(start, curves):
    server = start()
    stub = Stub(server.address)
    request = predict_request("fat", curves).SerializeToString()

    def after_the_server_begins_to_stop():
        stub.ListModels({})
        server.process.terminate()
        eventually(lambda: "draining" in server.log())
        time.sleep(0.5)
        yield request

    # On the wire, a stream of one request is an ordinary call whose headers come early.
    predict = stub.channel.stream_unary(f"/{PREDICTION}/Predict")
    stub.ListModels({})
    assert predict(after_the_server_begins_to_stop()) != b""
    assert server.process.wait(30) == 0


def test_sigterm_ends_an_idle_stream_and_a_health_watch(start):
    server = start("--drain-timeout", 600)
    stub = Stub(server.address)
    close = threading.Event()

    def one_request_then_silence():
        yield {"request": {"model": "fat"}}
        close.wait(60)

    stream = stub.PredictStream(one_request_then_silence())
    watch = stub.channel.unary_stream("/grpc.health.v1.Health/Watch")(b"")
    next(stream), next(watch)
    server.process.terminate()
    assert outcome(next, stream).startswith("UNAVAILABLE: the server is stopping")
    assert server.process.wait(15) == 0
    close.set()


@pytest.mark.parametrize("port", ["--listen", "--http-listen"])
def test_will_not_share_a_port(server, models, port):
    taken = server.address if port == "--listen" else http_address(server)
    ports = {"--listen": "127.0.0.1:0", port: taken}
    flags = [word for pair in ports.items() for word in pair]
    assert "port is in use" in programs.run(SERVER, "--models", models, *flags, code=1).stderr


def test_a_missing_folder_is_an_error_and_no_folder_wrong_usage(tmp_path):
    assert "absent" in programs.run(SERVER, "--models", tmp_path / "absent", code=1).stderr
    assert "--models" in programs.run(SERVER, code=2).stderr


def test_json_logs_keep_an_odd_file_name_as_text(start, models, first):
    first.publish(models / 'a"\nb.cgp')
    entries = [json.loads(line) for line in start("--log-json").log().splitlines()]
    assert any('a"\nb.cgp' in entry["message"] for entry in entries)
